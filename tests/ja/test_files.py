import gzip
import re

import pytest

import treekern as tk
from treekern import ja
from treekern.io import bunsetsu_conllu, cabocha, knp
from treekern.io.text import Text

TEXTS = ["犬が庭で吠えた。", "猫は、ゆっくりと魚を食べている。"]

UNIDIC = """#! DOC\t0
* 0 1D 0/1 -2.5
犬\t名詞,普通名詞,一般,*,,,イヌ,犬,いぬ,イヌ,いぬ,,和\tいぬ\tB
が\t助詞,格助詞,*,*,,,ガ,が,が,ガ,が,,和
* 1 -1D 0/1 0.0
走っ\t動詞,一般,*,*,五段-ラ行,連用形-促音便,ハシル,走る,走っ,ハシッ,走る,,和
た\t助動詞,*,*,*,助動詞-タ,終止形-一般,タ,た,た,タ,た,,和
#! SEGMENT_S x
EOS
EOS
"""
KNP = """# S-ID:1
* 1D
+ 1D
犬 いぬ 犬 名詞 6 普通名詞 1 * 0 * 0 NIL
が が が 助詞 9 格助詞 1 * 0 * 0 NIL
* -1D
+ -1D
走った はしった 走る 動詞 2 * 0 子音動詞ラ行 10 タ形 10 NIL
EOS
"""
CONLLU = """1\t犬\t犬\tNOUN\t名詞-普通名詞-一般\t_\t3\tnsubj\t_\tBunsetuBILabel=B
2\tが\tが\tADP\t助詞-格助詞\t_\t1\tcase\t_\tBunsetuBILabel=I
3\t走っ\t走る\tVERB\t動詞-一般-五段-ラ行\t_\t0\troot\t_\tBunsetuBILabel=B
4\tた\tた\tAUX\t助動詞-助動詞-タ\t_\t3\taux\t_\tBunsetuBILabel=I
"""


@pytest.fixture
def read(tmp_path):
    def read(content, name="input.txt", reader=ja.read, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return reader(tmp_path / name, **options)

    return read


JUMAN_COLUMNS = """* 0 1D 0/1 0.7
犬\t名詞,普通名詞,*,*,犬,いぬ,代表表記:犬/いぬ
が\t助詞,格助詞,*,*,が,が,*
* 1 -1D 0/0 0.0
走った\t動詞,*,子音動詞ラ行,タ形,走る,はしった,*
EOS
"""
CHASEN_COLUMNS = """* 0 1D 0/1 0.7
犬\tイヌ\t犬\t名詞-一般\t\t\tO
が\tガ\tが\t助詞-格助詞-一般\t\t\tO
* 1 -1O 0/1 0.0
走っ\tハシッ\t走る\t動詞-自立\t五段・ラ行\t連用タ接続\tO
た\tタ\tた\t助動詞\t特殊・タ\t基本形\tO
EOS
"""
KYOTO = """# S-ID:2
* 0 1D
+ 0 1D <rel type="ガ"/>
犬 いぬ * 名詞 普通名詞 * *
が が * 助詞 格助詞 * *
* 1 -1D
+ 1 -1D
走った はしった 走る 動詞 * 子音動詞ラ行 タ形
EOS
"""
DRAWING = "  犬が-D\n  走った\nEOS\n"


def without(pattern, content):
    return re.sub(f"(?m)^{pattern}.*\n", "", content)


PARSES = {
    "unidic": (cabocha, UNIDIC),
    "juman": (cabocha, JUMAN_COLUMNS),
    "chasen": (cabocha, CHASEN_COLUMNS),
    "-f2": (cabocha, DRAWING + JUMAN_COLUMNS),
    "knp": (knp, KNP),
    "no phrases": (knp, without(r"\+", KNP)),
    "other readings": (
        knp,
        KNP.replace("が が が", "@ 犬 けん 犬 名詞 6 普通名詞 1 * 0 * 0\nが が が"),
    ),
    "kyoto": (knp, KYOTO),
    "kyoto, no phrases": (knp, without(r"\+", KYOTO)),
    "conllu": (bunsetsu_conllu, CONLLU),
}


@pytest.mark.parametrize(("module", "content"), PARSES.values(), ids=PARSES)
def test_parses_from_elsewhere(read, module, content):
    readers = (cabocha, knp, bunsetsu_conllu)
    assert [m for m in readers if m.recognise(Text("input", content))] == [module]
    (parsed,) = read(content)
    (again,) = read(ja.to_cabocha(parsed))
    assert [c.morphemes for c in again.chunks] == [c.morphemes for c in parsed.chunks]
    assert [(c.text, c.parent) for c in parsed.chunks] == [("犬が", 1), ("走った", -1)]
    assert (parsed.chunks[1].head.lemma, parsed.chunks[0].function.pos) == ("走る", "助詞")
    assert ja.reduce(parsed) == ["n", "が", "v"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (without(r"\*", JUMAN_COLUMNS), "MeCab's output"),
        (without(r"\*", CHASEN_COLUMNS), "MeCab's output"),
        (DRAWING, "CaboCha's drawing"),
        ('<sentence>\n <chunk id="0" link="-1">\n  <tok id="0">犬</tok>\n', "CaboCha's XML"),
        (without("[*+#]", KNP), "JUMAN's output"),
        ("# S-ID:1 KNP:4.2\n犬が──┐\n走った\nEOS\n", "KNP's drawing"),
        (JUMAN_COLUMNS + DRAWING, "line 7: not a line of CaboCha"),
        (KNP.replace("EOS\n", "") + KNP, "line 1: .*no EOS"),
    ],
)
def test_output_that_cannot_be_read_is_not_prose(read, content, cause):
    with pytest.raises(tk.FormatError, match=cause):
        read(content)


