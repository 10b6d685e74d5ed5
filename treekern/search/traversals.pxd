cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from ..tree.items cimport Items, Nodes


cdef extern from "pair_rows.hpp" namespace "treekern" nogil:
    const int PACK "treekern::kStringLanes"
    const int ROWS "treekern::kStringRows"
    const int MOST_EDITS "treekern::kMostEdits"


@cython.final
cdef class Traversals:
    cdef Items items
    cdef const int64_t[::1] order      # per rank: the item
    cdef int32_t[::1] sizes            # per rank, ascending
    cdef Py_ssize_t n_encoded          # the ranks that have strings
    cdef const uint8_t[::1] letter_of  # per label
    cdef vector[int64_t] starts        # per pack: its first position
    cdef object memory
    cdef uint8_t* letters              # [position][traversal][lane]

    cdef int encode(
        self, Nodes tree, uint8_t* out, Py_ssize_t step, vector[int32_t]& scratch
    ) except -1 nogil
    cdef int encode_query(
        self, Nodes tree, vector[uint8_t]& tables, vector[int32_t]& scratch
    ) except -1 nogil
