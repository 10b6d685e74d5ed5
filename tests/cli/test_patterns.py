import json

import pytest
from click.testing import CliRunner

from treekern.cli import main


@pytest.fixture
def search(tmp_path):
    (tmp_path / "x.trees").write_text("{s{a{x}}{b}{c}}\n{s{c}{a}}\n{t{s{m{a}}{c}}}\n")

    def search(*options):
        result = CliRunner().invoke(main, ["search", str(tmp_path / "x.trees"), *map(str, options)])
        rows = [line.split("\t") for line in result.stdout.splitlines()[1:]]
        return rows if result.exit_code == 0 else result.stderr

    return search


def test_exact_hits_are_marked(search):
    assert search("--pattern", "{s{a}{c}}") == [["1", "1", "1", "0", "{«s»{«a»{x}}{b}{«c»}}"]]


def test_a_star_is_any_label(search):
    assert [row[2] for row in search("--pattern", "(s (* *) c)")] == ["1", "3"]


@pytest.mark.parametrize("option", [("--radius", 1), ("-k", 3)])
def test_near_hits_come_after_the_exact_ones(search, option):
    rows = search("--pattern", "{s{c}{a}}", *option)
    assert [row[1:4] for row in rows] == [["1", "2", "0"], ["2", "1", "1"], ["3", "3", "1"]]


def test_costs_apply(search):
    assert [row[2] for row in search("--pattern", "{s{a}{c}}", "--insert", 0)] == ["1", "3"]


def test_a_radius_for_whole_trees(search, tmp_path):
    search("-q", "{s{c}}", "--radius", 1, "-o", tmp_path / "hits.json")
    (row,) = json.loads((tmp_path / "hits.json").read_text())["rows"]
    assert (row["item"], row["distance"], row["text"]) == (2, 1, "{s{c}{a}}")


@pytest.mark.parametrize(
    "options, cause",
    [
        (("-k", 1, "--radius", 1), "not both"),
        (("--measure", "sst"), "leave --measure out"),
        (("--normalize",), "does not apply"),
        (("-q", "{a}"), "either --query or --pattern"),
        (("--radius", -1), "radius"),
    ],
)
def test_what_is_refused(search, options, cause):
    assert cause in search("--pattern", "{a}", *options)


def test_a_matrix_from_patterns_to_trees(tmp_path):
    (tmp_path / "p").write_text("{*{b}}\n")
    (tmp_path / "x").write_text("{a{c}{b}}\n{b}\n")
    files = [str(tmp_path / name) for name in "px"]
    assert CliRunner().invoke(main, ["matrix", *files, "--measure", "pattern"]).stdout == "0\t1\n"