def test_prose_may_name_what_parsers_write(read):
    lines = ["カメラを買った。", "EOS", "* 3D の写真も撮れる。"]
    assert [s.text for s in read("\n".join(lines))] == lines


@pytest.mark.parametrize(
    ("marks", "words", "head", "function"),
    [
        ("0/2", "再:接頭辞 出発:名詞,普通名詞 だ:助動詞 ね:助詞 。:補助記号", "出発", "ね"),
        ("0/2", "秋:名詞,普通名詞 祭り:名詞,普通名詞", "祭り", "祭り"),
        ("0/1", "解決:名詞,普通名詞 する:動詞,非自立可能", "解決", "する"),
        ("0/0", "お:接頭辞 願い:動詞,非自立可能 ます:助動詞", "願い", "ます"),
        ("1/2", "佐藤:名詞,固有名詞 さん:接尾辞,名詞的 へ:助詞", "佐藤", "へ"),
        ("1/1", "佐藤:名詞,固有名詞 さん:接尾辞,名詞的", "佐藤", "佐藤"),
        ("0/3", "雨:名詞,普通名詞 に:助詞 よっ:動詞,一般 て:助詞", "雨", "て"),
        ("0/2", "解決:名詞,サ変接続 し:動詞,自立 た:助動詞", "し", "た"),  # as CaboCha has it
    ],
)
def test_head_words_of_a_root(read, marks, words, head, function):
    lines = [f"* 0 -1D {marks} 0.000000", *words.replace(":", "\t").split(" "), "EOS"]
    ((chunk,),) = (sentence.chunks for sentence in read("\n".join(lines)))
    assert (chunk.head.surface, chunk.function.surface) == (head, function)


@pytest.mark.parametrize(
    ("content", "head"),
    [
        (KYOTO.replace("が が", "たち たち * 接尾辞 名詞性名詞接尾辞 * *\nが が"), "犬"),
        (KYOTO.replace("が が * 助詞 格助詞 * *", "し し する 動詞 * サ変動詞 基本連用形"), "犬"),
        (CONLLU.replace("が\tが\tADP\t助詞-格助詞", "し\tする\tAUX\t動詞-非自立可能"), "犬"),
    ],
)
def test_suffixes_and_light_verbs_are_not_heads(read, content, head):
    assert read(content)[0].chunks[0].head.lemma == head


def test_the_lemma_of_a_noun_in_jumans_columns(read):
    assert read(JUMAN_COLUMNS)[0].chunks[0].head.lemma == "犬"


def test_cabocha_round_trips(read):
    parsed = ja.parse([*TEXTS, 'ｶﾞｲﾄﾞは"#1,2*"と書いた。EOSだ'])
    again = read("".join(map(ja.to_cabocha, parsed)))
    assert [s.text for s in again] == [s.text for s in parsed]
    assert not tk.paired(parsed, again, ja.SentenceDistance(tfidf=False)).any()
    for old, new in zip(parsed[1].chunks, again[1].chunks, strict=True):
        assert new.probability == pytest.approx(old.probability, abs=1e-6)


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        (UNIDIC.replace("EOS\n", ""), 2, "no EOS"),
        (UNIDIC.replace("1D 0/1 -", "5D 0/1 -"), 2, "not in the sentence"),
        (UNIDIC.replace("-1D", "0D"), "[25]", "cycle"),
        (UNIDIC.replace("0/1 -", "0/7 -"), 2, "lacks the words"),
        (UNIDIC.replace("* 1", "* 0"), 5, "expected chunk 1"),
        (KNP.replace("EOS\n", ""), 1, "no EOS"),
        (KNP.replace(" 助詞 9", ""), 5, "KNP"),
        (CONLLU.replace("=B", "=I", 1), 1, "BunsetuBILabel"),
    ],
)
def test_damaged_parses(read, content, line, cause):
    with pytest.raises(tk.FormatError, match=f"line {line}: .*{cause}"):
        read(content)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp932", "euc_jp"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_lines_as_people_save_them(read, encoding, pack):
    content = pack(f"\r\n{TEXTS[0]}  \r\n\r\n{TEXTS[1]}".encode(encoding))
    assert [s.text for s in read(content, "文.TXT")] == TEXTS


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("column", [None, "Text", "ｔｅｘｔ"])
def test_tables_as_spreadsheets_save_them(read, separator, column):
    rows = ["Survey|", "|", "id|TEXT ", f'1|"{TEXTS[0]}"', "|", f"2|{TEXTS[1]}", '3|"a,b;\n""c"""']
    content = "\r\n".join(rows).replace("|", separator).encode("cp932")
    assert [s.text for s in read(content, "t.CSV", column=column)] == [*TEXTS, 'a,b;\n"c"']


