"""One input of an edit distance, with the arrays that every algorithm needs per node."""

cimport cython
from libc.stdint cimport int32_t

from ...tree.items cimport Nodes
from ..shapes cimport mirror

import numpy as np


@cython.final
cdef class Side:
    def __init__(self):
        self.reserve(64)

    cdef int reserve(self, Py_ssize_t n) except -1:
        (self.labels, self.sizes, self.firsts,
         self.highest, self.flips, self.scratch) = np.empty((6, n), np.int32)
        self.costs, self.scales, self.below = np.empty((3, n))
        return 0

    cdef int load(
        self, Nodes nodes, bint mirrored, const double* by_label,
        const CostModel* costs, Nodes other,
    ) except -1 nogil:
        cdef int32_t node, child, label, n = nodes.n
        if n >= self.labels.shape[0]:
            with gil:
                self.reserve(2 * <Py_ssize_t>n)
        self.n, self.mirrored = n, mirrored
        if mirrored:
            mirror(nodes, &self.labels[0], &self.sizes[0], &self.flips[0])
        else:
            for node in range(n):
                self.labels[node] = nodes.labels[node]
                self.sizes[node] = nodes.sizes[node]
        self.sizes[n] = n + 1
        self.find_discounts(&costs.by, other)

        for node in range(n + 1):
            self.firsts[node] = node - self.sizes[node] + 1
            label = 0 if costs.uniform else self.labels[node]
            self.costs[node] = by_label[label] * self.scales[node] if node < n else 0
            self.below[node] = 0
            child = node - 1
            while child >= self.firsts[node]:
                self.below[node] += self.below[child] + self.costs[child]
                child -= self.sizes[child]
            self.highest[self.firsts[node]] = node
        return 0

    cdef int find_discounts(self, const Traits* by, Nodes other) except -1 nogil:
        cdef int32_t node
        cdef size_t mark
        for node in range(self.n):
            self.scales[node] = 1
        if not by.marks:
            return 0
        for node in range(other.n):
            mark = by.marks[other.labels[node]]
            self.shared.resize(max(self.shared.size(), mark + 1))
            self.shared[mark] = True
        for node in range(self.n):
            mark = by.marks[self.labels[node]]
            if mark < self.shared.size() and self.shared[mark]:
                self.scales[node] = by.discount
        for node in range(other.n):
            self.shared[by.marks[other.labels[node]]] = False
        return 0
