cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from .banded cimport Banded
from .items cimport Nodes
from .prices cimport Prices
from .rows cimport RowVectors
from .side cimport Costs, Side
from .strategy cimport Strategy


@cython.final
cdef class PairSolver:
    # Set by the owner
    cdef const volatile int* stop
    cdef int n_threads
    cdef int vector_bytes              # the CPU's widest; 0 keeps to the Cython loops
    cdef bint textbook                 # break ties as plain Zhang-Shasha does
    cdef bint hasty                    # settle for a lower bound where only the full table would do

    # For the owner
    cdef bint proven                   # the latest value is more than a lower bound
    cdef double spent                  # estimated nanoseconds, summed over all pairs

    cdef Side a, b
    cdef RowVectors vectors
    cdef Banded banded
    cdef Strategy strategy
    cdef double[::1] matched, forests  # for small pairs
    cdef vector[int32_t] scratch
    cdef bint pinned
    cdef double memory                 # bytes that a table may take
    cdef double a_forests, cells
    cdef double lower                  # the best bound that `try_bands` found

    cdef void pin(self, bint on) noexcept nogil
    cdef double measure(self, Nodes a, Nodes b, Prices prices, double cutoff) except -1 nogil
    cdef int load(self, Nodes a, Nodes b, const Costs* costs) except -1 nogil
    cdef double distance(self, Nodes a, Nodes b, const Costs* costs, double cutoff) except -1 nogil
    cdef double try_bands(self, const Costs* costs, double cutoff) except -2 nogil
    cdef double widest_band(self, const Costs* costs, double enough, bint cut_off) except -1 nogil
    cdef double map_nodes(
        self, Nodes a, Nodes b, const Costs* costs,
        int32_t[::1] partners, double[::1] a_costs, double[::1] b_costs,
    ) except -1 nogil
