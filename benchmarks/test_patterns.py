"""Matrices of the pattern distance beside plain ones, and an exact search beside a scan."""

import random
from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from workloads import corpus

import treekern as tk

PATTERN = tk.PatternDistance()


@pytest.mark.parametrize("contender", ["EditDistance", "PatternDistance"])
@pytest.mark.parametrize("rows", ["whole trees", "small patterns"])
@pytest.mark.parametrize("name", ["dependencies", "constituents"])
def test_matrix(timed, name, rows, contender):
    X = corpus(name)
    queries = X[:300]
    if rows == "small patterns":
        small = [node for tree in X for node in tree.preorder() if 3 <= len(node) <= 8]
        queries = tk.Corpus(random.Random(0).sample(small, 300))
    measure = getattr(tk, contender)()
    call = partial(tk.cdist, queries, X, measure, workers=1)
    assert_array_equal(call()[0], tk.paired([queries[0]] * len(X), X, measure))
    timed(f"cdist, 300 {rows}, {name}", contender, call, peer=contender == "EditDistance")


@cache
def million():
    """An index in which one tree in 5,000 has the rare label."""
    X = corpus("dependencies")
    X = X + tk.Corpus(["{root{nsubj}{rare{case}{det}}}"])
    places = np.random.default_rng(0).integers(len(X) - 1, size=1_000_000)
    places[::5000] = len(X) - 1
    return tk.Index(X[places], PATTERN)


@pytest.mark.parametrize("contender", ["compare", "within"])
def test_a_rare_label(timed, contender):
    index, query = million(), [tk.Tree(tk.ANY, ["{rare{det}}"])]
    calls = {
        "compare": lambda: np.flatnonzero(index.compare(query, workers=1)[0] == 0),
        "within": lambda: index.within(query, 0, workers=1)[1],
    }
    assert_array_equal(calls[contender](), np.arange(0, len(index), 5000))
    work = "a pattern with a rare label, in 1,000,000 indexed sentences"
    timed(work, contender, calls[contender], peer=contender == "compare")