@pytest.mark.parametrize(
    ("content", "options", "cause"),
    [
        ("a,b\n1,犬\n", {}, "line 1: choose the column"),
        ("a,b\n1,犬\n", {"column": "c"}, "no row names the column 'c'"),
        ("a,b\n1,\n", {"column": "b"}, "line 2: .*nothing in"),
        ("a,b\n1,犬,猫\n", {"column": "b"}, "line 2: .*more cells"),
        ('a,b\n1,"犬\n2,猫\n', {"column": 2}, "line 2: .*quotes"),
        ("一覧,\nNo,内容\n1,犬\n", {}, "line 2: choose the column.*'No', '内容'"),
        ("犬だ。,苦情\n猫か,質問\n雨だ。,苦情\n", {}, "choose the column"),
        ("猫か。,質問\n雨だ。,苦情\n", {}, "choose the column"),
        ("内容\n犬だ。\n猫だ。\n雨だ。\n", {}, "is '内容' a header"),
        ("一覧,\n内容,分類\n犬だ,a\n", {"column": 1, "header": True}, "may not be the header"),
        ("一覧\n質問\n犬だ\n", {"column": 1, "header": True}, "may not be the header"),
        ("No,\n1,犬だ\n2,猫だ\n", {"column": 2, "header": True}, "may not be the header"),
        ("a,b\n", {"column": 2, "header": True}, "no rows"),
    ],
)
def test_bad_tables(read, content, options, cause):
    with pytest.raises(tk.FormatError, match=cause):
        read(content, "t.csv", **options)


@pytest.mark.parametrize("above", ["", "一覧,\n", "一覧\n,\n五月。,\n"])
@pytest.mark.parametrize("heading", ["No,内容", ",内容"])
def test_a_header_below_a_title_and_a_blank_answer(read, above, heading):
    content = f"{above}{heading}\n1,{TEXTS[0]}\n2,\n3,{TEXTS[1]}\n"
    for options in ({"column": 2, "header": True}, {"column": "内容"}):
        assert [s.text for s in read(content, "t.csv", **options)] == [TEXTS[0], "", TEXTS[1]]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("内容,,\nA,,\nB,至急,\nC,済,", {"column": 1, "header": True}),
        ("番号,内容,\n1,A,\n2,B,済\n3,C,済", {"column": 2, "header": True}),
        ("一覧,,2024/4/1\n番号,内容,分類\n1,A,x\n2,B,x\n3,C,y", {"column": 2, "header": True}),
        ("一覧,,2024/4/1\n番号,質問,分類\n1,A,x\n2,B,x\n3,C,y", {}),
        ("お客様の声！\n質問\nA\nB\nC", {}),
        ("一覧,\n質問,備考\nA,\nB,\nC,済", {}),
        (
            "質問,解決しましたか？\nA,はい、すぐに解決しました。\nB,いいえ、まだ解決していません。\nC,はい",
            {},
        ),
    ],
)
def test_no_row_is_lost_and_no_header_is_kept(read, content, options):
    texts = {"A": "電源が入らない", "B": "音がうるさい", "C": "水が漏れています"}
    found = read(content.translate(str.maketrans(texts)), "t.csv", **options)
    assert [s.text for s in found] == list(texts.values())


@pytest.mark.parametrize("separator", ",;")
def test_a_table_by_any_name(read, separator):
    content = f"一覧\nNo|本文\n1|{TEXTS[0]}\n2|{TEXTS[1]}\n".replace("|", separator)
    assert [s.text for s in read(content)] == TEXTS
    with pytest.raises(tk.FormatError, match=r'choose the column.*"lines"'):
        read(content.replace("本文", "声"))


def test_prose_with_commas_and_brackets(read):
    lines = ["雨が降り,風が吹く。", "(笑)", "1,000円と2,000円だ。", "(特になし)", "雪だ (たぶん)"]
    assert [s.text for s in read("\n".join(lines))] == lines


