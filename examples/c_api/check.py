"""Compares both callers with ``treekern.paired``. Install this folder and Numba first."""

import random

import from_cython
import from_numba
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk


def random_tree(rng):
    size = rng.randint(1, 150)
    parents = [-1, *(rng.randrange(node) for node in range(1, size))]
    return tk.from_parents(parents, rng.choices("abc", k=size))


rng = random.Random(0)
X, Y = (tk.Corpus([random_tree(rng) for _ in range(500)]) for _ in range(2))
arrays = (X + Y).arrays  # one corpus, so that equal labels have equal numbers
distances, kernels = tk.paired(X, Y), tk.paired(X, Y, tk.SubsetTreeKernel(decay=0.5))
for caller in (from_cython, from_numba):
    assert_array_equal(caller.distances(*arrays), distances)
    assert_allclose(caller.kernels(*arrays, 0.5), kernels, rtol=1e-12)
    print(f"{caller.__name__} agrees with paired on {len(X)} pairs")
