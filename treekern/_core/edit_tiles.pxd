from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from .pair cimport PairSolver
from .prices cimport Prices
from .side cimport Costs, Nodes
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


cdef class EditWorker(Worker):
    cdef const int32_t[:, ::1] labels, sizes  # [mirrored, node]
    cdef const double[:, ::1] subforests      # [mirrored, item]
    cdef const int64_t[::1] offsets
    cdef const int64_t[::1] rows, columns     # items
    cdef const uint8_t[::1] cell_bytes        # per column
    cdef Prices prices
    cdef object table_for    # called per tile, if there is no table for the whole job
    cdef bint per_tile, normalize
    cdef bint mirrored       # each value stands for the reverse pair too
    cdef double cutoff       # a paired value above it may be any value above it
    cdef int vector_bytes    # 0 for the DP alone
    cdef PairSolver solver
    cdef LaneTile[3] lanes   # a band as it stands, mirrored, and for a few chosen columns
    cdef Py_ssize_t[2] packed  # the first column that each band holds
    cdef vector[Item] items
    cdef vector[int64_t] chosen

    cdef int load_table(self, const Tile* tile) except -1 nogil
    cdef int compute_all(self, const Tile* tile, double[::1] values) except -1 nogil
    cdef int compute_chosen(self, Py_ssize_t row, double* values) except -1 nogil
    cdef double compute_pair(self, int64_t a, int64_t b, double cutoff) except -1 nogil


cdef inline Nodes nodes_of(EditWorker worker, int64_t item, bint mirrored) noexcept nogil:
    cdef int64_t start = worker.offsets[item]
    cdef int32_t n = <int32_t>(worker.offsets[item + 1] - start)
    if n == 0:
        return Nodes(NULL, NULL, 0)
    return Nodes(&worker.labels[mirrored, start], &worker.sizes[mirrored, start], n)
