import io
import random

import pytest

import treekern as tk
from treekern.io import text as text_module
from treekern.io.text import Text

PROSE = "駅前の本屋で辞書を買った。\n"
SURVEY = "問1,問2,問3,問4,感想\n" + "△,×,○,○,画面が暗い。\n○,○,×,△,説明書が厚すぎる。\n" * 3
TREES = "(S (NP (N 学生) (P が)) (VP (V 走った)))\n(S (NP (N 電車) (P は)) (VP (V 遅れた)))\n"


def decoded(data, encoding=None):
    return Text.decoded("input", data, encoding).content


@pytest.mark.parametrize("content", [PROSE, SURVEY, TREES])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp932", "euc_jp", "iso2022_jp"]
)
def test_japanese_text_opens(content, encoding):
    assert decoded(content.replace("\n", "\r\n").encode(encoding)) == content


@pytest.mark.parametrize("content", ["ありがとうございました。", "これはテストです。\n"])
def test_kana_alone_open_in_euc_jp(content):
    assert decoded(content.encode("euc_jp")) == content


def test_windows_extensions():
    content = "①㈱髙島屋の山﨑です。ｶﾀﾛｸﾞを送ってください～。\n"
    assert decoded(content.encode("cp932")) == content


@pytest.mark.parametrize("encoding", ["cp932", "euc_jp"])
def test_trees_with_japanese_labels(tmp_path, encoding):
    (tmp_path / "a.mrg").write_bytes(TREES.encode(encoding))
    assert list(tk.read(tmp_path / "a.mrg")) == list(map(tk.parse, TREES.splitlines()))


@pytest.mark.parametrize(
    "content",
    ["{é}", "BM{a}", "+/v8 a", "~{abcd~}", "{\x1b[0m}", '<?xml encoding="EUC-JP"?><a>猫</a>'],
)
def test_utf8_is_never_taken_for_something_else(content):
    assert decoded(content.encode()) == content


@pytest.mark.parametrize(
    "start", ["", "\x1b[0m", "# coding: cp932\n", '<?xml version="1.0" encoding="EUC-JP"?>\n']
)
@pytest.mark.parametrize("end", ["{猫}\n", "{é}\n"])
def test_utf8_after_a_long_stretch_of_ascii(start, end):
    content = start + "{a}\n" * 100_000 + end
    assert decoded(content.encode()) == content


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        ("ﾄﾅｰ ｺｳｶﾝ\n", "euc_jp"),
        ("ﾄﾅｰ ｺｳｶﾝ\n", "cp932"),
        ("(NP (D les) (N élèves))\n", "latin-1"),
        ("{créée}\n", "cp1252"),
        ("мама мыла раму\n", "cp1251"),
        ("我们今天在北京学习中文。\n", "gbk"),
        ("(S (N 我們) (V 學習) (N 中文))\n", "big5"),
        ("(S (N 我們) (V 學習) (N 中文))\n" * 20, "big5"),
        ("우리는 오늘 한국어를 공부합니다.\n", "euc_kr"),
        (PROSE, "utf-16-le"),
    ],
)
def test_doubtful_text_needs_its_encoding(content, encoding):
    with pytest.raises(tk.FormatError, match="give its encoding"):
        decoded(content.encode(encoding))
    assert decoded(content.encode(encoding), encoding) == content


def test_binary_data_and_damaged_utf8_are_refused():
    noise = [random.Random(seed).randbytes(64) for seed in range(30)]
    for data in [*noise, PROSE.encode()[:-2], PROSE.encode() + b"\xe9 " + PROSE.encode()]:
        with pytest.raises(tk.FormatError, match="encoding"):
            decoded(data)


def test_the_error_names_the_damaged_line():
    with pytest.raises(tk.FormatError, match="line 4:"):
        decoded(PROSE.encode() * 3 + b"\xff\n" + PROSE.encode())


def test_a_file_past_the_limit_is_refused_by_its_size(tmp_path, monkeypatch):
    monkeypatch.setattr(text_module, "MAX_BYTES", 1000)
    (tmp_path / "big").write_bytes(bytes(1001))  # reading any of it would find binary data
    with pytest.raises(tk.FormatError, match="limit of 1,000 bytes"):
        tk.read(tmp_path / "big")
    with open(tmp_path / "big", encoding="ascii") as redirected:
        for stream in (redirected, io.TextIOWrapper(io.BytesIO(b"a" * 1001))):
            monkeypatch.setattr("sys.stdin", stream)
            with pytest.raises(tk.FormatError, match="limit of 1,000 bytes"):
                tk.read("-")


@pytest.mark.parametrize("encoding", ["utf-8", "cp932", "euc_jp", "iso2022_jp"])
def test_japanese_after_pages_of_ascii(encoding):
    content = "{a}\n" * 99_999 + "{電源が入らないので、修理をお願いします。}\n" * 999
    assert Text.decoded("a", content.encode(encoding), None).content == content


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-32", "cp932", "euc_jp"])
@pytest.mark.parametrize("n_comments", [10, 300])
def test_a_survey_of_numbers_with_few_comments(encoding, n_comments):
    row = "1,5,3,2,4," * 10
    content = row + "感想\n" + (f"{row}\n" * 19 + row + PROSE) * n_comments
    assert decoded(content.encode(encoding)) == content
