import subprocess
import sys
from importlib.resources import files

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from treekern import ja
from treekern.io.bunsetsu import mark_words


def check(text):
    (parsed,) = ja.parse([text])
    assert parsed.text == text
    for k, chunk in enumerate(parsed.chunks):
        assert chunk.text and 0 < chunk.probability <= 1
        assert chunk.parent == -1 or k < chunk.parent < len(parsed.chunks)
        assert (chunk.head_index, chunk.function_index) == mark_words(chunk.morphemes)
    return parsed


def test_the_first_papers_sentence():
    chunks = check("15時に変圧器の漏電のため障害が発生した。").chunks
    assert [c.text for c in chunks] == [
        "15時に",
        "変圧器の",
        "漏電の",
        "ため",
        "障害が",
        "発生した。",
    ]
    assert [c.parent for c in chunks] == [5, 2, 3, 5, 5, -1]
    assert (chunks[1].head.surface, chunks[1].function.surface) == ("器", "の")


PIECES = [
    "犬が",
    "走った",
    "。",
    "「",
    "」",
    " ",
    "\u3000",
    "\n",
    "ｶﾞ",
    "ﾞ",
    "か\u3099",
    "Ａb 1",
    "😀",
    "として",
]


@settings(max_examples=300)
@given(st.lists(st.one_of(st.sampled_from(PIECES), st.characters()), max_size=12).map("".join))
def test_any_text_joins_back(text):
    check(text)


@pytest.mark.parametrize("unit", ["犬が猫を見て", "あ", "A", "「", "山、"])
def test_a_long_line_without_a_full_stop(unit):
    assert [c.parent for c in check((unit * 10_000)[:10_000]).chunks].count(-1) == 1


def test_widths_do_not_matter():
    wide, narrow = ja.parse(["ガイドがＮＨＫを２回見た！", "ｶﾞｲﾄﾞが NHKを2回見た!"])
    assert [c[1:] for c in wide.chunks] == [c[1:] for c in narrow.chunks]
    assert [c.text for c in narrow.chunks] == ["ｶﾞｲﾄﾞが ", "NHKを", "2回", "見た!"]


@pytest.mark.parametrize(
    "parts",
    [
        ["雨だ。", "傘がない！？ ", "帰る"],
        ["彼は「母が『行く。待て。』と言った。」と話した。", "次だ。"],
        ["「はい。」", "「いいえ。」"],
        ["Yahoo!ニュースは3．5倍だ．", "なぜ？と聞いた。"],
        ["「閉じない。", "次だ。"],
        ["一行\n", "二行"],
        ["電源が入りません😢", "交換してください🙏🏻"],
        ["最高❤️ ", "また買います"],
        ["壊れた。😢", "直して"],
        ["電源が入らない\u3000", "どうすればいいですか"],
        ["私は🍎が好きだ"],
        ["私は\u3000本を\u3000読んだ\u3000ことがある"],
    ],
)
def test_sentences_make_a_forest(parts):
    assert ja.split_sentences("".join(parts)) == parts
    assert [c.parent for c in check("".join(parts)).chunks].count(-1) == len(parts)


@pytest.mark.parametrize(
    "chunks",
    [["ログイン不可\u3000", "至急対応"], ["山田\u3000太郎です"], ["iPhone\u3000SEが", "壊れた"]],
)
def test_a_wide_space_parts_chunks_but_not_names(chunks):
    assert [chunk.text for chunk in check("".join(chunks)).chunks] == chunks


def test_one_string_is_no_list():
    with pytest.raises(TypeError, match="list"):
        ja.parse("犬が走る")


def test_the_model_is_small():
    assert len((files(ja) / "data/parser.npz").read_bytes()) < 3_000_000


def test_without_the_extra_the_error_gives_the_command():
    code = "import sys; sys.modules['MeCab'] = None; from treekern.cli import main; main(['parse'])"
    result = subprocess.run([sys.executable, "-c", code], input=b"a", capture_output=True)
    assert b'pip install ".[ja]"' in result.stderr
    assert b"Traceback" not in result.stderr
