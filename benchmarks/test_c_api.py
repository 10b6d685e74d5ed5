"""One call of treekern.cython_api from a Numba loop, beside one pair of ``paired``."""

from functools import partial

import numba
import pytest
from numpy.testing import assert_allclose
from workloads import corpus

import treekern as tk
from examples.c_api import from_numba

MEASURES = {
    "edit distance": (tk.EditDistance(), from_numba.distances),
    "SST": (tk.SubsetTreeKernel(decay=0.4), partial(from_numba.kernels, decay=0.4)),
}


@pytest.mark.parametrize("contender", ["paired", "C call"])
@pytest.mark.parametrize("name", ["dependencies", "constituents", "functions"])
@pytest.mark.parametrize("measure_name", MEASURES)
def test_one_pair(timed, measure_name, name, contender):
    measure, loop = MEASURES[measure_name]
    X, Y = corpus(name)[:-1], corpus(name)[1:]
    numba.set_num_threads(1)
    calls = {
        "paired": partial(tk.paired, X, Y, measure, workers=1),
        "C call": partial(loop, *(X + Y).arrays),
    }
    assert_allclose(calls["C call"](), calls["paired"](), rtol=1e-12)
    work = f"C API, a pair: {measure_name}, {name}"
    timed(
        work, contender, calls[contender], scale=1 / len(X), rounds=50, peer=contender == "paired"
    )
