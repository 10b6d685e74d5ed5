import json
import os
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import treekern as tk
from tests.oracles import edit_distance
from treekern.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch, examples):
    monkeypatch.chdir(tmp_path)
    for name in ("sentences.conllu", "questions.tsv"):
        (tmp_path / name).write_bytes((examples / name).read_bytes())
    (tmp_path / "one.trees").write_text("{root{nsubj}}\n")
    (tmp_path / "bad.trees").write_text("{a}\n{b\n")
    return lambda line: CliRunner().invoke(main, line.split(), catch_exceptions=False)


def test_distance(cli):
    assert cli("distance {a{b}} {a{c}{d}}").stdout == "2\n"
    assert cli("distance (a,b); (a,c);").stdout == "1\n"
    assert cli("distance one.trees {root} --delete 0.25").stdout == "0.25\n"


def test_matrix_outputs(cli):
    X = tk.read("sentences.conllu")
    wanted = [[edit_distance(a, b) for b in X] for a in X]
    result = cli("matrix sentences.conllu --label deprel")
    assert (result.stdout.splitlines()[0], result.stderr) == ("0\t1\t3\t4", "")
    for name, load in {
        "d.NPY": np.load,
        "d.csv": lambda path: np.loadtxt(path, delimiter=","),
        "d.tsv": lambda path: np.loadtxt(path, delimiter="\t"),
    }.items():
        assert cli(f"matrix sentences.conllu -o {name}").exit_code == 0
        assert load(name).tolist() == wanted
    assert cli("matrix sentences.conllu --condensed --dtype uint8").stdout.split() == list("134443")
    assert cli("matrix one.trees sentences.conllu").stdout == "4\t5\t4\t3\n"
    assert cli("matrix --paired questions.tsv questions.tsv").stdout == "0\n" * 4


@pytest.mark.parametrize(
    ("options", "kernel"),
    [
        ("sst --leaves --decay 0.9", lambda X: tk.SubsetTreeKernel(0.9, leaves=True)),
        ("st", lambda X: tk.SubtreeKernel()),
        ("ptk --mu 0.2 --terminal-factor 0", lambda X: tk.PartialTreeKernel(0.4, 0.2, 0)),
        (
            "info --normalize",
            lambda X: tk.InformationKernel(tk.RuleProbabilities.fit(X), normalize=True),
        ),
    ],
)
def test_kernels_lose_no_digit(cli, options, kernel):
    cli(f"matrix questions.tsv --measure {options} -o k.tsv")
    X = tk.read("questions.tsv")
    assert_array_equal(np.loadtxt("k.tsv"), tk.gram(X, kernel=kernel(X)))


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("matrix bad.trees -o out.npy", "bad.trees, line 2: unbalanced"),
        ("matrix sentences.conllu --condensed --delete 2", "needs symmetric costs"),
        ("matrix missing.trees", "missing.trees: No such file"),
        ("matrix one.trees -o nowhere/out.npy", "out.npy: No such file"),
        ("matrix one.trees -o out.xlsx", "must end in"),
        ("matrix questions.tsv -o questions.tsv", "replace an input"),
        ("matrix questions.tsv one.trees --paired", "holds 4 trees"),
        ("matrix one.trees --paired", "two files"),
        ("matrix one.trees --decay 0.5", "--decay does not apply"),
        ("matrix one.trees --delete -1", "not negative"),
        ("matrix questions.tsv --normalize --dtype uint8 -o out.npy", "does not fit"),
        ("distance questions.tsv {a}", "holds 4 trees"),
        ("distance {a {a}", "never closed"),
    ],
)
def test_bad_input_gets_one_line_and_leaves_no_file(cli, line, message):
    np.save("out.npy", [7])
    before = sorted(os.listdir())
    result = cli(line)
    assert result.exit_code == 1
    assert message in result.stderr
    assert result.stderr.count("\n") == 1
    assert sorted(os.listdir()) == before
    assert np.load("out.npy").tolist() == [7]


def test_progress(cli):
    assert "100%" in cli("matrix questions.tsv --progress").stderr


def test_info(cli, monkeypatch):
    monkeypatch.setenv("TREEKERN_SIMD", "scalar")
    facts = dict(line.split(": ") for line in cli("info").stdout.splitlines())
    assert list(facts) == ["version", "instruction set", "OpenMP", "threads"]
    assert facts["instruction set"].startswith("scalar")


def test_diff(cli):
    assert cli("diff {a{b}{c}} {a{x}}").stdout.splitlines()[-1] == "cost: 2"
    assert "under node 0 of B" in cli("diff {a} {a{b}} --operations -o d.svg").stdout
    assert Path("d.svg").read_text(encoding="utf-8").startswith("<svg")
    assert "猫/助詞" in cli("diff 犬が走る 猫が走る --case a").stdout


