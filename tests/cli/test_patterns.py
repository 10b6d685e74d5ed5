import json

import pytest
from click.testing import CliRunner

import treekern as tk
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


def run(*arguments):
    return CliRunner().invoke(main, ["search", *map(str, arguments)])


def test_columns_are_typed_with_commas_and_the_words_are_shown(examples):
    options = "--label", "upos,deprel", "--pattern", "{VERB,root {NOUN,nsubj}}"
    result = run(examples / "sentences.conllu", *options)
    header, first = (line.split("\t") for line in result.stdout.splitlines()[:2])
    verb = tk.read(examples / "sentences.conllu", label="form")[0]
    assert (
        dict(zip(header, first, strict=True))["words"] == f"{verb.label} {verb.children[0].label}"
    )
    assert "«VERB,root»" in first[4] and not result.stderr


def test_a_label_that_no_tree_has_is_named(examples):
    result = run(examples / "sentences.conllu", "--pattern", "nsub")
    assert len(result.stdout.splitlines()) == 1
    assert "'nsub'; some that occur are 'nsubj'" in result.stderr and "--label" in result.stderr


def test_json_has_wildcards_and_a_note_on_order(tmp_path):
    (tmp_path / "x.jsonl").write_text('{"name": "Ann"}\n{"id": 1}\n')
    result = run(tmp_path / "x.jsonl", "--pattern", '{"name": "*"}')
    assert [line.split("\t")[2] for line in result.stdout.splitlines()[1:]] == ["1"]
    assert "keeps the order" in result.stderr


def test_a_json_array_is_said_to_be_one_tree(tmp_path):
    (tmp_path / "x.json").write_text('[{"a": 1}, {"a": 1}]')
    assert "one JSON value a line" in run(tmp_path / "x.json", "-q", "[1]").stderr


def test_patterns_do_not_cluster(examples):
    arguments = ["cluster", str(examples / "questions.tsv"), "--measure", "pattern"]
    assert "not symmetric" in CliRunner().invoke(main, arguments).stderr


@pytest.mark.parametrize("command, last_line", [("distance", "0"), ("diff", "cost: 0")])
def test_one_pattern_and_one_tree(command, last_line):
    result = CliRunner().invoke(main, [command, "{*{b}}", "{r{a{c}{b}}}", "--measure", "pattern"])
    assert result.stdout.splitlines()[-1] == last_line
