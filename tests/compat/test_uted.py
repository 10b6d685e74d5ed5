import math
import random

import edist.uted
import numpy as np
import pytest

from tests.compat.test_compat import PAIRS, adjacency
from treekern.compat import edist as ours


def metric(x, y):
    return 0.7 if None in (x, y) else min(1.4, abs(len(x) - len(y)) / 3 + 0.1 * (x != y))


@pytest.fixture(params=[0, 1000], ids=["as a large pair", "as a small pair"])
def each_route(request, monkeypatch):
    monkeypatch.setattr(ours, "_SMALL_PAIR", request.param)


@pytest.mark.parametrize("delta", [None, metric])
def test_values_and_alignments(delta, each_route):
    rng = random.Random(0)
    for pair in PAIRS:
        x, y = map(adjacency, pair)
        shuffled = [adjacency(tree, rng) for tree in pair]
        wanted = pytest.approx(edist.uted.uted(*x, *y, delta))
        assert ours.uted(*x, *y, delta) == wanted
        assert ours.uted(*shuffled, delta=delta) == wanted
        alignment = ours.uted_backtrace(*shuffled, delta=delta)
        costs = delta or (lambda old, new: old != new)
        assert alignment.cost(shuffled[0][0], shuffled[1][0], costs) == wanted
        assert [entry._left for entry in alignment if entry._left >= 0] == list(range(len(x[0])))
        assert sorted(e._right for e in alignment if e._right >= 0) == list(range(len(y[0])))


def test_odd_input(each_route):
    leaf = ["a"], [[]]
    assert ours.uted([], [], [], [], metric) == 0
    assert ours.uted([], [], *leaf, metric) == ours.uted(*leaf, [], [], metric) == 0.7
    assert ours.uted([[1]], [[]], [[2]], [[]]) == 1  # unhashable nodes
    assert ours.uted(leaf, leaf, delta=lambda x, y: math.inf if x and y else 1) == 2
    assert ours.uted(leaf, leaf, delta=lambda x, y: -1e-9 if x and y else 1) == 0
    with pytest.raises(ValueError, match=r"rename\('a', 'a'\) is nan"):
        ours.uted(leaf, leaf, delta=lambda x, y: math.nan if x and y else 1)
    with pytest.raises(ValueError, match=r"delete\('a'\) is -1"):
        ours.uted(leaf, leaf, delta=lambda x, y: -1)


@pytest.mark.parametrize("dist", [ours.uted, edist.uted.uted])
@pytest.mark.parametrize("delta", [None, metric])
def test_pairwise(dist, delta, monkeypatch):
    X = [adjacency(pair[0]) for pair in PAIRS[:12]]
    wanted = np.array([[edist.uted.uted(*x, *y, delta) for y in X] for x in X])
    monkeypatch.delattr(ours, "pairwise_backtraces")  # the route that goes pair by pair
    assert ours.pairwise_distances(X, X, dist, delta) == pytest.approx(wanted)
