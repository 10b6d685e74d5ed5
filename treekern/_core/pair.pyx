"""The edit distance of one pair: chooses the algorithm from the pair's size, shape and likeness."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, ceil, fabs, floor
from libc.stdint cimport int32_t, int64_t

from .banded cimport Banded
from .bounds cimport string_distance
from .flat cimport count_subforests
from .forest_dp cimport small_forest_distance
from .side cimport Costs, Nodes, Side, rename_cost
from .strategy cimport Strategy, cell_bytes_for

import numpy as np

from .memory import memory_limit

cdef int MOST_SMALL = 4000
cdef double SMALL = MOST_SMALL  # cells up to which the plain DP is the quickest
cdef double UNTRIED = -1
cdef double SLACK = 1 + 1e-12
# Estimated cells of a band, as a share of the full DP's, that are worth risking. A cell of a band
# is slower, but most are pruned.
cdef double GAMBLE = 0.05
cdef double LAST_RESORT = 1e10  # the same, where the full table would not fit


def tune(double small, double gamble):
    """Set the two thresholds and return the old ones, so that tests reach every algorithm."""
    global SMALL, GAMBLE
    before = SMALL, GAMBLE
    SMALL, GAMBLE = min(small, MOST_SMALL), gamble
    return before


@cython.final
cdef class PairSolver:
    """Keeps its memory from pair to pair. One thread uses it at a time."""

    def __init__(self):
        self.a, self.b = Side(), Side()
        self.banded, self.strategy = Banded(self.a, self.b), Strategy()
        self.matched, self.forests = np.empty((2, 2 * MOST_SMALL + 2))
        self.n_threads = 1

    cdef int load(self, Nodes a, Nodes b, const Costs* costs) except -1 nogil:
        cdef double a_left, a_mirrored, b_left, b_mirrored
        a_left, a_mirrored = count_subforests(a.sizes, a.n)
        b_left, b_mirrored = count_subforests(b.sizes, b.n)
        cdef bint mirrored = a_mirrored * b_mirrored < a_left * b_left and not self.textbook
        self.a_forests = a_mirrored if mirrored else a_left
        self.cells = self.a_forests * (b_mirrored if mirrored else b_left)
        self.a.load(a, mirrored, costs.remove, &costs.by, b)
        self.b.load(b, mirrored, costs.insert, &costs.by, a)
        return 0

    cdef double distance(
        self, Nodes a, Nodes b, const Costs* costs, double cutoff, const volatile int* stop
    ) except -1 nogil:
        """The distance; or, if that is above the cutoff, any value that is."""
        self.load(a, b, costs)
        if a.n == 0 or b.n == 0:
            return self.a.below[a.n] + self.b.below[b.n]
        if self.cells <= SMALL:
            return small_forest_distance(self.a, self.b, costs, self.matched, self.forests)
        cdef double found = self.try_bands(costs, cutoff, stop)
        if found != UNTRIED:
            return found
        return self.strategy.distance(self.a, self.b, costs, self.n_threads, stop)

    cdef double try_bands(
        self, const Costs* costs, double cutoff, const volatile int* stop
    ) except -2 nogil:
        """Widen a band until its result is proven, or until the full DP looks quicker."""
        cdef double n = self.a.n, m = self.b.n, cheapest = INFINITY
        cdef int64_t node
        for node in range(self.a.n):
            cheapest = min(cheapest, self.a.costs[node])
        for node in range(self.b.n):
            cheapest = min(cheapest, self.b.costs[node])
        if cheapest == 0 or not self.a.below[self.a.n] + self.b.below[self.b.n] < INFINITY:
            return UNTRIED
        cdef double enough = min(n + m, floor(cutoff * SLACK / cheapest))
        if fabs(n - m) > enough:
            return DBL_MAX

        cdef double budget = min(self.cells, max(n, m) * min(n, m) * min(n, m))
        budget *= GAMBLE if cutoff == INFINITY else 0.5
        if n * m > 1e7:
            with gil:
                self.memory = memory_limit()
            if n * m * cell_bytes_for(self.a, self.b, costs) > self.memory:
                budget = LAST_RESORT if cutoff == INFINITY else INFINITY
        cdef double widest = 0, k = 1
        while k <= 2 * enough + 1 and min(self.a_forests, n * k) * k * k <= budget:
            if n * m > 1e7 and 64 * n * k > self.memory:
                break
            widest, k = k, ceil(1.2 * k)

        cdef double any_edit = min(cheapest, costs.least_rename), lower = fabs(n - m) * cheapest
        if any_edit > 0 and fabs(n - m) <= widest:
            lower = max(lower, any_edit * string_distance(
                &self.a.labels[0], self.a.n, &self.b.labels[0], self.b.n,
                <int32_t>min(widest + 1, 4000), self.reach,
            ))
        if lower > cutoff * SLACK:
            return DBL_MAX
        k = min(enough, max(fabs(n - m), ceil(lower / cheapest) - 1))
        if k <= widest:
            self.banded.start(costs, stop)
        cdef double found
        while k <= widest:
            found = self.banded.distance(<int64_t>k)
            if stop[0]:
                return 0
            # A mapping outside the band has over k deletions and insertions, so it costs more.
            if k >= enough or found <= (k + 1) * cheapest:
                return min(found, DBL_MAX)
            k = min(2 * k + 1, enough, max(k + 1, ceil(found / cheapest) - 1))
        return UNTRIED

    cdef double map_nodes(
        self, Nodes a, Nodes b, const Costs* costs, const volatile int* stop,
        int32_t[::1] partners, double[::1] a_costs, double[::1] b_costs,
    ) except -1 nogil:
        """The distance, and an optimal mapping.

        Each node of a gets its partner or -1, and the cost of renaming or deleting it. Each node
        of b gets the cost of inserting it.
        """
        cdef int32_t v, w, node
        self.load(a, b, costs)
        cdef double found = self.a.below[a.n] + self.b.below[b.n]
        for v in range(a.n):
            self.a.scratch[v] = -1
        if a.n and b.n:
            found = self.try_bands(costs, INFINITY, stop)
            if found == UNTRIED:
                found = self.strategy.distance(self.a, self.b, costs, self.n_threads, stop)
                self.banded.start(costs, stop)
                self.banded.k, self.banded.stride, self.banded.shift = a.n + b.n, b.n + 1, 0
                self.banded.matched = <double*>self.banded.matched_memory.reserve(
                    8.0 * (a.n + 1) * (b.n + 1)
                )
                for v in range(a.n + 1):
                    for w in range(0 if stop[0] else b.n + 1):
                        self.banded.matched[v * self.banded.stride + w] = (
                            self.strategy.matched_at(v, w)
                        )
            if stop[0] or found == INFINITY:
                return found
            self.banded.trace(&self.a.scratch[0], self.textbook)

        for node in range(b.n):
            w = self.b.flips[node] if self.b.mirrored else node
            self.b.scratch[w], b_costs[node] = node, self.b.costs[w]
        for node in range(a.n):
            v = self.a.flips[node] if self.a.mirrored else node
            w = self.a.scratch[v]
            partners[node] = self.b.scratch[w] if w >= 0 else -1
            a_costs[node] = rename_cost(self.a, self.b, costs, v, w) if w >= 0 else self.a.costs[v]
        return found
