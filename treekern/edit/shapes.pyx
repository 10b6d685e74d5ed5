"""The shapes of all the items of a collection, for planning an edit distance job."""

from libc.stdint cimport int32_t, int64_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from ..tree.items cimport Items, Nodes, nodes_of

import numpy as np


def subforests(Items items not None):
    """Return counts[mirrored, item]: the forests that the DP visits in each item."""
    cdef double[:, ::1] counts = np.empty((2, items.n))
    cdef vector[int32_t] ends
    cdef int64_t item, plain, mirrored
    cdef Nodes tree
    for item in range(items.n):
        tree = nodes_of(items, item)
        ends.resize(max(ends.size(), <size_t>tree.n + 1))
        plain, mirrored = count_subforests(tree, ends.data())
        counts[0, item], counts[1, item] = plain, mirrored
    return counts.base


cdef struct Shaped:
    int64_t key  # the size, and then the first few subtree sizes, which settle most comparisons
    const int32_t* sizes
    int64_t n, item


def order_by_shape(Items items not None, bint mirrored):
    """The items by size, those of one size by shape, and those of one shape as they come."""
    cdef vector[Shaped] shaped = vector[Shaped](items.n)
    cdef vector[int32_t] mirrored_sizes, scratch
    cdef int64_t[::1] order = np.empty(items.n, np.int64)
    cdef int64_t item, node, key
    cdef Nodes tree
    with nogil:
        mirrored_sizes.resize(items.offsets[items.n] if mirrored else 0)
        for item in range(items.n):
            tree = nodes_of(items, item)
            if mirrored:
                scratch.resize(max(scratch.size(), 2 * <size_t>tree.n))
                mirror(tree, scratch.data(), mirrored_sizes.data() + items.offsets[item],
                       scratch.data() + tree.n)
                tree.sizes = mirrored_sizes.data() + items.offsets[item]
            key = tree.n
            for node in range(1, 10):  # node 0 is a leaf, and these have at most 10 nodes
                key = key << 4 | (tree.sizes[node] if node < tree.n else 0)
            shaped[item] = Shaped(key, tree.sizes, tree.n, item)
        sort(shaped.begin(), shaped.end(), comes_first)
        for item in range(items.n):
            order[item] = shaped[item].item
    return order.base


cdef inline bint comes_first(const Shaped& a, const Shaped& b) noexcept nogil:
    cdef int64_t node
    if a.key != b.key:
        return a.key < b.key
    for node in range(10, a.n):
        if a.sizes[node] != b.sizes[node]:
            return a.sizes[node] < b.sizes[node]
    return a.item < b.item
