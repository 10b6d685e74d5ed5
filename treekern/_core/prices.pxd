cimport cython
from libc.stdint cimport int32_t, int64_t

from .side cimport Costs, Nodes


@cython.final
cdef class Prices:
    cdef Costs costs
    cdef const double[::1] remove, insert          # per label
    cdef const double[::1] remove_all, insert_all  # per item
    cdef const double[::1] table
    cdef const int64_t[::1] table_row, table_column
    cdef const int32_t[::1] traits, marks
    cdef double[::1] marked    # per mark: its summed costs in the marked row, or -1
    cdef int64_t[::1] counted  # per mark: the latest pair in which the row's share was counted
    cdef int64_t pairs
    cdef double unit           # the costs were multiplied by this to make them whole

    cdef int use_table(self, table) except -1
    cdef int use_traits(self, by) except -1
    cdef void mark_row(self, Nodes row, bint on) noexcept nogil
    cdef double discounts(self, Nodes column) noexcept nogil
