import math
import time
from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from peers import EDIT_PEERS, preorder
from workloads import corpus, random_corpus, shape

import treekern as tk
from treekern.edit.planner import EditCollection
from treekern.edit.simd import instruction_set, instruction_sets

NAMES = ["dependencies", "constituents", "functions"]
# Irrational, so that no scaling can turn them into integers.
FLOAT_COSTS = tk.EditDistance(math.sqrt(2), math.sqrt(2), math.pi / 2)


def sample(X):
    """Pairs (i < j) in which every tree appears equally often, and their places in pdist."""
    n = len(X)
    shifts = np.random.default_rng(0).choice(np.arange(1, n // 2), 2, replace=False)
    i = np.tile(np.arange(n), len(shifts))
    i, j = np.sort([i, (i + np.repeat(shifts, n)) % n], axis=0)
    return i, j, n * i - i * (i + 1) // 2 + j - i - 1


@cache
def distances(name):
    return tk.pdist(corpus(name))


def cells(X):
    """Those of Zhang-Shasha over all pairs, in the better direction and with nothing shared."""
    counts = EditCollection(X._flat).subforests
    return min(side.sum() ** 2 - (side**2).sum() for side in counts) / 2


def work(name):
    return f"pdist, {len(corpus(name)):,} {name}"


@pytest.mark.parametrize("name", NAMES)
class TestUnitCosts:
    @pytest.mark.parametrize("peer", EDIT_PEERS)
    def test_peer(self, timed, name, peer):
        convert, compare = EDIT_PEERS[peer]()
        trees = [convert(tree) for tree in corpus(name)]
        i, j, places = sample(trees)
        pairs = [(trees[a], trees[b]) for a, b in zip(i, j, strict=True)]

        def run():
            return [compare(a, b) for a, b in pairs]

        assert_array_equal(run(), distances(name)[places])
        timed(work(name), peer, run, peer=True, rounds=2, scale=len(distances(name)) / len(pairs))

    @pytest.mark.parametrize("simd", instruction_sets()[:0:-1])
    def test_lanes(self, timed, name, simd, monkeypatch):
        X, wanted, best = corpus(name), distances(name), simd == instruction_set()
        monkeypatch.setenv("TREEKERN_SIMD", simd)

        def run():
            assert np.array_equal(tk.pdist(X, workers=1), wanted)

        rate = {"cells": cells(X)}
        timed(work(name), f"treekern, {simd}", run, plot=best, **rate)

    def test_the_cython_dp_alone(self, timed, name, monkeypatch):
        X, wanted = corpus(name), distances(name)
        monkeypatch.setenv("TREEKERN_SIMD", "scalar")
        n = len(X)

        def run():
            return tk.cdist(X[::20], X, workers=1)

        assert_array_equal(run()[0, 1:], wanted[: n - 1])
        scale = len(wanted) / (len(X[::20]) * n)
        timed(
            work(name), "treekern, the Cython DP alone", run, scale=scale, rounds=1, cells=cells(X)
        )


def test_float_costs(timed):
    X = corpus("dependencies")
    i, j, places = sample(X)
    assert_allclose(tk.pdist(X, FLOAT_COSTS)[places], tk.paired(X[i], X[j], FLOAT_COSTS), 1e-12)
    timed(
        work("dependencies"), "treekern, float costs", lambda: tk.pdist(X, FLOAT_COSTS, workers=1)
    )


class Embeddings:
    """Rename costs from a random unit vector for each label. It keeps its own time."""

    def __init__(self, X):
        labels = sorted({node.label for tree in X for node in tree.preorder()})
        vectors = np.random.default_rng(0).normal(size=(len(labels), 32))
        self.vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
        self.rows, self.seconds = {label: row for row, label in enumerate(labels)}, 0.0

    def __call__(self, old, new):
        start = time.perf_counter()
        a, b = (self.vectors[[self.rows[label] for label in side]] for side in (old, new))
        costs = np.maximum(1 - a @ b.T, 0)
        self.seconds += time.perf_counter() - start
        return costs

    def delta(self, old, new):
        return 1.0 if old is None or new is None else self([old], [new])[0, 0]


@pytest.mark.parametrize("contender", ["unit costs", "Vectorized, less its function"])
@pytest.mark.parametrize("name", ["dependencies", "constituents", "trees of words"])
def test_embeddings(timed, name, contender):
    X, peer = corpus(name)[: 400 if name == "constituents" else None], contender == "unit costs"
    embeddings = Embeddings(X)
    measure = tk.EditDistance() if peer else tk.EditDistance(rename=tk.Vectorized(embeddings))
    if not peer:
        ted, (a, *rest) = pytest.importorskip("edist.ted").ted, map(preorder, X[:11])
        wanted = [ted(a[0], a[2], b[0], b[2], embeddings.delta) for b in rest]
        assert_allclose(tk.pdist(X, measure)[:10], wanted, 1e-9)

    def run():
        embeddings.seconds, start = 0.0, time.perf_counter()
        tk.pdist(X, measure, workers=1)
        return time.perf_counter() - start - embeddings.seconds

    timed(f"embeddings: pdist, {len(X):,} {name}", contender, run, peer=peer, own_clock=True)


@pytest.mark.parametrize("workers", [1, 2])
def test_threads(timed, workers):
    X = corpus("constituents")
    assert_array_equal(tk.pdist(X, workers=workers), distances("constituents"))
    call = lambda: tk.pdist(X, workers=workers)  # noqa: E731
    timed(f"threads: {work('constituents')}", f"{workers} threads", call, peer=workers == 1)


@pytest.mark.parametrize("n", [1_000, 3_000, 10_000])
def test_growth(timed, n):
    X = random_corpus(n, 12, 50)
    i, j, places = sample(X)
    results = []
    call = lambda: results.append(tk.pdist(X, workers=1)[places])  # noqa: E731
    timed(
        "growth: pdist, time for a pair",
        f"{n:,} trees",
        call,
        scale=2 / (n * (n - 1)),
        peer=n == 1000,
        rounds=2,
    )
    assert_array_equal(results[0], tk.paired(X[i], X[j]))


@cache
def awkward(name):
    small = list(corpus("dependencies"))
    if name == "one query against 100,000":
        return small[1:2], (small * 51)[:100_000]
    if name == "10 trees":
        return small[:10], None
    return [*small[:200], *shape("random", 5000), *shape("binary", 1000)], None


@pytest.mark.parametrize("batched", [False, True])
@pytest.mark.parametrize(
    "name", ["10 trees", "one query against 100,000", "200 small trees and 4 huge"]
)
def test_what_batches_badly(timed, name, batched):
    X, Y = awkward(name)
    pairs = [(a, b) for k, a in enumerate(X) for b in Y or X[k + 1 :]]
    matrix = partial(tk.cdist, X, Y, workers=1) if Y else partial(tk.pdist, X, workers=1)

    def loop():
        return [tk.distance(a, b, workers=1) for a, b in pairs]

    if not batched:
        assert matrix().ravel().tolist() == loop()
    contender, call = ("one call", matrix) if batched else ("a loop over distance", loop)
    timed(name, contender, call, peer=not batched, rounds=300 if len(pairs) < 99 else 2)
