cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from .banded cimport Banded
from .side cimport Costs, Nodes, Side
from .strategy cimport Strategy


@cython.final
cdef class PairSolver:
    cdef Side a, b
    cdef Banded banded
    cdef Strategy strategy
    cdef double[::1] matched, forests  # for small pairs
    cdef vector[int32_t] reach
    cdef int n_threads
    cdef bint textbook                 # break ties as plain Zhang-Shasha does
    cdef double memory                 # bytes that a table may take
    cdef double a_forests, cells

    cdef int load(self, Nodes a, Nodes b, const Costs* costs) except -1 nogil
    cdef double distance(
        self, Nodes a, Nodes b, const Costs* costs, double cutoff, const volatile int* stop
    ) except -1 nogil
    cdef double try_bands(
        self, const Costs* costs, double cutoff, const volatile int* stop
    ) except -2 nogil
    cdef double map_nodes(
        self, Nodes a, Nodes b, const Costs* costs, const volatile int* stop,
        int32_t[::1] partners, double[::1] a_costs, double[::1] b_costs,
    ) except -1 nogil
