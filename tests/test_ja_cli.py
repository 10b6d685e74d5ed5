import csv
import json

import pytest
from click.testing import CliRunner

from treekern.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    table = "Group,Text\na,犬が猫を追う\nb,=駅の前の店\na,犬が鳥を追う\nb,駅の裏の店\n"
    (tmp_path / "t.csv").write_text(table, encoding="cp932")

    def run(*arguments, code=0, **options):
        result = CliRunner().invoke(
            main, list(map(str, arguments)), catch_exceptions=False, **options
        )
        assert result.exit_code == code, result.stderr
        return result.stderr if code else result.stdout

    return run


def test_parse_from_standard_input(cli):
    output = cli("parse", input="犬が走る\n\n雨だ\n")
    assert output.startswith("* 0 1D 0/1 ")
    assert output.count("EOS\n") == 2


def test_cluster_reports_its_method_and_f(cli):
    lines = cli("cluster", "t.csv", "--groups", "group", "--case", "h", "--medoids", "2,5").split(
        "\n"
    )
    assert lines[0].endswith("case H")
    assert lines[1:5] == ["F-measure: 1.000", "", "[1] 犬が猫を追う", "    犬が鳥を追う"]


def test_cluster_files(cli):
    cli("cluster", "t.csv", "-k", 2, "-o", "out.csv")
    cli("cluster", "t.csv", "-k", 2, "-o", "out.json", "--by", "structure")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[1]["item"], rows[1]["text"]) == ("3", "'=駅の前の店")
    assert rows[0]["cluster"] == rows[2]["cluster"] != rows[1]["cluster"]
    with open("out.json", encoding="utf-8") as file:
        report = json.load(file)
    assert "structure" in report["method"]
    assert report["items"][1]["text"] == "=駅の前の店"


@pytest.mark.parametrize(
    ("options", "message"),
    [([], "-k"), (["-k", 9], "9 clusters of 4"), (["--medoids", "1"], "there is no item")],
)
def test_cluster_errors(cli, options, message):
    assert message in cli("cluster", "t.csv", *options, code=1)


def test_style(cli, examples, tmp_path):
    unknown = examples / "unknown_ja.txt"
    options = ["--setting", "all", "--unknown", unknown, "--plot", "map.png", "-o", "style.json"]
    output = cli("style", examples / "authors", *options)
    assert output.count(": normalised") == 4
    report = json.loads((tmp_path / "style.json").read_text(encoding="utf-8"))
    assert report["unknown"][str(unknown)][0][0] == "plain"
    assert report["typical"][0]["constructions"][0]["example"] in output
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_style_of_two_texts(cli, examples):
    files = examples / "unknown_ja.txt", examples / "questions_ja.txt"
    assert "Shared by unknown_ja and questions_ja" in cli("style", *files, "--fit", "-o", "t.csv")
    assert "one author" in cli("style", files[0], code=1)
