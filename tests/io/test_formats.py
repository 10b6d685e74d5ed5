"""The table of formats: what each text is taken for, and the readers that have no file of tests."""

import csv
import io
import json
import re
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

import treekern as tk
from tests.generate import items
from tests.io.test_read import read  # noqa: F401
from tests.ja.test_files import KNP, UNIDIC
from treekern import ja
from treekern.io.formats import FORMATS, from_string

# ruff: noqa: F811

OWN = [
    *("{a}", "{}", "{}{}", '{"a"}', '{"a":}', '{"a":{"b"}}', '{"a":{[]{2}}}', "{a: 1}", "{...}"),
    *('{"say": hello{b}}', '{"a":"b"{c}}', "{) 猫}", "(a)", "(rel:root)", "(S (, ,))", "(, ,)"),
    *("(CD 1,000)", "(1,000 dollars)", "(. .)", "(: ...)", "(: ;)", "(PUNCT ,)", "($, ,)", "(())"),
    *("( (, ,) (. .))", "('' '')", "(rel:root (pos:X a))", "(NN #1)", "(x :y)", "(-LRB- [)"),
    "(S Yes, sir)",
]
LOOKALIKES = {
    "json": ['{"a": 1}', '{ "a":{}}', '{"a":{"b":[[]]}}', '{}\n{"a":null}', '{"a":"1} 猫"}'],
    "newick": [
        *("(a,b)", "(a, b)", "((a,b),c)", "(a:0.1,b:0.2)", "(a: 0.1,b: 2)c", "(a ,b)", "(,,(,))"),
        *("('a b','c d')", "(a[x y],b)", "(a b,c);", "(a);", "((a:0.5):1)", "(猫,犬)"),
        *("((a)b)c", "(Mus musculus,Bos taurus)", "(a b:0.1,c d:0.2)"),
    ],
    "dot-bracket": ["(...)", "((...))", "(.(...).)", "((...)) (-1.20)", "(...)(...)", "(...).."],
}


@pytest.mark.parametrize("text", OWN)
def test_brackets_that_only_resemble_other_formats(read, text):
    wanted = tk.parse(text, "curly" if text[0] == "{" else "penn")
    assert tk.parse(text) == tk.Corpus([text])[0] == read(text)[0] == wanted


@pytest.mark.parametrize(("format", "text"), [(f, t) for f in LOOKALIKES for t in LOOKALIKES[f]])
def test_other_formats_are_never_taken_for_brackets(text, format):
    assert from_string(text).format.name == format
    if not re.search(r"\w \w+[,:]", text):
        assert tk.parse(text) == tk.parse(text, format)
    for call in (lambda: tk.distance(text, "{a}"), lambda: tk.Corpus([text])):
        with pytest.raises(ValueError, match=f"format='{format}'|text after a tree"):
            call()


@pytest.mark.parametrize(
    ("text", "other"), [("(1,000)", "newick"), ("(.)", "dot-bracket"), ("(a,b)\n(S a)", "newick")]
)
def test_a_tie_names_both_formats(read, text, other):
    with pytest.raises(tk.FormatError, match=f"penn and {other} equally.*--format"):
        read(text)
    assert read(text, "a.mrg") == read(text, format="penn")


def test_recognition_looks_past_items_that_show_nothing(read):
    assert read("{}\n" * 20_000 + '{"a": 1}')[0] == tk.from_json({})
    assert read("(())\n" * 20_000 + "(S a)").sizes.sum() == 2
    assert len(read(json.dumps({"k" * 100_000: 1}))[0]) == 3


def test_binary_data_in_a_string():
    with pytest.raises(tk.FormatError, match=r"line 2: .*binary"):
        tk.parse("#NEXUS\nbegin trees; x \0; end;")


def test_extensions_and_names_are_unique():
    extensions = [extension for format in FORMATS.values() for extension in format.extensions]
    assert len(extensions) == len(set(extensions))
    assert all(f'"{name}"' in tk.read.__doc__ for name in FORMATS if not FORMATS[name].rows)


@pytest.mark.parametrize("options", [{"label": "form"}, {"scheme": "lct"}])
def test_an_option_that_does_not_apply(read, options):
    with pytest.raises(ValueError, match=r"applies only to the format conllu, but .* is penn"):
        read("(S a)", **options)


