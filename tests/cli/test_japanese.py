import csv
import json
import os
import shutil
import sys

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
    assert lines[1:4] == ["F-measure: 1.000", "", "[1] 2 items (50.0%)"]
    assert "  * 2: 犬が猫を追う" in lines


def test_cluster_files(cli):
    cli("cluster", "t.csv", "-k", 2, "-o", "out.csv")
    cli("cluster", "t.csv", "-k", 2, "-o", "out.json", "--by", "structure")
    with open("out.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert (rows[1]["item"], rows[1]["Text"]) == ("3", "'=駅の前の店")
    assert rows[0]["cluster"] == rows[2]["cluster"] != rows[1]["cluster"]
    with open("out.json", encoding="utf-8") as file:
        report = json.load(file)
    assert "structure" in report["method"]
    assert report["items"][1]["text"] == "=駅の前の店"


@pytest.mark.parametrize(
    ("options", "message"),
    [(["-k", 9], "9 clusters of 4"), (["--medoids", "1"], "there is no item")],
)
def test_cluster_errors(cli, options, message):
    assert message in cli("cluster", "t.csv", *options, code=1)


@pytest.mark.parametrize(
    ("content", "method"),
    [
        ("(1) 冷蔵庫が壊れた(至急)\n雨だ\n", "meaning"),
        ("(株)山田に電話した(笑)\n(株)川田に電話した(笑)\n", "meaning"),
        ("電源が入らない。\n(注）音がする。\n", "meaning"),
        ("(冷蔵庫について)音がする。\n(洗濯機について)水が漏れる。\n", "meaning"),
        ("(1) 電源が入らない。\n汗が出る(^_^;\n", "meaning"),
        (
            "質問\t備考\n音がする。\t(担当者が電話で確認済み)\n雨だ。\t(担当者が確認済み)\n",
            "meaning",
        ),
        ("(猫,\n犬)動物;\n(猫,狼);\n", "unordered distance"),
        ("1" + "  犬" * 99 + "\t\t\n雨だ\n", "meaning"),
        ("ｲﾇｶﾞﾊｼｯﾀ\nﾈｺｶﾞﾈﾀ\n", "meaning"),
        ("(猫,犬);\n(猫,(犬,狼));\n", "unordered distance"),
        ("長い名前の種類\t{猫}\n種類\t{犬}\n", "edit distance"),
        ("(S (N 猫)\n 犬が走った)\n(S 雨)\n", "edit distance"),
    ],
)
def test_trees_or_sentences(cli, content, method):
    assert f"2 items in 1 cluster, by {method}" in cli("cluster", "-", "-k", 1, input=content)


def test_damaged_japanese_trees_are_no_sentences(cli):
    assert "text after a tree" in cli("duplicates", "-", input="{猫{犬}} x\n{猫}\n", code=1)
    assert "by meaning" in cli("cluster", "-", "-k", 1, "--format", "lines", input="{猫}\n")
    assert "choose the column" in cli("duplicates", "-", input="1\t犬だ。\n2\t猫だ。\n", code=1)


def test_search_reads_its_queries_as_it_reads_the_file(cli, tmp_path):
    (tmp_path / "q.csv").write_text("No,TEXT\n1,\n2,犬が鳥を追う\n", encoding="utf-8")
    (tmp_path / "q.txt").write_text("\n\n犬が鳥を追う\n", encoding="utf-8")
    for queries in ("q.csv", "q.txt"):
        lines = cli("search", queries, "t.csv", "--column", 2, "--header", "-k", 1).splitlines()
        assert lines[1:] == ["3\t1\t4\t0\t犬が鳥を追う"]


def test_style_names_the_files_that_it_leaves_out(examples, tmp_path):
    folder = shutil.copytree(examples / "authors", tmp_path / "authors")
    wanted = CliRunner().invoke(main, ["style", str(folder)]).stdout
    shutil.copytree(folder / "polite", folder / "plain/.ipynb_checkpoints")
    (folder / "loose.txt").touch()
    (folder / "plain/work.zip").touch()
    (folder / "another.zip").touch()
    result = CliRunner().invoke(main, ["style", str(folder)])
    assert result.stdout == wanted
    assert [line[:5] for line in result.stderr.splitlines()] == [
        "Note:"
    ] * 4  # one for small samples


def test_style_of_parses(cli, examples):
    files = examples / "unknown_ja.txt", examples / "questions_ja.txt"
    cli("parse", files[1], "-o", "questions_ja.cabocha")
    assert cli("style", files[0], "questions_ja.cabocha") == cli("style", *files)


@pytest.mark.skipif(sys.platform != "linux", reason="others insist on Unicode names")
def test_style_with_a_folder_from_a_windows_zip_file(cli, examples, tmp_path):
    folder = shutil.copytree(examples / "authors", tmp_path / "authors")
    (folder / "plain").rename(folder / os.fsdecode("太宰".encode("cp932")))
    assert "\\x91" in cli("style", folder, "--plot", "map.png", "-o", "style.json")


def test_style(cli, examples, tmp_path):
    unknown = examples / "unknown_ja.txt"
    options = ["--setting", "all", "--unknown", unknown, "--plot", "map.png", "-o", "style.json"]
    output = cli("style", examples / "authors", *options)
    assert output.count(": normalised") == 4
    report = json.loads((tmp_path / "style.json").read_text(encoding="utf-8"))
    assert report["unknown"][str(unknown)][0][0] == "plain"
    assert report["typical"][0]["constructions"][0]["example"] in output
    assert (tmp_path / "map.png").read_bytes().startswith(b"\x89PNG")


def test_style_by_default(cli, tmp_path):
    for author, first in {
        "a": "兄の本を読む。",
        "b": "兄の本を読む。",
        "c": "兄が本を読む。",
    }.items():
        (tmp_path / f"{author}.txt").write_text(f"{first}雨の日だ。" * 30, encoding="utf-8")
    (tmp_path / "yes.txt").write_text("はい。", encoding="utf-8")
    options = ["--unknown", "yes.txt", "--content-free", "-o", "style.json"]
    output = cli("style", "a.txt", "b.txt", "c.txt", *options)
    report = json.loads((tmp_path / "style.json").read_text(encoding="utf-8"))
    assert report["distances"][0][1] < report["distances"][0][2]
    (shared,) = report["shared"][0]["constructions"]
    assert (shared["pattern"], shared["counts"]) == ("nの → nを → v", {"a": 30, "b": 30})
    assert shared["example"] in output
    assert "too short" in output
    assert report["verdicts"] == {"yes.txt": {"author": None, "doubt": "too short"}}


def test_style_notes_small_samples(tmp_path):
    for author, n in {"few": 99, "enough": 100}.items():
        (tmp_path / f"{author}.txt").write_text("雨が降った。" * n, encoding="utf-8")
    notes = CliRunner().invoke(main, ["style", str(tmp_path)]).stderr
    assert notes.endswith("far from everyone: few\n")


def test_style_of_two_texts(cli, examples):
    files = examples / "unknown_ja.txt", examples / "questions_ja.txt"
    options = ["--setting", "sst-count", "--fit", "-o", "t.csv"]
    assert "Shared by unknown_ja and questions_ja" in cli("style", *files, *options)
    assert "add --setting" in cli("style", *files, "--fit", code=1)
    assert "--all is for the paper" in cli("style", *files, "--all", code=1)
    assert "one author" in cli("style", files[0], code=1)
