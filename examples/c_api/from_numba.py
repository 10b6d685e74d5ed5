"""Calls treekern's C functions from Numba. Item k of a corpus meets item k of its second half."""

from ctypes import CFUNCTYPE, c_double, c_int, c_void_p

import numba
import numpy as np
from numba.extending import get_cython_function_address

TREE = c_void_p, c_void_p, c_int  # labels, sizes, length

edit_distance = CFUNCTYPE(c_double, *TREE, *TREE, c_double, c_double, c_double)(
    get_cython_function_address("treekern.cython_api", "edit_distance")
)
subset_tree_kernel = CFUNCTYPE(c_double, *TREE, *TREE, c_double, c_int)(
    get_cython_function_address("treekern.cython_api", "subset_tree_kernel")
)


@numba.njit
def item(labels, sizes, offsets, k):
    start = offsets[k]
    return labels[start:].ctypes.data, sizes[start:].ctypes.data, offsets[k + 1] - start


@numba.njit(parallel=True)
def distances(labels, sizes, offsets):
    n = (len(offsets) - 1) // 2
    values = np.empty(n)
    for k in numba.prange(n):
        a, b = item(labels, sizes, offsets, k), item(labels, sizes, offsets, n + k)
        values[k] = edit_distance(a[0], a[1], a[2], b[0], b[1], b[2], 1.0, 1.0, 1.0)
    return values


@numba.njit(parallel=True)
def kernels(labels, sizes, offsets, decay):
    n = (len(offsets) - 1) // 2
    values = np.empty(n)
    for k in numba.prange(n):
        a, b = item(labels, sizes, offsets, k), item(labels, sizes, offsets, n + k)
        values[k] = subset_tree_kernel(a[0], a[1], a[2], b[0], b[1], b[2], decay, 0)
    return values
