"""The edit distance of one pair: chooses the algorithm from the pair's size, shape and likeness."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN, ceil, fabs, floor, sqrt
from libc.stdint cimport int32_t, int64_t

from ..model cimport CostModel, scaled, total_of
from .banded cimport Banded
from .bounds cimport MOST_STRING_EDITS, string_distance, unshared_labels, without_cheap_labels
from .forest_dp cimport small_forest_distance
from ...tree.items cimport Nodes, identical
from ..tables cimport Table
from .pattern cimport PatternMatch
from .rows cimport RowVectors
from ..shapes cimport count_subforests
from .side cimport Side, rename_cost
from .strategy cimport Strategy, cell_bytes_for
from .trim cimport trim

import numpy as np

from ..._util.memory import memory_limit

cdef int MOST_SMALL = 4000
cdef double SMALL = MOST_SMALL  # cells up to which the plain DP is the quickest
cdef double UNTRIED = -1
cdef double SLACK = 1 + 1e-12
# Estimated cells of a band, as a share of the full DP's, that are worth risking. A cell of a band
# is slower, but most are pruned.
cdef double BAND_SHARE = 0.05
cdef double LAST_RESORT = 1e10  # the same, where the full table would not fit
cdef double BOUNDS_TIME = 100   # nanoseconds a node: a quicker DP is not worth trying to avoid
cdef bint ROW_VECTORS = True
cdef double MOST_KEPT = 1e6     # pairs of nodes whose tables a spare solver may hold on to


def tune(double small, double band_share, bint row_vectors):
    """Set the thresholds and return the old ones, so that tests reach every algorithm."""
    global SMALL, BAND_SHARE, ROW_VECTORS
    before = SMALL, BAND_SHARE, ROW_VECTORS
    SMALL, BAND_SHARE, ROW_VECTORS = min(small, MOST_SMALL), band_share, row_vectors
    return before


@cython.final
cdef class PairSolver(PairScorer):
    """Keeps its memory from pair to pair. One thread uses it at a time."""

    def __init__(self):
        self.a, self.b = Side(), Side()
        self.banded, self.strategy = Banded(self.a, self.b), Strategy()
        self.matched, self.forests = np.empty((2, 2 * MOST_SMALL + 2))
        self.vectors, self.pattern = RowVectors(), PatternMatch(self.a, self.b)

    cdef void reset(self) noexcept nogil:
        PairScorer.reset(self)
        self.textbook = self.unlike = self.bound_only = self.per_pair = False
        self.reuse_first_tree(False)

    def is_stopped(self):
        return self.stop[0] != 0

    cdef void reuse_first_tree(self, bint on) noexcept nogil:
        """Promise that the pairs to come all have one first tree, or take that promise back."""
        self.same_first, self.vectors.a.loaded = on, False

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        self.proven = True
        self.ask_for_table(a, b)
        if self.costs.pattern and not self.stop[0]:
            self.load(a, b)
            return scaled(&self.costs, self.pattern.distance(&self.costs, self.stop), 0)
        if self.stop[0] or (not self.costs.table and identical(a, b)):
            return 0
        cdef double total = 0
        if self.costs.normalize and self.costs.by.marks:
            self.load(a, b)
            total = self.a.below[a.n] + self.b.below[b.n]
        elif self.costs.normalize:
            total = total_of(&self.costs, a, b)
        if cutoff != INFINITY:
            cutoff *= total if self.costs.normalize else self.costs.unit
        return scaled(&self.costs, self.distance(a, b, cutoff), total)

    cdef int ask_for_table(self, Nodes a, Nodes b) except -1 nogil:
        if self.per_pair:
            with gil:
                self.table = self.table_for(labels_in(a), labels_in(b), False, self.is_stopped)
                (<Table?>self.table).lend(&self.costs)
        return 0

    cdef int load(self, Nodes a, Nodes b) except -1 nogil:
        cdef const CostModel* costs = &self.costs
        self.too_large_to_keep |= <double>a.n * b.n > MOST_KEPT or a.n + b.n > MOST_KEPT / 100
        cdef double a_left, a_mirrored, b_left, b_mirrored
        self.scratch.resize(max(self.scratch.size(), <size_t>max(a.n, b.n) + 1))
        a_left, a_mirrored = count_subforests(a, self.scratch.data())
        b_left, b_mirrored = count_subforests(b, self.scratch.data())
        cdef bint mirrored = a_mirrored * b_mirrored < a_left * b_left and not self.textbook
        self.a_forests = a_mirrored if mirrored else a_left
        self.cells = self.a_forests * (b_mirrored if mirrored else b_left)
        self.a.load(a, mirrored, costs.remove, costs, b)
        self.b.load(b, mirrored, costs.insert, costs, a)
        return 0

    cdef double distance(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        """The distance; or, if that is above the cutoff, any value that is."""
        cdef const CostModel* costs = &self.costs
        cdef double time = INFINITY, found
        if costs.uniform and not self.same_first:  # a tree that is reused stays whole
            trim(&a, &b)
        if costs.integral and self.vector_bytes and a.n and b.n and ROW_VECTORS:
            time = self.vectors.plan(a, b, costs, self.vector_bytes, self.same_first)
        if time > BOUNDS_TIME * (a.n + b.n):
            self.load(a, b)
            self.spent += 20 * (a.n + b.n)
            if a.n == 0 or b.n == 0:
                return self.a.below[a.n] + self.b.below[b.n]
            if self.cells <= SMALL:
                self.spent += 1.5 * self.cells
                return small_forest_distance(
                    self.a, self.b, costs, &self.matched[0], &self.forests[0]
                )
            self.cells = min(self.cells, 2 * time)
            found = self.try_bands(cutoff)
            if found != UNTRIED:
                return found
            if self.bound_only:
                self.proven = False
                return self.lower
        if time < INFINITY:
            self.spent += time
            return self.vectors.distance(costs)
        self.spent += self.cells
        return self.strategy.distance(self.a, self.b, costs, self.n_threads, self.stop)

    cdef double try_bands(self, double cutoff) except -2 nogil:
        """Widen a band until its result is proven, or until the full DP looks quicker."""
        cdef double n = self.a.n, m = self.b.n, cheapest = INFINITY, cheap
        cdef int64_t node
        self.lower = 0
        for node in range(self.a.n):
            cheapest = min(cheapest, self.a.costs[node])
        for node in range(self.b.n):
            cheapest = min(cheapest, self.b.costs[node])
        if not self.a.below[self.a.n] + self.b.below[self.b.n] < INFINITY:
            return UNTRIED
        cdef double enough = min(n + m, floor(cutoff * SLACK / cheapest)) if cheapest else n + m
        if fabs(n - m) > enough:
            return DBL_MAX
        cdef bint cut_off = cutoff != INFINITY and not self.bound_only
        # These two bounds take a while, which only a wide band or none makes worth it.
        if n * m > 1e6 and (cut_off or self.bound_only) and enough > 20 and self.costs.least_rename:
            self.lower = unshared_labels(self.a, self.b, self.costs.least_rename)
            cheap = self.a.below[self.a.n] / n / 10
            if self.lower <= cutoff and cheapest <= cheap and not self.costs.uniform:
                self.lower = max(self.lower, without_cheap_labels(
                    self.a, self.b, &self.costs, cheap, self.scratch
                ))
        if self.lower > cutoff * SLACK:
            return DBL_MAX
        if cheapest == 0:
            return UNTRIED
        cdef double widest = self.widest_band(enough, cut_off)

        cdef double any_edit = min(cheapest, self.costs.least_rename), most = widest + 1
        if self.bound_only:  # the bound may be all that this pair is ever asked for
            most = max(most, min(sqrt(self.cells) / 8, cutoff / any_edit + 1))
        self.lower = max(self.lower, fabs(n - m) * cheapest)
        if any_edit > 0 and fabs(n - m) < most:
            self.lower = max(self.lower, any_edit * string_distance(
                &self.a.labels[0], self.a.n, &self.b.labels[0], self.b.n,
                <int32_t>min(most, <double>MOST_STRING_EDITS), self.scratch,
            ))
        if self.lower > cutoff * SLACK:
            return DBL_MAX

        cdef double found, k = min(enough, max(fabs(n - m), ceil(self.lower / cheapest) - 1))
        if k <= widest:
            self.banded.start(&self.costs, self.stop)
        while k <= widest:
            found = self.banded.distance(<int64_t>k)
            self.spent += n * (k + 1) * (k + 10)
            if self.stop[0]:
                return 0
            # A mapping outside the band has over k deletions and insertions, so it costs more.
            # The textbook may prefer one that costs the same.
            if k >= enough or found * (1 + 1e-9 * self.textbook) <= (k + 1) * cheapest:
                return min(found, DBL_MAX)
            self.lower = max(self.lower, (k + 1) * cheapest)
            k = min(2 * k + 1, enough, max(k + 1, ceil(found / cheapest) - 1))
        return UNTRIED

    cdef double widest_band(self, double enough, bint cut_off) except -1 nogil:
        """The widest that is worth trying. A band of ``enough`` settles the pair for certain."""
        cdef double n = self.a.n, m = self.b.n, widest = 0, k = 1
        cdef double budget = min(self.cells, max(n, m) * min(n, m) * min(n, m))
        budget *= 0.5 if cut_off else BAND_SHARE
        if n * m > 1e7:
            with gil:
                self.memory = memory_limit()
            if n * m * cell_bytes_for(self.a, self.b, &self.costs) > self.memory:
                budget = INFINITY if cut_off and 64 * n * enough <= self.memory else LAST_RESORT
        while k <= 2 * enough + 1 and min(self.a_forests, n * k) * k * k <= budget:
            if n * m > 1e7 and 64 * n * k > self.memory:
                break
            widest, k = k, ceil(1.2 * k)
        return widest

    cdef double map_nodes(
        self, Nodes a, Nodes b, int32_t* partners, double* a_costs, double* b_costs
    ) except -1 nogil:
        """The distance, and an optimal mapping.

        Each node of a gets its partner or -1, and the cost of renaming or deleting it. Each node
        of b gets the cost of inserting it, or NaN if it lies outside a pattern's match.
        """
        cdef int32_t v, w, node
        cdef const CostModel* costs = &self.costs
        self.ask_for_table(a, b)
        self.load(a, b)
        cdef double found = self.find_mapping()
        if self.stop[0] or found == INFINITY:
            return found

        for node in range(b.n):
            w = self.b.flips[node] if self.b.mirrored else node
            b_costs[node] = NAN if costs.pattern and not self.b.scratch[w] else self.b.costs[w]
            self.b.scratch[w] = node
        for node in range(a.n):
            v = self.a.flips[node] if self.a.mirrored else node
            w = self.a.scratch[v]
            partners[node] = self.b.scratch[w] if w >= 0 else -1
            a_costs[node] = rename_cost(self.a, self.b, costs, v, w) if w >= 0 else self.a.costs[v]
        return found

    cdef double find_mapping(self) except -1 nogil:
        """The distance of the loaded pair. ``a.scratch`` gets each node's partner."""
        cdef int32_t v, w, n = self.a.n, m = self.b.n
        cdef const CostModel* costs = &self.costs
        cdef double found = self.a.below[n] + self.b.below[m]
        cdef double* matched
        cdef bint small = self.cells <= SMALL
        if costs.pattern and not self.stop[0]:
            found = self.pattern.distance(costs, self.stop)
            if not self.stop[0]:
                self.pattern.trace(&self.a.scratch[0], &self.b.scratch[0])
            return found
        if n and m and not self.stop[0]:
            found = UNTRIED if small or self.unlike else self.try_bands(INFINITY)
        if found == UNTRIED:
            if small:
                found = small_forest_distance(
                    self.a, self.b, costs, &self.matched[0], &self.forests[0]
                )
            else:
                found = self.strategy.distance(self.a, self.b, costs, self.n_threads, self.stop)
            self.banded.start(costs, self.stop)
            matched = self.banded.full_table()
            for v in range(n):
                for w in range(0 if self.stop[0] else m):
                    matched[w] = (self.matched[v * m + w] if small
                                  else self.strategy.matched_at(v, w))
                matched += m
        for v in range(n):
            self.a.scratch[v] = -1
        if n and m and not self.stop[0] and found != INFINITY:
            self.banded.trace(&self.a.scratch[0], self.textbook)
        return found


cdef object labels_in(Nodes tree):
    return np.unique(np.array([tree.labels[node] for node in range(tree.n)], np.int32))
