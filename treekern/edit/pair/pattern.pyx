"""The best match of a pattern inside one tree (Zhang and Shasha's matching with removals)."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from ..model cimport CostModel
from .forest_dp cimport fill_forests, match_subtrees
from .paths cimport Arena
from .side cimport Side, start_matched

ctypedef pair[int32_t, int32_t] NodePair


@cython.final
cdef class PatternMatch:
    def __init__(self, Side a not None, Side b not None):
        self.a, self.b, self.memory = a, b, Arena("matching this pattern", "use a smaller one")

    cdef double distance(self, const CostModel* costs, const volatile int* stop) except -1 nogil:
        cdef int32_t v, w, n = self.a.n, m = self.b.n
        cdef size_t size = (<size_t>n + 1) * (m + 1)
        self.matched = <double*>self.memory.reserve(16.0 * size)
        self.forests = self.matched + size
        cdef double* row = self.matched
        for w in range(m):
            self.b.below[w] = 0  # what hangs below a matched leaf is dropped
        for v in range(n):
            start_matched(self.b, self.a, True, costs, v, 0, m, &self.b.below[0], row)
            for w in range(m if self.a.labels[v] == costs.wildcard else 0):
                row[w] = self.a.below[v] if self.b.sizes[w] == 1 else 0
            row += m
        for w in range(m):  # for the parent of the pattern's roots, w is inserted
            row[w] = self.b.costs[w] + (self.a.below[n] if self.b.sizes[w] == 1 else 0)
        match_subtrees(self.a, self.b, True, self.matched, self.forests, stop)

        # The pattern's nodes outside a subtree come before its first node, or after its root.
        cdef double* before = self.forests
        cdef double best = INFINITY if m else self.a.below[n], after = 0, outside
        before[0], self.root = 0, -1
        for v in range(n):
            before[v + 1] = before[v] + self.a.costs[v]
        for v in range(n, -1, -1):
            outside, after = before[self.a.firsts[v]] + after, after + self.a.costs[v]
            row = self.matched + <size_t>v * m
            for w in range(m):
                # Of equal matches, one that maps the root comes before one that inserts it.
                if outside + row[w] < best or (outside + row[w] == best and self.top == n > v):
                    best, self.top, self.root = outside + row[w], v, w
        return best

    cdef int trace(self, int32_t* partners, int32_t* kept) except -1 nogil:
        """After ``distance``: each pattern node's partner or -1, and the nodes not dropped."""
        cdef int32_t v, w, a_first, b_first
        cdef Py_ssize_t width, here, left
        cdef const double* d = self.forests
        cdef vector[NodePair] pending
        for v in range(self.a.n):
            partners[v] = -1
        for w in range(self.b.n):
            kept[w] = False
        if self.root >= 0:
            pending.push_back(NodePair(self.top, self.root))
        while not pending.empty():
            v, w = pending.back().first, pending.back().second
            pending.pop_back()
            partners[v], kept[w] = w, True
            fill_forests(self.a, self.b, v, w, 0, True, self.matched, self.forests)
            a_first, b_first = self.a.firsts[v], self.b.firsts[w]
            v, w, width = v - 1, w - 1, w - b_first + 1
            while v >= a_first and w >= b_first:
                here = (v - a_first + 1) * width + w - b_first + 1
                left = here - self.a.sizes[v] * width - self.b.sizes[w]
                if d[here] == d[left] + self.matched[<size_t>v * self.b.n + w]:
                    pending.push_back(NodePair(v, w))
                    v, w = v - self.a.sizes[v], w - self.b.sizes[w]
                elif d[here] == d[here - self.b.sizes[w]]:
                    w -= self.b.sizes[w]
                elif d[here] == d[here - width] + self.a.costs[v]:
                    v -= 1
                else:
                    kept[w], w = True, w - 1
        return 0
