cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from ..model cimport CostModel
from .paths cimport Arena
from .side cimport Side


cdef struct Pair:
    int32_t v, w


@cython.final
cdef class Banded:
    cdef Side a, b
    cdef const CostModel* costs
    cdef const volatile int* stop
    cdef Arena matched_memory, forest_memory
    cdef vector[int32_t] a_depths, b_depths, path, kept
    cdef vector[Pair] pairs
    cdef vector[int64_t] row_start  # per prefix length: where its row's y = 0 would be, or NO_ROW

    # matched[v * stride + w + shift], for |v - w| <= k
    cdef double* matched
    cdef int64_t k, stride, shift

    # The latest table of prefix forests, for |x - y| <= band
    cdef double* forests
    cdef int64_t band

    cdef int start(self, const CostModel* costs, const volatile int* stop) except -1 nogil
    cdef double distance(self, int64_t k) except -1 nogil
    cdef double* full_table(self) except NULL nogil
    cdef int compare_path(self, int32_t key) except -1 nogil
    cdef int fill(self, int32_t v, int32_t w, int64_t band) except -1 nogil
    cdef double at(self, int64_t x, int64_t y) noexcept nogil
    cdef int trace(self, int32_t* partners, bint textbook) except -1 nogil