def test_japanese_files_in_the_wrong_reader(read, tmp_path):
    for content in (UNIDIC, KNP, UNIDIC.encode("euc_jp")):
        assert list(read(content)) == [tk.parse("(走った 犬が)")]
    with pytest.raises(ValueError, match="column applies only to the format table"):
        ja.read(tmp_path / "trees.txt", column=1)
    for content in ("犬が走る。\n", "(株)山田に電話した\n", "[1] 犬だ\n", "<注意>犬だ\n"):
        with pytest.raises(tk.FormatError, match=r"ja\.read"):
            read(content)
        assert ja.read(tmp_path / "trees.txt")[0].text == content.strip()
    read('{"text": "犬が走る。"}')
    with pytest.raises(tk.FormatError, match="this is json"):
        ja.read(tmp_path / "trees.txt")


VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text('a"{}()\\:,木\t', max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text('a"}'), inner, max_size=3),
)


@given(st.lists(VALUES, min_size=1, max_size=3), st.sampled_from([None, 1, "\t"]), st.booleans())
def test_json_gives_the_trees_of_from_json(read, values, indent, escaped):
    def written(values):
        return "\n".join(json.dumps(v, indent=indent, ensure_ascii=escaped) for v in values)

    assert list(read(written(values), "a.jsonl")) == list(map(tk.from_json, values))
    for records in ([{"k": value} for value in values], [[value] for value in values]):
        assert list(read(written(records))) == list(map(tk.from_json, records))


@pytest.mark.parametrize(
    ("declared", "codec"),
    [("UTF-8", "utf-8"), ("UTF-16", "utf-16"), ("ISO-8859-1", "latin-1"), ("Shift_JIS", "cp932")],
)
def test_xml_in_its_declared_encoding(read, declared, codec):
    document = '<a k="§">x&amp;<b/>±</a>'
    content = f'<?xml version="1.0" encoding="{declared}"?>\r\n{document}'.encode(codec)
    assert list(read(content)) == [tk.from_xml(ElementTree.fromstring(document))]


def test_deep_xml_and_a_harmless_entity(read):
    assert len(read("<a>" * 50_000 + "</a>" * 50_000)[0]) == 50_000
    assert read('<!DOCTYPE a [<!ENTITY e "é">]><a>&e;</a>')[0] == tk.parse('{a{"é"}}')


