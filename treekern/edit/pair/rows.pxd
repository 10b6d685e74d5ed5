cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from ...tree.items cimport Nodes
from ..model cimport CostModel


cdef extern from "pair_rows.hpp" namespace "treekern" nogil:
    cdef struct FarShuffle:
        pass

    cdef struct Gather:
        int16_t* sources
        char* near_masks
        char* far_masks
        FarShuffle* far
        int32_t* far_ends

    cdef struct Runs:
        const int32_t* starts
        const int32_t* ends
        int32_t n

    cdef struct Columns:
        int32_t n_vectors
        Runs runs
        int32_t* node_labels
        int16_t* node_sizes
        int16_t* node_children
        bint prepared
        int32_t* labels
        int16_t* places
        Gather lefts, children
        char* scans
        char* spare


@cython.final
cdef class TreeRuns:
    # One tree in one direction
    cdef Nodes tree
    cdef bint loaded
    cdef vector[int32_t] memory
    cdef int32_t* run_ends     # see find_run_ends
    cdef int32_t* run_starts   # inner runs first
    cdef int32_t* run_columns  # by first node: the subforests in the runs before it
    cdef int32_t n_runs, n_columns

    # The same tree as columns
    cdef int cell_bytes        # that they were laid out for, or 0
    cdef Columns columns
    cdef vector[char] column_memory

    cdef int start(self, Nodes tree, bint mirrored) except -1 nogil
    cdef void list_runs(self) noexcept nogil
    cdef int make_room(self, int vector_bytes, int cell_bytes) except -1 nogil


cdef struct Counts:
    int64_t plain, mirrored  # subforests


@cython.final
cdef class RowVectors:
    cdef TreeRuns a, b, mirrored_a, mirrored_b
    cdef Counts a_counts, b_counts
    cdef vector[uint8_t] table
    cdef int vector_bytes, cell_bytes
    cdef bint mirrored, a_is_columns
    cdef double total  # of deleting all of a and inserting all of b

    cdef double plan(
        self, Nodes a, Nodes b, const CostModel* costs, int vector_bytes, bint same_a
    ) except -1 nogil
    cdef double distance(self, const CostModel* costs) except -1 nogil


cdef int compare_strings(
    const uint8_t* query, int32_t n, const uint8_t* letters, const int32_t* lengths,
    int32_t n_lanes, int32_t most, char* scratch, uint8_t* edits, int vector_bytes,
) noexcept nogil


cdef inline void* aligned(const void* memory) noexcept nogil:
    """The next multiple of 64 bytes."""
    return <void*>((<size_t>memory + 63) & ~<size_t>63)
