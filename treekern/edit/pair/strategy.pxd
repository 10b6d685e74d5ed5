cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from ..model cimport CostModel
from .paths cimport Arena, Axis
from .side cimport Side


@cython.final
cdef class Paths:
    cdef Axis axis
    cdef vector[int32_t] straight, flips, unflips, left_levels, right_levels, heavy
    cdef vector[uint8_t] left_keyroots, right_keyroots
    cdef vector[double] left_forests, right_forests  # per node: DP forests below it

    cdef int load(self, Side side) except -1 nogil


@cython.final
cdef class Strategy:
    cdef Paths a, b
    cdef Arena table, scratch
    cdef void* matched     # [v * a.axis.stride + w * b.axis.stride]
    cdef int cell_bytes
    cdef int n_threads
    cdef const volatile int* stop

    cdef double distance(
        self, Side a, Side b, const CostModel* costs, int n_threads, const volatile int* stop
    ) except -1 nogil
    cdef double matched_at(self, int32_t v, int32_t w) noexcept nogil


cdef inline int cell_bytes_for(Side a, Side b, const CostModel* costs) noexcept nogil:
    cdef double most = a.below[a.n] + b.below[b.n] + costs.most_rename
    return 8 if not costs.integral or most > 5e8 else 4 if most > 16000 else 2
