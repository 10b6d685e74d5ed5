"""The C functions, through the pointers that Cython and Numba take."""

import ctypes
import math
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import chain, items, random_trees
from tests.oracles import edit_distance, kernel_value
from treekern import cython_api

TYPES = {"int": ctypes.c_int, "double": ctypes.c_double}


@cache
def function(name):
    capsule, python = cython_api.__pyx_capi__[name], ctypes.pythonapi
    signature = ctypes.PYFUNCTYPE(ctypes.c_char_p, ctypes.py_object)(("PyCapsule_GetName", python))
    pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
        ("PyCapsule_GetPointer", python)
    )
    parameters = signature(capsule).decode().partition("(")[2].rstrip(")").split(", ")
    types = [TYPES.get(parameter, ctypes.c_void_p) for parameter in parameters]
    return ctypes.CFUNCTYPE(ctypes.c_double, *types)(pointer(capsule, signature(capsule)))


def call(name, a, b, *parameters):
    labels, sizes, (_, middle, end) = tk.Corpus([a, b]).arrays
    arrays = [labels, sizes]
    if name == "information_kernel":
        arrays.append(
            np.array([node.weight for item in (a, b) for node in item.postorder()], float)
        )
    first, second = ([array[at:].ctypes.data for array in arrays] for at in (0, middle))
    return function(name)(*first, middle, *second, end - middle, *parameters)


@given(items(weights=[0, 0.5, 3]), items(weights=[0, 0.5, 3]))
def test_against_the_oracles(a, b):
    for costs in ((1, 1, 1), (0.5, 2, 0.75), (math.pi, math.e, 1)):
        wanted = edit_distance(a, b, tk.EditDistance(*costs))
        assert_allclose(call("edit_distance", a, b, *costs), wanted, rtol=1e-12)
    for normalize in (False, True):
        for name, parameters, kind in (
            ("subset_tree_kernel", [0.5], tk.SubsetTreeKernel),
            ("subtree_kernel", [0.5], tk.SubtreeKernel),
            ("partial_tree_kernel", [0.5, 0.3, 2], tk.PartialTreeKernel),
            ("information_kernel", [0.5], lambda *x, **y: tk.InformationKernel(None, *x, **y)),
        ):
            wanted = kernel_value(kind(*parameters, normalize=normalize), a, b)
            assert_allclose(call(name, a, b, *parameters, normalize), wanted, rtol=1e-12)


def test_many_threads():
    X, Y = random_trees(0, 300, 1, 200), random_trees(1, 300, 1, 200)
    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(lambda a, b: call("edit_distance", a, b, 1, 1, 1), X, Y))
    assert_array_equal(found, tk.paired(X, Y))


@pytest.mark.parametrize(
    ("labels", "sizes"), [([0, 0], [1, 3]), ([0, 0, 0], [1, 2, 2]), ([-1], [1]), ([0], [0])]
)
def test_arrays_that_are_no_tree(labels, sizes):
    arrays = np.array([labels, sizes], np.int32)
    tree = arrays[0].ctypes.data, arrays[1].ctypes.data, len(labels)
    assert math.isnan(function("edit_distance")(*tree, *tree, 1, 1, 1))
    assert math.isnan(function("subtree_kernel")(*tree, *tree, 0.5, 0))


def test_bad_parameters_and_a_pair_too_large():
    a, b = chain(400_000, "a"), chain(400_000, "b")
    assert math.isnan(call("edit_distance", "{a}", "{b}", -1, 1, 1))
    assert math.isnan(call("subset_tree_kernel", "{a}", "{b}", 0, 0))
    assert math.isnan(call("edit_distance", a, b, 1, 1, 1))
    assert call("edit_distance", a, a, 1, 1, 1) == 0
