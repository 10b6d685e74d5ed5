"""Published scorers on the layers, and each function of a layer beside its original."""

from functools import cache, partial
from importlib import import_module

import pytest
import scorers

from tests.compat.test_compat import adjacency, as_nodes
from tests.generate import random_trees

CONTENDERS = ["the original", "treekern"]
SIZES = {1: 300, 8: 100, 40: 4, 200: 1}  # nodes in a tree -> pairs


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("scorer", [scorers.paddleocr, scorers.docling_eval, scorers.donut])
def test_scorer(timed, scorer, name):
    ours, call, found = name == "treekern", scorer(name == "treekern"), []
    work = f"{scorer.__name__}'s scorer, unchanged"
    timed(work, name, lambda: found.append(call()), peer=not ours, rounds=5 if ours else 1)
    assert found[0] == pytest.approx(scorer(True)(), abs=1e-12)


def unequal(x, y):
    return 0.0 if x == y else 1.0


@cache
def trees(size):
    return random_trees(size, 2 * SIZES[size], size, size, list("abcdefgh"))


def layer(name, original):
    if name == "treekern":
        return import_module(f"treekern.compat.{original.partition('.')[0]}")
    return pytest.importorskip(original)


def time_pairs(timed, work, name, function, items, rounds):
    def call():
        return list(map(function, items[::2], items[1::2]))

    timed(work, name, call, peer=name != "treekern", rounds=rounds)


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize(
    ("module", "function", "delta"),
    [
        ("ted", "standard_ted", None),
        ("ted", "standard_ted_backtrace", None),
        *(
            (module, module + suffix, delta)
            for module in ("ted", "uted")
            for suffix in ("", "_backtrace")
            for delta in (None, unequal)
        ),
    ],
)
def test_edist(timed, module, function, delta, size, name):
    work = f"edist's {function}{', delta' if delta else ''}, {size} nodes"
    call = getattr(layer(name, f"edist.{module}"), function)
    call = partial(call, delta=delta) if delta else call
    time_pairs(timed, work, name, call, list(map(adjacency, trees(size))), 7)


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("count", [2, 200])
@pytest.mark.parametrize(
    ("function", "inner"),
    [
        ("pairwise_distances", "ted"),
        ("pairwise_distances", "sed"),
        ("pairwise_distances_symmetric", "ted"),
        ("pairwise_distances_symmetric", "sed"),
        ("pairwise_backtraces", "ted_backtrace"),
    ],
)
def test_edist_pairwise(timed, function, inner, count, name):
    X = list(map(adjacency, trees(8)[:count]))
    if inner == "sed":
        X, dist = [3 * nodes for nodes, _ in X], pytest.importorskip("edist.sed").sed
    else:
        dist = getattr(layer(name, "edist.ted"), inner)
    lists = [X] if function.endswith("symmetric") else [X, X]
    call = partial(getattr(layer(name, "edist.multiprocess"), function), *lists, dist, unequal)
    timed(f"edist's {function} of {inner}, {count} items", name, call, peer=name != "treekern")


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("size", SIZES)
@pytest.mark.parametrize("callback", [False, True])
@pytest.mark.parametrize("method", ["compute_edit_distance", "compute_edit_mapping"])
def test_apted(timed, method, callback, size, name):
    module = layer(name, "apted")

    class Callback(module.Config):
        def rename(self, a, b):
            return int(a.name != b.name)

    def call(a, b):
        return getattr(module.APTED(a, b, Callback() if callback else None), method)()

    items = [module.helpers.Tree.from_text(str(tree)) for tree in trees(size)]
    time_pairs(
        timed, f"apted's {method}{', callback' * callback}, {size} nodes", name, call, items, 3
    )


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("size", SIZES)
def test_apted_from_text(timed, size, name):
    read, texts = layer(name, "apted").helpers.Tree.from_text, list(map(str, trees(size)))
    work = f"apted's from_text, {size} nodes"
    timed(work, name, lambda: list(map(read, texts)), peer=name != "treekern", rounds=7)


@pytest.mark.parametrize("name", CONTENDERS)
@pytest.mark.parametrize("size", [1, 8, 40])
@pytest.mark.parametrize("option", ["nothing", "label_dist", "return_operations"])
def test_zss(timed, option, size, name):
    module = layer(name, "zss")
    options = {"label_dist": {option: unequal}, "return_operations": {option: True}}.get(option, {})
    call, items = partial(module.simple_distance, **options), trees(size)
    items = [as_nodes(module, tree) for tree in items]
    time_pairs(timed, f"zss's simple_distance with {option}, {size} nodes", name, call, items, 3)
