cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector


cdef struct Slot:
    uint64_t key    # see key_of
    int32_t number  # -1 in a free slot


@cython.final
cdef class SpanTable:
    cdef list strings        # by number
    cdef vector[Slot] slots  # a hash table with linear probing, at most half full

    cdef int32_t number(self, str text, Py_ssize_t start, Py_ssize_t end) except -1
    cdef int grow(self) except -1
