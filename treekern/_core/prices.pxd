cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t

from .items cimport Nodes
from .side cimport Costs


@cython.final
cdef class Prices:
    cdef Costs costs
    cdef const double[::1] remove, insert  # per label
    cdef const double[::1] table
    cdef const int64_t[::1] table_row, table_column
    cdef const int32_t[::1] traits, marks
    cdef double[::1] marked    # per mark: its summed costs in the marked row, or -1
    cdef int64_t[::1] counted  # per mark: the latest pair in which the row's share was counted
    cdef int64_t pairs
    cdef double unit           # the costs were multiplied by this to make them whole
    cdef bint normalize

    cdef int use_table(self, table) except -1
    cdef int use_traits(self, by) except -1
    cdef void mark_row(self, Nodes row, bint on) noexcept nogil
    cdef double discounts(self, Nodes column) noexcept nogil
    cdef double total(self, Nodes a, Nodes b) noexcept nogil


cdef inline double scaled(Prices prices, double distance, double total) noexcept nogil:
    """The measure's value, from the DP's and from ``Prices.total``."""
    if not prices.normalize:
        return distance if prices.unit == 1 else distance / prices.unit
    if not total <= DBL_MAX:
        return INFINITY  # the sink reports it
    return min(1.0, distance / total) if total else 0
