"""The connected components of a graph of labels."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


def number_components(const int64_t[::1] starts, const int32_t[::1] neighbours):
    """For each label, the least label that a chain of neighbours joins it to."""
    cdef int32_t[::1] roots = np.arange(starts.shape[0] - 1, dtype=np.int32)
    cdef int32_t label, a, b
    cdef int64_t k
    for label in range(roots.shape[0]):
        for k in range(starts[label], starts[label + 1]):
            a, b = find_root(roots, label), find_root(roots, neighbours[k])
            roots[max(a, b)] = min(a, b)
    for label in range(roots.shape[0]):
        roots[label] = roots[roots[label]]
    return roots.base


cdef inline int32_t find_root(int32_t[::1] roots, int32_t label) noexcept:
    while roots[label] != label:
        roots[label] = roots[roots[label]]
        label = roots[label]
    return label
