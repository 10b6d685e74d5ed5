"""The unordered distance of one pair, or of each of some items to each of some others."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ...engine.scorer cimport PairScorer, Scoring, ScratchCache
from ...tree.items cimport Nodes, identical
from ..costs cimport Costs
from ..model cimport label_rename_cost, scaled
from ..shapes cimport total_cost
from ..tables cimport Table
from .bounds cimport Census, least_cost, take_census
from .gains cimport Gains, cost_of, gain_at
from .trace cimport trace

import numpy as np

from ..._util.checks import BOUND_SLACK

# Subtracting a float gain from the total loses digits. A distance below this share of the total is
# summed from its edits instead.
cdef double PRECISE_SHARE = 1e-2
cdef size_t MOST_KEPT_BYTES = 1 << 23, MOST_KEPT_NODES = 30_000  # in a spare solver
cdef ScratchCache solvers = ScratchCache(UnorderedSolver)


@cython.final
cdef class UnorderedScoring(Scoring):
    def __init__(self, Costs costs not None, bytes ordered):
        self.costs, self.ordered = costs, ordered

    @property
    def cell_time(self):
        return self.costs.cell_time

    def require_symmetric(self):
        self.costs.require_symmetric()

    cdef PairScorer borrow(self):
        cdef UnorderedSolver solver = <UnorderedSolver>solvers.borrow()
        solver.reset()
        solver.costs, solver.least_indel = self.costs.model, self.costs.least_indel
        solver.most_indels = self.costs.most_remove + self.costs.most_insert
        solver.table_for, solver.own_tables = self.costs.table_for, self.costs.table_for is not None
        solver.ordered = NULL
        if self.ordered is not None:
            solver.ordered = self.ordered
        return solver

    cdef void give_back(self, PairScorer scorer) noexcept:
        (<UnorderedSolver>scorer).table_for = (<UnorderedSolver>scorer).table = None
        if not scorer.too_large_to_keep:
            solvers.give_back(scorer)


@cython.final
cdef class UnorderedSolver(PairScorer):
    def __init__(self):
        self.gains, self.slack = Gains(), BOUND_SLACK

    def is_stopped(self):
        return self.stop[0] != 0

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        if self.stop[0] or (not (self.costs.table or self.own_tables) and identical(a, b)):
            return 0
        cdef Census first, second
        first.total, second.total = self.total(a, False), self.total(b, True)
        if cutoff != INFINITY:
            take_census(a, first.total, &first)
            take_census(b, second.total, &second)
            if out_of_reach(
                self, least_cost(&first, &second, self.least_indel, self.costs.least_rename),
                &first, &second, cutoff,
            ):
                return DBL_MAX
        self.compare_pair(a, b, False)
        cdef double value = self.value(0, 0, first.total + second.total)
        return self.traced_value(a, b) if value == IMPRECISE else value

    cdef int ask_for_table(self, bint symmetric) except -1:
        self.table = self.table_for(
            labels_in(self.a), labels_in(self.b), symmetric, self.is_stopped
        )
        (<Table?>self.table).lend(&self.costs)
        return 0

    cdef int compare(self, bint symmetric, bint traced) except -1 nogil:
        """Find the gains of ``a`` against ``b``. If ``symmetric``, they stand for the reverse."""
        if self.own_tables:
            with gil:
                self.ask_for_table(symmetric)
        self.gains.work.stop = self.stop
        self.gains.compute(self.a, self.b, &self.costs, self.most_indels, self.ordered, traced)
        self.too_large_to_keep |= self.gains.capacity > MOST_KEPT_BYTES or (
            self.gains.a.n_nodes + self.gains.b.n_nodes > MOST_KEPT_NODES
        )
        return 0

    cdef int compare_pair(self, Nodes a, Nodes b, bint traced) except -1 nogil:
        self.a.assign(1, a)
        self.b.assign(1, b)
        return self.compare(False, traced)

    cdef double value(self, size_t row, size_t column, double total) noexcept nogil:
        """Of two of the items compared, or IMPRECISE if it takes ``traced_value`` to tell."""
        if self.stop[0]:
            return 0
        if not total <= DBL_MAX:
            return INFINITY  # which is reported as an overflow
        cdef double distance = total - gain_at(
            self.gains, self.gains.a.roots[row], self.gains.b.roots[column], False
        )
        if self.costs.integral or distance >= PRECISE_SHARE * total:
            return scaled(&self.costs, distance, total)
        return IMPRECISE

    cdef double traced_value(self, Nodes a, Nodes b) except -1 nogil:
        self.map_nodes(a, b)
        cdef double distance = 0
        cdef int32_t node
        for node in range(a.n):
            distance += self.cost_in_a(node)
        for node in range(b.n):
            if not self.mapped[node]:
                distance += cost_of(&self.costs, self.costs.insert, b.labels[node])
        return scaled(&self.costs, distance, self.total(a, False) + self.total(b, True))

    cdef int map_nodes(self, Nodes a, Nodes b) except -1 nogil:
        """Fill ``partners`` and ``mapped``."""
        cdef int32_t node
        self.compare_pair(a, b, True)
        self.partners.resize(a.n)
        trace(self.gains, a, b, &self.costs, self.partners.data())
        self.mapped.assign(b.n, False)
        for node in range(a.n):
            if self.partners[node] >= 0:
                self.mapped[self.partners[node]] = True
        return 0

    cdef double cost_in_a(self, int32_t node) noexcept nogil:
        """Of renaming or deleting it, in the latest mapping."""
        cdef int32_t label = self.a[0].labels[node], partner = self.partners[node]
        if partner < 0:
            return cost_of(&self.costs, self.costs.remove, label)
        return label_rename_cost(&self.costs, label, self.b[0].labels[partner])

    cdef double total(self, Nodes item, bint inserted) noexcept nogil:
        cdef const double* costs = self.costs.insert if inserted else self.costs.remove
        return item.n * costs[0] if self.costs.uniform else total_cost(costs, item)


cdef object labels_in(const vector[Nodes]& items):
    cdef size_t k
    cdef int32_t node
    cdef set labels = set()
    for k in range(items.size()):
        for node in range(items[k].n):
            labels.add(items[k].labels[node])
    return np.fromiter(labels, np.int32, len(labels))
