from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from workloads import corpus

import treekern as tk


@cache
def distances():
    return tk.cdist(X := corpus("dependencies"), X)


@pytest.mark.parametrize("search", [False, True])
def test_within_a_small_radius(timed, search):
    X, work = corpus("constituents", whole=True), "within radius 2, all constituents"
    if search:
        timed(work, "within", partial(tk.within, X, radius=2, workers=1))
        return
    n, rows, results = len(X), X[::10], []
    scale = (n - 1) / 2 / len(rows)  # from a tenth of the rows to the triangle

    def matrix():
        results.append(tk.cdist(rows, X, workers=1))

    timed(work, "the full matrix", matrix, peer=True, scale=scale, rounds=1)
    assert_array_equal(tk.within(rows, X, 2)[:2], np.nonzero(results[0] <= 2))


@pytest.mark.parametrize(
    "name",
    [
        "matrix",
        *(f"within {n}%" for n in (1, 30, 100)),
        *(f"nearest {k}" for k in (1, 10, 100, 1000)),
    ],
)
def test_beside_the_full_matrix(timed, name):
    X, D, (kind, _, amount) = corpus("dependencies"), distances(), name.partition(" ")
    if kind == "within":
        radius = np.quantile(D, int(amount[:-1]) / 100)
        call, name = partial(tk.within, X, radius=radius, workers=1), f"{name} of the pairs"
        assert_array_equal(call()[:2], np.nonzero(np.triu(radius >= D, 1)))
    elif kind == "nearest":
        call = partial(tk.nearest, X, X, int(amount), workers=1)
        assert_array_equal(call()[1], np.argsort(D, kind="stable")[:, : int(amount)])
    else:
        call, name = partial(tk.cdist, X, X, workers=1), "the full matrix"
    timed("search, dependencies", name, call, peer=kind == "matrix", rounds=5)
