cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t
from libcpp.vector cimport vector

ctypedef fused cell:
    int16_t
    double


@cython.final
cdef class Assignment:
    # Matching child i with child j gains table[rows[i] + columns[j]], which is never negative.
    cdef vector[int64_t] rows, columns
    cdef vector[int32_t] partners         # per row: its column, or -1
    cdef const volatile int* stop
    cdef vector[int32_t] owners           # per column: its row, or -1
    cdef vector[int32_t] reached_from, unseen
    cdef vector[double] prices, slacks    # per column
    cdef vector[double] sums              # of an alignment


cdef double assign(Assignment work, const cell* table) except -1 nogil
cdef double align(Assignment work, const cell* table, bint traced) except -1 nogil
