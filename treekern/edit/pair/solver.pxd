cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..model cimport CostModel
from .banded cimport Banded
from ...engine.scorer cimport PairScorer
from ...tree.items cimport Nodes
from .pattern cimport PatternMatch
from .rows cimport RowVectors
from .side cimport Side
from .strategy cimport Strategy


@cython.final
cdef class PairSolver(PairScorer):
    # Set by the owner
    cdef CostModel costs
    cdef object table_for              # makes a rename table for each pair, if there is no other
    cdef bint per_pair
    cdef int vector_bytes              # the CPU's widest; 0 keeps to the Cython loops
    cdef bint unlike                   # the pair is known to be too far apart for a band
    cdef bint textbook                 # break ties as plain Zhang-Shasha does
    cdef bint bound_only               # settle for a lower bound where only the full table would do

    # For the owner
    cdef bint proven                   # the latest value is more than a lower bound
    cdef double spent                  # estimated nanoseconds, summed over all pairs

    cdef object table                  # the latest that `table_for` made
    cdef Side a, b
    cdef RowVectors vectors
    cdef Banded banded
    cdef Strategy strategy
    cdef PatternMatch pattern
    cdef double[::1] matched, forests  # for small pairs
    cdef vector[int32_t] scratch
    cdef bint same_first
    cdef double memory                 # bytes that a table may take
    cdef double a_forests, cells
    cdef double lower                  # the best bound that `try_bands` found

    cdef void reuse_first_tree(self, bint on) noexcept nogil
    cdef int ask_for_table(self, Nodes a, Nodes b) except -1 nogil
    cdef int load(self, Nodes a, Nodes b) except -1 nogil
    cdef double distance(self, Nodes a, Nodes b, double cutoff) except -1 nogil
    cdef double try_bands(self, double cutoff) except -2 nogil
    cdef double widest_band(self, double enough, bint cut_off) except -1 nogil
    cdef double map_nodes(
        self, Nodes a, Nodes b, int32_t* partners, double* a_costs, double* b_costs
    ) except -1 nogil
    cdef double find_mapping(self) except -1 nogil
