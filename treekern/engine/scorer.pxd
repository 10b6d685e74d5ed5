cimport cython
from cpython.ref cimport PyObject
from libcpp.atomic cimport atomic

from ..tree.items cimport Nodes

cdef enum:
    SLOTS = 61


cdef class PairScorer:
    cdef const volatile int* stop  # long loops poll this, and return early once it is set
    cdef int n_threads             # that one pair may use
    cdef bint too_large_to_keep    # for the next job

    cdef void reset(self) noexcept nogil
    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil


cdef class Scoring:
    cdef PairScorer borrow(self)
    cdef void give_back(self, PairScorer scorer) noexcept


@cython.final
cdef class ScratchCache:
    cdef object kind
    cdef atomic[size_t] slots[SLOTS]  # each holds a reference, or 0

    cdef PyObject* take(self) except NULL nogil
    cdef void put(self, PyObject* spare) noexcept nogil
    cdef object borrow(self)
    cdef void give_back(self, spare) noexcept
