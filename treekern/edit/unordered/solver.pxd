cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from ...engine.scorer cimport PairScorer, Scoring
from ...tree.items cimport Nodes
from ..costs cimport Costs
from ..model cimport CostModel
from .bounds cimport Census
from .gains cimport Gains


@cython.final
cdef class UnorderedScoring(Scoring):
    cdef readonly Costs costs
    cdef bytes ordered  # by label, or None


@cython.final
cdef class UnorderedSolver(PairScorer):
    cdef CostModel costs
    cdef double least_indel, most_indels, slack
    cdef const uint8_t* ordered
    cdef object table_for, table  # for rename costs that no one table holds
    cdef bint own_tables
    cdef Gains gains
    cdef vector[Nodes] a, b       # the items of the latest `compare`
    cdef vector[int32_t] partners
    cdef vector[uint8_t] mapped   # per node of b

    cdef int ask_for_table(self, bint symmetric) except -1
    cdef int compare(self, bint symmetric, bint traced) except -1 nogil
    cdef int compare_pair(self, Nodes a, Nodes b, bint traced) except -1 nogil
    cdef double value(self, size_t row, size_t column, double total) noexcept nogil
    cdef double traced_value(self, Nodes a, Nodes b) except -1 nogil
    cdef int map_nodes(self, Nodes a, Nodes b) except -1 nogil
    cdef double cost_in_a(self, int32_t node) noexcept nogil
    cdef double total(self, Nodes item, bint inserted) noexcept nogil


cdef enum:
    IMPRECISE = -2  # from `value`


cdef inline bint out_of_reach(
    UnorderedSolver solver, double least, const Census* a, const Census* b, double cutoff
) noexcept nogil:
    """Whether a pair that costs at least so much is above the cutoff."""
    return least > cutoff * solver.slack * (
        a.total + b.total if solver.costs.normalize else solver.costs.unit
    )
