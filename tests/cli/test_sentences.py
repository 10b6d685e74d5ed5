import numpy as np
import pytest
from click.testing import CliRunner

import treekern as tk
from treekern import ja
from treekern.cli import main

TEXTS = [
    "予約をキャンセルした",
    "予約を変更した",
    "電源が入ります",
    "電源が入りません",
    "音が大きい",
]
UNIDIC = """* 0 1D 0/1 0.0
予約\t名詞,普通名詞,サ変可能,*,*,*,ヨヤク,予約,予約,ヨヤク,予約
を\t助詞,格助詞,*,*,*,*,ヲ,を,を,オ,を
* 1 -1D 0/2 0.0
変更\t名詞,普通名詞,サ変可能,*,*,*,ヘンコウ,変更,変更,ヘンコー,変更
し\t動詞,非自立可能,*,*,サ行変格,連用形-一般,スル,為る,し,シ,する
た\t助動詞,*,*,*,助動詞-タ,終止形-一般,タ,た,た,タ,た
EOS
"""


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "t.txt").write_text("\n".join([*TEXTS, TEXTS[0]]), encoding="utf-8")
    (tmp_path / "u.cabocha").write_text(UNIDIC, encoding="utf-8")
    (tmp_path / "trees.txt").write_text("{a}\n{b}\n")

    def run(command, code=0):
        result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
        assert result.exit_code == code, result.stderr
        return result.stderr if code else result.stdout.splitlines()

    return run


@pytest.mark.parametrize(
    ("options", "measure"),
    [
        ("", ja.MeaningDistance()),
        ("--by structure", ja.StructureDistance()),
        ("--case H", ja.SentenceDistance()),
    ],
)
def test_the_commands_use_the_measure(cli, options, measure):
    texts = [*TEXTS, TEXTS[0]]
    wanted = tk.cdist(texts, texts, measure.fit(texts))
    assert np.array_equal(np.loadtxt(cli(f"matrix t.txt {options}")), wanted)
    hits = cli(f"search t.txt -q {TEXTS[2]} -k 6 {options}")[1:]
    assert [float(line.split("\t")[3]) for line in hits] == sorted(wanted[2])
    assert len(cli(f"duplicates t.txt {options}")) - 1 == np.triu(wanted == 0, 1).sum()


def test_only_equal_sentences_are_duplicates(cli):
    assert cli("duplicates t.txt")[1:] == ["1\t6\t0"]


def test_two_sentences(cli):
    lines = cli("diff 電源が入ります 電源が入りません")
    assert lines[0].split() == ["入ります", "~", "入りません"]
    assert lines[-1].startswith("distance by meaning: 0.")
    assert cli("diff (株)山田が来た 猫が寝た --by structure")[-1] == "distance by structure: 0"
    assert "~" in cli("diff (株)山田が来た 猫が来た")[1]
    assert cli("diff {猫} {犬}")[-1] == "cost: 1"
    assert cli("distance 犬が走る 雨が降る") == ["1"]


def test_a_pattern_of_arcs(cli):
    assert cli("search t.txt --pattern nが→j")[1:] == ["1\t1\t5\t0\t«音が»«大きい»"]
    assert len(cli("search t.txt --pattern nが→j --radius 1")) == 4
    assert len(cli("search t.txt --pattern nが→j -k 2")) == 3


def test_a_raw_query_against_another_dictionary(cli):
    assert cli("search u.cabocha -q 予約を変更した")[1] == "1\t1\t1\t0\t予約を変更した"
    assert cli("search u.cabocha --pattern 予約を→変更する")[1].endswith("«予約を»«変更した»")
    assert cli("matrix u.cabocha --case A") == ["0"]
    for command in (
        "search u.cabocha -q 予約",
        "matrix t.txt u.cabocha",
        "duplicates t.txt u.cabocha",
    ):
        assert "IPAdic with words from UniDic" in cli(f"{command} --case A", code=1)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("matrix t.txt --by meaning --case A", "not both"),
        ("duplicates trees.txt --by meaning", "these are trees"),
        ("search t.txt --pattern n→v --case A", "takes no"),
        ("search t.txt --pattern n→v --radius -1", "radius"),
        ("diff 犬だ 猫だ --rename 2", "applies to trees"),
        ("diff t.txt t.txt --by meaning", "is a file"),
        ("diff 犬.txt 猫.txt", "犬.txt"),
    ],
)
def test_errors(cli, command, message):
    assert message in cli(command, code=1)
