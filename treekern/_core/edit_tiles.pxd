from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from .items cimport Items
from .pair cimport PairSolver
from .prices cimport Prices
from .side cimport Costs
from .tiles cimport Tile, Worker


cdef extern from "lanes.hpp" namespace "treekern" nogil:
    cdef struct Item:
        const int32_t* labels
        const int32_t* sizes
        int32_t n
        double subforests
        int cell_bytes

    cdef cppclass LaneTile:
        void set_columns(const Item* columns, size_t n_columns, int vector_bytes) except +
        void run(const Item* rows, size_t n_rows, int64_t diagonal, const Costs& costs,
                 size_t n_labels, const volatile int* stop, double* gains) except +

    bint has_vectors(int vector_bytes)


cdef class PairWorker(Worker):
    cdef Items row_items, column_items
    cdef const int64_t[::1] rows, columns  # items, in the plan's order
    cdef Prices prices
    cdef object table_for    # called for some items, if there is no table for the whole job
    cdef bint per_tile
    cdef bint mirrored       # each value stands for the reverse pair too
    cdef double cutoff       # a value above it may be any value above it
    cdef PairSolver solver

    cdef int start_tile(self) noexcept nogil
    cdef int load_table(self, const Tile* tile) except -1 nogil
