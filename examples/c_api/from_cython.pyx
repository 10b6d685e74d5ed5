# cython: language_level=3, boundscheck=False, wraparound=False
"""Calls treekern's C functions in a prange. Item k of a corpus meets item k of its second half."""

from cython.parallel cimport prange
from libc.stdint cimport int64_t

from treekern.cython_api cimport edit_distance, subset_tree_kernel

import numpy as np


def distances(const int[::1] labels, const int[::1] sizes, const int64_t[::1] offsets):
    cdef Py_ssize_t k, a, b, n = (offsets.shape[0] - 1) // 2
    cdef double[::1] values = np.empty(n)
    for k in prange(n, nogil=True, schedule="guided"):
        a, b = offsets[k], offsets[n + k]
        values[k] = edit_distance(
            &labels[a], &sizes[a], offsets[k + 1] - a,
            &labels[b], &sizes[b], offsets[n + k + 1] - b,
            1, 1, 1,  # delete, insert, rename
        )
    return np.asarray(values)


def kernels(const int[::1] labels, const int[::1] sizes, const int64_t[::1] offsets, double decay):
    cdef Py_ssize_t k, a, b, n = (offsets.shape[0] - 1) // 2
    cdef double[::1] values = np.empty(n)
    for k in prange(n, nogil=True, schedule="guided"):
        a, b = offsets[k], offsets[n + k]
        values[k] = subset_tree_kernel(
            &labels[a], &sizes[a], offsets[k + 1] - a,
            &labels[b], &sizes[b], offsets[n + k + 1] - b,
            decay, normalize=False,
        )
    return np.asarray(values)
