"""Readers and converters, each beside the parsing that its user already pays for."""

import argparse
import ast
import inspect
import json
import textwrap
from functools import partial

import pytest
from peers import penn, preorder
from workloads import DATA, corpus, write_trees

import treekern as tk


def conllu_text(trees):
    """A word for each node, with the node's label in every column that may be read."""
    lines = []
    for labels, parents, _ in map(preorder, trees):
        for word, (label, parent) in enumerate(zip(labels, parents, strict=True), 1):
            lines.append(f"{word}\t{label}\t{label}\t{label}\t_\t_\t{parent + 1}\t{label}\t_\t_\n")
        lines.append("\n")
    return "".join(lines)


def conllu(large, folder):
    X, path = corpus("dependencies")[: None if large else 10], folder / "x.conllu"
    text = (DATA / "trees/en_ewt-ud-dev.conllu").read_text("utf-8") if DATA else conllu_text(X)
    path.write_text("\n\n".join(text.split("\n\n")[: len(X)]) + "\n\n", "utf-8")
    assert tk.read(path) == X

    def split():
        return [line.split("\t") for line in path.read_text("utf-8").splitlines()]

    return f"{len(X):,} sentences", split, partial(tk.read, path)


def curly(large, folder):
    X, path = corpus("dependencies")[: None if large else 10], folder / "x.trees"
    write_trees(path, X)
    assert tk.read(path) == X
    return f"{len(X):,} trees", partial(tk.cdist, X, X, workers=1), partial(tk.read, path)


def from_ast(large, _):
    source = inspect.getsource(argparse if large else textwrap.indent)
    module = ast.parse(source)
    names = [node.label for node in tk.from_ast(module).preorder() if node.label == "Name"]
    assert len(names) == sum(isinstance(node, ast.Name) for node in ast.walk(module))
    size = "a module" if large else "a function"
    return size, partial(ast.parse, source), partial(tk.from_ast, module)


def from_json(large, _):
    rows = [
        {"id": n, "name": f"item {n}", "tags": ["a", "b"], "price": {"net": n / 4}}
        for n in range(10_000 if large else 10)
    ]
    assert len(tk.from_json(rows)) == 1 + 13 * len(rows)
    loads = partial(json.loads, json.dumps(rows))
    return f"{len(rows):,} records", loads, partial(tk.from_json, rows)


def penn_trees(large):
    """(a corpus, a call that has NLTK parse the same trees)"""
    X, fromstring = corpus("questions"), pytest.importorskip("nltk").Tree.fromstring
    texts = [penn(tree) for tree in X[: None if large else 10]]
    return X[: len(texts)], lambda: [fromstring(text) for text in texts]


def from_nltk(large, _):
    X, parse = penn_trees(large)
    parsed = parse()

    def convert():
        return [tk.from_nltk(tree) for tree in parsed]

    assert convert() == list(X)
    return f"{len(X):,} trees", parse, convert


def listing(large, _):
    X, parse = penn_trees(large)
    assert list(X) == [tk.from_nltk(tree) for tree in parse()]
    return f"{len(X):,} trees", parse, partial(list, X)


# route: (its yardstick, what makes (the input's size, the yardstick's call, the route's call))
ROUTES = {
    "reading CoNLL-U": ("str.split on each line", conllu),
    "reading curly brackets": ("their square matrix", curly),
    "from_ast": ("ast.parse", from_ast),
    "from_json": ("json.loads", from_json),
    "from_nltk": ("nltk.Tree.fromstring", from_nltk),
    "list(Corpus)": ("nltk.Tree.fromstring", listing),
}


@pytest.mark.parametrize("peer", [True, False])
@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("route", ROUTES)
def test_loading(timed, route, large, peer, tmp_path):
    yardstick, make = ROUTES[route]
    size, theirs, ours = make(large, tmp_path)
    contender, call = (yardstick, theirs) if peer else ("treekern", ours)
    timed(f"{route}, {size}", contender, call, peer=peer, rounds=7 if large else 100)


@pytest.mark.parametrize("copies", [1, 10])
@pytest.mark.parametrize("form", ["many trees", "one deep tree"])
def test_reading_grows_linearly(timed, form, copies, tmp_path):
    text = "".join(f"{tree}\n" for tree in corpus("constituents")) * copies
    depth = 100_000 * copies
    (tmp_path / "x").write_text(
        text if form == "many trees" else "(a " * depth + ")" * depth, "utf-8"
    )
    assert tk.read(tmp_path / "x").sizes.sum() in (
        depth,
        copies * corpus("constituents").sizes.sum(),
    )
    call = partial(tk.read, tmp_path / "x")
    timed(
        f"reading {form}, time for one part",
        f"{copies} parts",
        call,
        peer=copies == 1,
        scale=1 / copies,
    )