def test_stray_quotes_never_join_rows(read):
    with pytest.raises(tk.FormatError, match=r"line 2: .*joins several rows"):
        read('id\t本文\n1\t"遅い。\n2\t雨だ。\n3\t幅は9"\n4\t雪だ。\n', "t.tsv")
    found = read('id\t本文\tn\n1\t"遅い。\n雨だ。"\t5\n', "t.tsv")
    assert [s.text for s in found] == ["遅い。\n雨だ。"]


WORK = """題名
作者

-------------------------------------------------------
【テキスト中に現れる記号について】
《》：ルビ
-------------------------------------------------------

［＃３字下げ］一［＃「一」は中見出し］
　大きな｜山猫《やまねこ》が※［＃「木＋世」、第3水準1-85-56］と※［＃「口＋世」、U+546D、9-1］を見た。
※［＃「※［＃「木＋世」、第3水準1-85-56］の偏」、12-3］と※［＃始め二重山括弧、1-1-52］印》。

底本：「全集」出版社
入力：省略
"""


@pytest.mark.parametrize("encoding", ["cp932", "utf-8"])
def test_aozora(read, encoding):
    wanted = "　大きな山猫が枻と呭を見た。\n〓と《印》。"
    assert read(WORK.replace("\n", "\r\n").encode(encoding), reader=ja.read_aozora) == wanted


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("雨はます／＼強い。", "雨はますます強い。"),
        ("道はさま／″＼だ。", "道はさまざまだ。"),
        ("彼はちょい〳〵来る。", "彼はちょいちょい来る。"),
        ("雪がところ／″＼残る。", "雪がところどころ残る。"),
        ("皆を一人《ひとり》／＼見た。", "皆を一人一人見た。"),
        ("猫がゴロ／＼鳴く。", "猫がゴロゴロ鳴く。"),
        ("彼はちよい／＼来て、にや／＼笑う。", "彼はちよいちよい来て、にやにや笑う。"),
        ("いつも／＼、何度も／＼言う。", "いつもいつも、何度も何度も言う。"),
        ("〔note: avec, sans〕と〔Noe:l〕", "〔note: avec, sans〕とNoël"),
        ("こゝでたゞ待つ。", "ここでただ待つ。"),
        ("〔cafe' qu'il, garc,on, Stras&e〕と〔l'eau〕", "café qu'il, garçon, Straßeと〔l'eau〕"),
        ("〔行こう。〕と言った。〔以下原稿二枚なし〕", "〔行こう。〕と言った。"),
        ("前。\n［＃３字下げ］春《はる》［＃「春」は大見出し］\n後。", "前。\n後。"),
        ("前。\n［＃中見出し］春［＃中見出し終わり］\n後。", "前。\n後。"),
        ("［＃ここから小見出し］\n春\n夏\n［＃ここで小見出し終わり］\n後。", "後。"),
        ("春［＃「春」は同行小見出し］花が咲く。", "花が咲く。"),
        ("前。\n　　　十二\n三つの見出し。", "前。\n三つの見出し。"),
    ],
)
def test_aozora_notation(read, written, wanted):
    assert read(f"題名\n作者\n\n{written}\n\n底本：全集\n", reader=ja.read_aozora) == wanted


def test_aozora_without_a_legend_and_plain_text(read):
    assert read("題名\n作者\n\n本文だ。\n\n底本：全集\n", reader=ja.read_aozora) == "本文だ。"
    assert read("山猫《やまねこ》だ。", reader=ja.read_aozora) == "山猫だ。"
    assert (
        read("見出し\n\n《雪国》を読む。\n", reader=ja.read_aozora) == "見出し\n\n《雪国》を読む。"
    )


def test_every_public_work_reads_cleanly(data, read):
    paths = sorted(data.glob("ja/aozora/*/*.txt"))
    assert len(paths) == 166
    for path in paths:
        text = ja.read_aozora(path)
        assert text and not any(mark in text for mark in ("《", "［＃", "｜", "底本：", "-----"))
        assert not re.search("／″?＼|〔[A-Za-z]|^[　一二三四五六七八九十]+[一二三]$", text, re.M)
        assert text == read(path.read_bytes().decode("cp932"), reader=ja.read_aozora)


def test_public_parses(data):
    folder = data / "ja/formats"
    parses = {path.name: ja.read(path) for path in folder.iterdir()}
    assert len(parses["gsd.cabocha"]) == 88
    assert [c.text for c in parses["ginza.cabocha"][0].chunks][:2] == ["人工知能は", "計算機科学の"]
    assert parses["gsd.cabocha"][0].text == parses["gsd.conllu"][0].text
    assert all(s.chunks for sentences in parses.values() for s in sentences)
