"""Given pairs of a corpus's trees, one call for each or all through ``paired``."""

from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from peers import EDIT_PEERS, preorder
from workloads import corpus

import treekern as tk

# name: (the pairs that a loop takes, those of a large `paired`)
COUNTS = {"dependencies": (2000, 20_000), "constituents": (300, 3000)}
MEASURES = {"distance": tk.EditDistance(), "SST": tk.SubsetTreeKernel()}

pytestmark = pytest.mark.parametrize("name", COUNTS)


@cache
def sample(name, large=False):
    """Two corpora that hold random pairs. The large sample starts with the small one."""
    few, many = COUNTS[name]
    X = corpus(name)
    i, j = np.random.default_rng(0).integers(len(X), size=(many, 2))[: many if large else few].T
    return X[i], X[j]


def loop(compare, name, convert=lambda tree: tree):
    pairs = [(convert(a), convert(b)) for a, b in zip(*sample(name), strict=True)]
    return lambda: [compare(a, b) for a, b in pairs]


def for_a_pair(name, peer=False):
    return {"scale": 1 / COUNTS[name][0], "peer": peer, "rounds": 3 if peer else 9}


@pytest.mark.parametrize("contender", [*EDIT_PEERS, "distance"])
def test_distance(timed, name, contender):
    peer = contender in EDIT_PEERS
    convert, compare = EDIT_PEERS[contender]() if peer else (lambda tree: tree, tk.distance)
    run = loop(compare, name, convert)
    assert_array_equal(run(), tk.paired(*sample(name)))
    timed(f"one pair of {name}", contender, run, plot=not peer, **for_a_pair(name, peer))


def test_kernel_call(timed, name):
    run = loop(MEASURES["SST"], name)
    assert_allclose(run(), tk.gram(*sample(name), kernel=MEASURES["SST"]).diagonal(), 1e-12)
    timed(f"one pair of {name}", "SST call", run, **for_a_pair(name))


@pytest.mark.parametrize("large", [False, True])
@pytest.mark.parametrize("measure", MEASURES)
def test_paired(timed, name, measure, large):
    A, B = sample(name, large)
    call = partial(tk.paired, A, B, MEASURES[measure], workers=1)
    wanted = loop(tk.distance if measure == "distance" else MEASURES[measure], name)()
    assert_allclose(call()[: len(wanted)], wanted, 1e-12)
    contender = f"paired {measure}, {len(A):,} pairs"
    timed(f"one pair of {name}", contender, call, scale=1 / len(A), rounds=9)


@pytest.mark.parametrize("contender", ["edist", "treekern"])
def test_edit_script(timed, name, contender):
    if peer := contender == "edist":
        backtrace = pytest.importorskip("edist.ted").standard_ted_backtrace
        run = loop(lambda a, b: backtrace(a[0], a[2], b[0], b[2]), name, preorder)
        mappings = [[(t._left, t._right) for t in s if min(t._left, t._right) >= 0] for s in run()]
    else:
        run = loop(lambda a, b: tk.edit_script(a, b).mapping, name)
        mappings = run()
    # Mappings may differ, but each must cost the distance.
    labels = loop(lambda a, b: (a[0], b[0]), name, preorder)()
    costs = [
        len(a) + len(b) - sum(1 + (a[i] == b[j]) for i, j in mapping)
        for (a, b), mapping in zip(labels, mappings, strict=True)
    ]
    assert_array_equal(costs, tk.paired(*sample(name)))
    timed(f"one edit script, {name}", contender, run, **for_a_pair(name, peer))


def rename(old, new):
    return 0.0 if old == new else 0.5 if old[:1] == new[:1] else 1.0


def delta(old, new):
    return 1.0 if old is None or new is None else rename(old, new)


@pytest.mark.parametrize("contender", ["edist", "treekern"])
def test_callable_cost(timed, name, contender):
    measure = tk.EditDistance(rename=rename)
    run = ours = loop(lambda a, b: tk.distance(a, b, measure), name)
    if peer := contender == "edist":
        ted = pytest.importorskip("edist.ted").ted
        run = loop(lambda a, b: ted(a[0], a[2], b[0], b[2], delta), name, preorder)
        assert run() == ours()
    timed(f"one pair, a callable cost, {name}", contender, run, **for_a_pair(name, peer))