@pytest.mark.parametrize(
    "content",
    [
        "# note\n+1 |BT| (S (N a)) |BT| |BT| (T b) |ET| 1:1 |EV|\n-1 qid:2\t|BT| (U) |ET| # x\n",
        "+1 |<| |BT:q| (S(N(a)))|ET| |,| |BT:a| (T(b)) |ET| |>|\n-1 |BS:s| ( |ES| |BT:t| (U) |ET|",
    ],
)
def test_svmlight_and_kelp(read, content):
    assert read(content) == tk.Corpus(["(S (N a)) (T b)", "(U)"], classes=["+1", "-1"])


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ('{"a": 1}\n{"a": 2\n{"a": 3}\n', 2, "not JSON"),
        ('{"a": 1,}', 1, "not JSON.*--format"),
        ("[1]\n[2] 2024-01", 2, "follows a value"),
        ("[" * 100_000 + "]" * 100_000, 1, "nested more deeply"),
        ("\n<a>\n<b></a>", 3, "mismatched tag"),
        ('<!DOCTYPE a [<!ENTITY x "y">\n<!ENTITY z "&x;&x;">]><a>&z;</a>', 2, "expand"),
        (f'<!DOCTYPE a [<!ATTLIST a b CDATA "{"y" * 999}">]><a/>', 1, "expand"),
        ('<!DOCTYPE a [<!ENTITY x SYSTEM "trees.txt">]><a>&x;</a>', 1, "undefined entity"),
        ("1 |BT| (a) |ET|\n1 |BT| (a b", 2, "cut short"),
        ("1 |BT| (a) |ET|\n1 |BT| (a |ET|", 2, "never closed"),
        ("1 |BV:v| 1:1 |EV|", 1, "no example holds a tree"),
        ('"x"\t"(a)"\n"y"\t"(a"\n', 2, "never closed"),
        ('"x"\t"(a)"\n"y"\t"(a)\n', 2, "check its quotes"),
        ("(a)\n(a ())", 2, "empty brackets"),
        (r"(S (A a\)) (T (B b\)))", 1, "unclear which backslashes"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_damaged_files(read, content, line, cause):
    with pytest.raises(tk.FormatError, match=f"line {line}: .*{cause}"):
        read(content)


BACKSLASHES = {
    r"(S (N g\(y\)) (V is))": ["g(y)", "is"],
    r"(S (L \() (R \)))": ["(", ")"],
    r"(S (V ok) (SYM ;\)))": ["ok", ";)"],
    r"(S (V ok) (SYM \))": ["ok", "\\"],
    r"(S (SYM \) (CD 1\/2) (SYM :\))": ["\\", r"1\/2", ":\\"],
    r"(S (SYM \) (SYM :\)))": ["\\", ":)"],
    "(S (A (SYM :\\))\n  )\n  (V ok))": [":)", "ok"],
    "( (S (SYM \\)\n  (V ok)))": ["\\", "ok"],
}


def test_escaped_brackets_and_lone_backslashes(read):
    def words(item):
        return [node.label for node in item.preorder() if not node.children]

    assert [words(tk.parse(text)) for text in BACKSLASHES] == list(BACKSLASHES.values())
    assert list(map(words, read("\n".join(BACKSLASHES)))) == list(BACKSLASHES.values())


def test_failed_parses_and_ids(read):
    corpus = read("(())\n( (S a)\n  (ID x,1.2))\n()\n( (ID y) (S a))\n(S (ID a))\n( (ID a))")
    assert list(map(str, corpus)) == ["", "{S{a}}", "", "{S{a}}", "{S{ID{a}}}", "{ID{a}}"]
    assert corpus.names == [None, "x,1.2", None, "y", None, None]
    assert read("( (S a) (ID x))").vocabulary == ("S", "a")
    assert read("(S a)").names is None


@pytest.mark.parametrize("quoting", [csv.QUOTE_ALL, csv.QUOTE_MINIMAL])
@given(items(['"', "a,b", " c"]).filter(len))
def test_trees_that_a_spreadsheet_quoted(read, quoting, item):
    for trees in ([str(item), "{a}"], ['(S (" ")\n (, ,))', "(S" + " " + "a" * 140_000 + ")"]):
        table = io.StringIO()
        rows = zip(['a "b"', "c"], trees, strict=True)
        csv.writer(table, delimiter="\t", quoting=quoting).writerows(rows)
        assert read(table.getvalue(), "a.tsv") == tk.Corpus(trees, ['a "b"', "c"])


def test_a_tsv_file_that_quotes_nothing(tmp_path):
    texts = ['"はい"', '"遅い"と母が言う。', "雪だ。"]
    (tmp_path / "a.tsv").write_text("本文\tn\n" + "\t1\n".join(texts), encoding="utf-8")
    assert [sentence.text for sentence in ja.read(tmp_path / "a.tsv")] == texts


@pytest.mark.parametrize("tree", ["(S a)", "{S}", "(S\n a)", "(a,b);", "[1]"])
@pytest.mark.parametrize(
    ("first", "second", "in_step"),
    [
        ("T.TT", "TT.T", False),
        (".TT", "TT.", False),
        ("T.T", "TT.", False),
        ("T.T.", ".TT", False),
        ("T...T.T", "T.T...T", False),
        ("T.TT", "T.TT.", True),
        ("T.T.T.", "TTT", True),
        ("T.T.T", "TTT.", True),
        ("T.T.T", "T..T..T..", True),
    ],
)
def test_blank_lines_never_shift_pairs(read, tree, first, second, in_step):
    X, Y = (read(rows.replace("T", tree + "\n").replace(".", "\n")) for rows in (first, second))
    if in_step:
        assert not tk.paired(X, Y).any()
    else:
        with pytest.raises(ValueError, match="out of step"):
            tk.paired(X, Y)


def test_public_files(data):
    def read(name):
        return tk.read(data / "files" / name)

    assert tk.pdist(read("records.jsonl")).tolist() == [5, 0, 5]
    assert tk.pdist(read("ids.psd")).tolist() == [0]
    assert read("escaped.mrg").sizes.tolist() == read("escaped-close.mrg").sizes.tolist() == [5]
    assert read("failed-parse.mrg").sizes.tolist() == [5, 0, 5]
    assert list(read("svmlight.dat")) == list(read("kelp.klp"))
    assert read("svmlight.dat").classes + read("kelp.klp").classes == ["+1", "-1", "WET", "COLD"]
    assert [s.text[0] for s in ja.read(data / "files/quote.tsv")] == ['"', "雨"]


@pytest.mark.parametrize(
    "content",
    [
        "# 例1\n(S (N snow) (V melts))\n# 例2\n(S (N ice))\n",
        "# 例\n(S\n  (N 雪)\n  (V 解ける))\n",
        "# 鳥類\n((カモ,ハト),ワシ);\n",
        "番号,木\n1,(S (N 雪) (V 解ける))\n",
        "分類\t木\n冬\t{雪{白}}\n",
    ],
)
def test_trees_below_a_comment_or_a_header_are_not_prose(read, tmp_path, content):
    with pytest.raises(tk.FormatError, match=r"line 1: .*remove comments, headers"):
        read(content)
    with pytest.raises(tk.FormatError, match=r"remove comments|choose the column"):
        ja.read(tmp_path / "trees.txt")


def test_raw_text_is_recognised_past_the_head_and_beside_trees():
    assert from_string("OK\n" * 20_000 + "雪だ。").format.name == "lines"
    assert from_string("本文,木\n雪だ。,(S (N 雪))\n").format.name == "table"


CELLS = {
    "json": ['{"a": 1}', '{"a": [2, "雪"]}', "[1]"],
    "newick": ["(A,B,(C,D))", "((A:1,B:2),カモ);"],
    "dot-bracket": ["((...))", "..(((...)))."],
}


@pytest.mark.parametrize("format", CELLS)
@pytest.mark.parametrize("repeats", [1, 1000])
@pytest.mark.parametrize("row", ["{0}\t{1}\r\n", '"{0}"\t"{2}"\r\n', '"{2}"\r\n'])
def test_other_formats_in_the_cells_of_a_table(read, format, repeats, row):
    cells = CELLS[format] * repeats
    classes = [f"g {k}" for k in range(len(cells))]
    rows = zip(classes, cells, strict=True)
    content = "".join(row.format(group, cell, cell.replace('"', '""')) for group, cell in rows)
    wanted = tk.Corpus(read("\n".join(cells), format=format), classes if "\t" in row else None)
    assert read(content) == read(content, format=format) == wanted


def test_cells_that_are_damaged_or_only_look_like_cells(read):
    with pytest.raises(tk.FormatError, match="1 classes for 2 trees"):
        read("x\t(a,b);\n(a,c);\n")
    with pytest.raises(tk.FormatError, match=r"line 2: .*never closed"):
        read("x\t(a,b);\ny\t((a,c);\n")
    with pytest.raises(tk.FormatError, match=r"line 2: a column follows"):
        read("x\t(a,b)\t\ny\t(a,c)\tnote\n")
    assert read('"[1]"\n', "a.jsonl")[0] == tk.from_json("[1]")
    assert read("[1,\t[2]]")[0] == tk.from_json([1, [2]])
    assert read("..((...))\t(-1.20)\n")[0] == tk.parse("..((...))")


@pytest.mark.parametrize(
    "content",
    ["((.AA..))..aa", "((..-..))", "((,<<___>>,<___>))", "((...))\n((.A.))a", "x\t((.-.))"],
)
def test_rna_with_other_marks_is_refused(read, content):
    with pytest.raises(tk.FormatError, match=r"at base \d.*read as dot-bracket"):
        read(content)


def test_two_short_strands_and_words_with_dots(read):
    assert read("GC&GC\n((&)) (-1.0)\n")[0] == tk.parse("(R (P P))")
    assert tk.parse("(wait...)") == tk.Tree("wait...")