def test_search_and_duplicates(cli):
    rows = cli("search one.trees sentences.conllu -k 1").stdout.splitlines()
    assert rows == [
        "query\trank\titem\tdistance\ttext",
        "1\t1\t4\t3\t{root{nsubj}{aux}{advmod}{punct}}",
    ]
    found = cli("search questions.tsv -q {NN{wall}} -k 1 --measure st").stdout
    assert found.splitlines()[1].startswith("1\t1\t4\t0.4\t")
    assert (
        cli("duplicates sentences.conllu -r 1 --label deprel").stdout
        == "first\tsecond\tdistance\n1\t2\t1\n"
    )


def test_searching_japanese(cli):
    Path("s.txt").write_text(
        "(注)雨が降る。\n\n犬が猫を追う。\n犬が猫を追った。\n", encoding="cp932"
    )
    assert cli("search s.txt -q 猫を犬が追う -k 1 --case H").stdout.endswith(
        "\t3\t0\t犬が猫を追う。\n"
    )
    assert "holds trees" in cli("search one.trees s.txt").stderr


@pytest.mark.parametrize("options", ["", "--measure sst --normalize"])
def test_clustering_trees_scores_their_classes(cli, options):
    assert "F-measure: 1.000" in cli(f"cluster questions.tsv {options}").stdout


def test_arguments_in_any_format(cli):
    assert cli('distance {"a":1} {"a":[1]}').stdout == "1\n"
    assert cli("distance ((...)) ..(...)").stdout == "3\n"
    assert cli("distance <a/> <a><b/></a>").stdout == "1\n"
    assert cli("distance (a) (b) --format newick --rename 9").stdout == "2\n"
    Path("a.jsonl").write_text('{"a":1}\n{"a":2}\n')
    assert cli('search a.jsonl -q {"a":2} -k 1').stdout.splitlines()[1].startswith("1\t1\t2\t0\t")
    assert cli("search sentences.conllu --format conllu --label upos -q {X}").exit_code == 0
    assert cli("matrix one.trees sentences.conllu --label upos").exit_code == 0


@pytest.mark.parametrize(
    "line",
    [
        "matrix one.trees --label form",
        "matrix one.trees --case A",
        "distance {a} {b} --scheme plain",
        "distance {a} {b} --encoding utf-8",
        "diff 犬 猫 --case A --format penn",
        "search one.trees -q {a} --column 1",
        "duplicates questions.tsv --header",
        "cluster sentences.conllu -k 1 --groups 2",
        "parse sentences.conllu --column 2",
    ],
)
def test_an_option_that_does_not_apply(cli, line):
    result = cli(line)
    assert result.exit_code == 1
    assert " applies " in result.stderr


@pytest.mark.parametrize("scheme", ["", "--scheme plain", "--scheme grct", "--scheme lct"])
def test_duplicates_sees_words_and_relations(cli, scheme):
    sentence = "1\t{}\t_\tX\t_\t_\t2\t{}\t_\t_\n2\tsing\t_\tX\t_\t_\t0\troot\t_\t_\n\n"
    words = [("Birds", "nsubj"), ("Boys", "nsubj"), ("Birds", "obj"), ("Birds", "nsubj")]
    Path("a.conllu").write_text("".join(sentence.format(*word) for word in words))
    assert cli(f"duplicates a.conllu {scheme}").stdout.splitlines()[1:] == ["1\t4\t0"]


def test_names_are_in_the_output(cli):
    Path("a.psd").write_text("( (S a) (ID x))\n( (S a) (ID y))\n( (T))\n")
    assert cli("duplicates a.psd").stdout.split()[3:] == [
        *("first_name", "second_name", "1", "2", "0", "x", "y")
    ]
    assert cli("search a.psd -q {S{a}} -k 1").stdout.split()[5::6] == ["name", "x"]
    cli("cluster a.psd -k 2 -o out.json")
    report = json.loads(Path("out.json").read_text())
    assert [item["name"] for item in report["items"]] == ["x", "y", ""]


@pytest.mark.parametrize("item", ["(S a)\n", "犬が走る。\n"])
def test_paired_rows_out_of_step(cli, item):
    Path("a.txt").write_text(item + "\n" + item * 2, encoding="utf-8")
    Path("b.txt").write_text(item * 2 + "\n" + item, encoding="utf-8")
    assert "out of step" in cli("matrix --paired a.txt b.txt").stderr


def test_matrix_of_japanese(cli):
    Path("s.txt").write_text("犬が走る。\n猫が走る。\n", encoding="cp932")
    cli("parse s.txt -o s.cabocha")
    assert cli("matrix s.txt").stdout == cli("matrix s.cabocha --by meaning").stdout != ""
    assert cli("matrix s.txt s.cabocha --paired").stdout == "0\n0\n"
    Path("t.cabocha").write_bytes(b"EOS\n" + Path("s.cabocha").read_bytes())
    Path("u.cabocha").write_bytes(Path("s.cabocha").read_bytes() + b"EOS\n")
    assert "out of step" in cli("matrix t.cabocha u.cabocha --paired").stderr
