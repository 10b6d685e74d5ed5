"""Forest edit distance for one pair, by Zhang and Shasha's dynamic programme.

For forests x and y whose last trees have the roots v and w:

    d[x][y] = min(d[x - v][y] + delete(v),
                  d[x][y - w] + insert(w),
                  d[left of v][left of w] + matched[v][w])
    matched[v][w] = rename(v, w) + d[children of v][children of w]

Only sums of costs are formed, never differences, so a small distance keeps its precision.
"""

cimport cython
from libc.stdint cimport int32_t

from .flat cimport count_subforests, mirror_item

import numpy as np

from .memory import allocate


@cython.final
cdef class Side:
    """One input of the DP, with the arrays that it needs per node."""

    def __init__(self):
        self.reserve(64)

    cdef int reserve(self, Py_ssize_t n) except -1:
        self.labels, self.sizes, self.firsts, self.keyroots, self.path = np.empty((5, n), np.int32)
        self.costs, self.scales, self.below = np.empty((3, n))
        return 0

    cdef int load(
        self, Nodes nodes, bint mirrored, const double* costs, const Traits* by, Nodes other
    ) except -1 nogil:
        cdef int32_t node, child, n = nodes.n
        if n >= self.labels.shape[0]:
            with gil:
                self.reserve(2 * <Py_ssize_t>n)
        self.n = n
        if mirrored:
            mirror_item(nodes.labels, nodes.sizes, n,
                        &self.labels[0], &self.sizes[0], &self.path[0])
        else:
            for node in range(n):
                self.labels[node] = nodes.labels[node]
                self.sizes[node] = nodes.sizes[node]
        self.sizes[n] = n + 1
        self.find_discounts(by, other)

        for node in range(n + 1):
            self.firsts[node] = node - self.sizes[node] + 1
            self.costs[node] = costs[self.labels[node]] * self.scales[node] if node < n else 0
            self.below[node] = 0
            child = node - 1
            while child >= self.firsts[node]:
                self.below[node] += self.below[child] + self.costs[child]
                child -= self.sizes[child]
            self.path[self.firsts[node]] = node  # the highest node above each leftmost leaf
        self.n_keyroots = 0
        for node in range(n + 1):
            if self.sizes[node] > 1 and self.path[self.firsts[node]] == node:
                self.keyroots[self.n_keyroots] = node
                self.n_keyroots += 1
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


@cython.final
cdef class ForestDP:
    """The tables of the DP, kept from pair to pair. One thread uses it at a time."""

    def __init__(self):
        self.a, self.b = Side(), Side()
        self.reserve(31, 31)

    cdef int reserve(self, Py_ssize_t n, Py_ssize_t m) except -1:
        self.matched, self.forests = allocate(
            (2, (n + 1) * (m + 1)), np.float64, f"comparing trees of {n:,} and {m:,} nodes"
        )
        return 0

    cdef double distance(
        self, Nodes a, Nodes b, const Costs* costs, const volatile int* stop
    ) except -1 nogil:
        cdef double a_left, a_mirrored, b_left, b_mirrored
        a_left, a_mirrored = count_subforests(a.sizes, a.n)
        b_left, b_mirrored = count_subforests(b.sizes, b.n)
        cdef bint mirrored = a_mirrored * b_mirrored < a_left * b_left
        self.a.load(a, mirrored, costs.remove, &costs.by, b)
        self.b.load(b, mirrored, costs.insert, &costs.by, a)
        if a.n == 0 or b.n == 0:
            return self.a.below[a.n] + self.b.below[b.n]
        if (a.n + 1) * <Py_ssize_t>(b.n + 1) > self.forests.shape[0]:
            with gil:
                self.reserve(a.n, b.n)
        start_matched(self.a, self.b, costs, self.matched, stop)
        return compare_keyroots(self.a, self.b, self.matched, self.forests, stop)


cdef void start_matched(
    Side a, Side b, const Costs* costs, double[::1] matched, const volatile int* stop
) noexcept nogil:
    """Fill in the renames. That settles every pair with a leaf, which needs no DP of its own."""
    cdef Py_ssize_t v, w, row, m = b.n
    cdef const double* renames
    cdef double rename = costs.rename, below
    cdef int32_t label
    for v in range(a.n):
        if stop[0]:
            return
        row, label, below = v * m, a.labels[v], a.below[v]
        if costs.by.traits:
            for w in range(m):
                rename = trait_rename(costs, label, b.labels[w])
                matched[row + w] = rename * a.scales[v] * b.scales[w]
        elif costs.table:
            renames = costs.table + costs.table_row[label]
            for w in range(m):
                matched[row + w] = renames[costs.table_column[b.labels[w]]]
        else:
            for w in range(m):
                matched[row + w] = rename * (b.labels[w] != label)
        if a.sizes[v] == 1:
            for w in range(m):
                matched[row + w] += b.below[w]
        else:
            for w in range(m):
                matched[row + w] += below if b.sizes[w] == 1 else 0


cdef double compare_keyroots(
    Side a, Side b, double[::1] matched, double[::1] forests, const volatile int* stop
) noexcept nogil:
    """Run the DP over the children of each pair of keyroots.

    Invariant: keyroots ascend, so matched[v][w] is final before any cell reads it.
    """
    cdef Py_ssize_t i, j, k, v, w, y, m = b.n
    cdef Py_ssize_t a_key, a_first, b_key, b_first, n_path, width, row, left
    cdef double remove, deleted, mapped, best = 0
    for j in range(b.n_keyroots):
        b_key = b.keyroots[j]
        b_first = b.firsts[b_key]
        width = b_key - b_first + 1
        forests[0] = 0
        n_path = 0
        for w in range(b_first, b_key):
            forests[w - b_first + 1] = forests[w - b_first] + b.costs[w]
            if b.firsts[w + 1] == b_first and w + 1 < m:
                b.path[n_path] = <int32_t>(w + 1)
                n_path += 1

        for i in range(a.n_keyroots):
            a_key = a.keyroots[i]
            a_first = a.firsts[a_key]
            row = 0
            for v in range(a_first, a_key):
                if stop[0]:
                    return 0
                row += width
                left = (a.firsts[v] - a_first) * width - b_first
                remove = a.costs[v]
                best = forests[row] = forests[row - width] + remove
                for w in range(b_first, b_key):
                    y = row + w - b_first + 1
                    deleted = forests[y - width] + remove
                    mapped = forests[left + b.firsts[w]] + matched[v * m + w]
                    best = min(min(deleted, mapped), best + b.costs[w])  # the last is inserted
                    forests[y] = best
                if a.firsts[v + 1] == a_first and v + 1 < a.n:  # this row is v + 1's children
                    for k in range(n_path):
                        w = b.path[k]
                        matched[(v + 1) * m + w] += forests[row + w - b_first]
    return best
