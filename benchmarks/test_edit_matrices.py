import math
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from peers import EDIT_PEERS
from workloads import corpus

import treekern as tk
from treekern.engine.cpu import instruction_set, instruction_sets

NAMES = ["dependencies", "constituents", "functions"]
# Irrational, so that no scaling can turn them into integers.
FLOAT_COSTS = tk.EditDistance(math.sqrt(2), math.sqrt(2), math.pi / 2)


def sample(X):
    """Pairs (i < j) in which every tree appears equally often, and their places in pdist."""
    n = len(X)
    shifts = np.random.default_rng(0).choice(np.arange(1, n // 2), 3, replace=False)
    i = np.tile(np.arange(n), len(shifts))
    i, j = np.sort([i, (i + np.repeat(shifts, n)) % n], axis=0)
    return i, j, n * i - i * (i + 1) // 2 + j - i - 1


@cache
def distances(name):
    return tk.pdist(corpus(name))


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
        timed(work(name), peer, run, peer=True, scale=len(distances(name)) / len(pairs))

    @pytest.mark.parametrize("simd", instruction_sets()[::-1])
    def test_treekern(self, timed, name, simd, monkeypatch):
        X, wanted, rounds = corpus(name), distances(name), 5 if simd == instruction_set() else 1
        monkeypatch.setenv("TREEKERN_SIMD", simd)
        assert_array_equal(tk.pdist(X), wanted)
        contender = "the Cython DP alone" if simd == "scalar" else simd
        timed(work(name), f"treekern, {contender}", lambda: tk.pdist(X, workers=1), rounds=rounds)


def test_float_costs(timed):
    X = corpus("dependencies")
    i, j, places = sample(X)
    assert_allclose(tk.pdist(X, FLOAT_COSTS)[places], tk.paired(X[i], X[j], FLOAT_COSTS), 1e-12)
    timed(
        work("dependencies"), "treekern, float costs", lambda: tk.pdist(X, FLOAT_COSTS, workers=1)
    )


@pytest.mark.parametrize("workers", [1, 2])
def test_threads(timed, workers):
    X = corpus("constituents")
    assert_array_equal(tk.pdist(X, workers=workers), distances("constituents"))
    call = lambda: tk.pdist(X, workers=workers)  # noqa: E731
    timed(
        f"threads: {work('constituents')}", f"{workers} threads", call, peer=workers == 1, rounds=5
    )
