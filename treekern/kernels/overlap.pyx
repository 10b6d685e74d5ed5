"""The cosine distance between weighted sets of labels: for one pair, and for a tile."""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libcpp.algorithm cimport lower_bound
from libcpp.vector cimport vector

from ..engine.scorer cimport PairScorer, Scoring
from ..engine.tiles cimport Tile, Worker, columns_needed
from ..tree.items cimport Items, Nodes, nodes_of


cdef inline double cosine_distance(double shared, double first, double second) noexcept nogil:
    """From sums of squared weights."""
    if shared == 0:
        return 1 if first + second > 0 else 0
    return 1 - shared / sqrt(first * second)


@cython.final
cdef class OverlapScorer(PairScorer):
    cdef const double[::1] squares
    cdef vector[char] held  # by label; all false between pairs

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        cdef double shared = 0, first = 0, second = 0
        cdef int32_t k
        for k in range(a.n):
            self.held[a.labels[k]] = True
            first += self.squares[a.labels[k]]
        for k in range(b.n):
            second += self.squares[b.labels[k]]
            shared += self.squares[b.labels[k]] * self.held[b.labels[k]]
        for k in range(a.n):
            self.held[a.labels[k]] = False
        return cosine_distance(shared, first, second)


@cython.final
cdef class OverlapScoring(Scoring):
    cdef readonly object squares  # each label's squared weight

    def __init__(self, squares):
        self.squares = squares

    cdef PairScorer borrow(self):
        cdef OverlapScorer scorer = OverlapScorer()
        scorer.reset()
        scorer.squares = self.squares
        scorer.held.resize(len(self.squares))
        return scorer


@cython.final
cdef class OverlapWorker(Worker):
    """Adds each label of a row to the columns that hold it."""

    cdef Items items
    cdef const int64_t[::1] rows, starts, holders
    cdef const double[::1] squares, totals

    def __init__(self, squares, Items items not None, rows, starts, holders, totals):
        self.squares, self.items, self.rows = squares, items, rows
        self.starts, self.holders, self.totals = starts, holders, totals

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, k, label, n, width = tile.column_stop - tile.column_start
        cdef int64_t first = tile.column_start
        cdef int64_t* holders = <int64_t*>&self.holders[0]
        cdef int64_t* at
        cdef int64_t* end
        cdef double* shared
        cdef double total, square
        cdef Nodes nodes
        for row in range(tile.row_start, tile.row_stop):
            nodes, n = nodes_of(self.items, self.rows[row]), columns_needed(tile, row)
            shared, total = &values[(row - tile.row_start) * width], 0
            for k in range(n):
                shared[k] = 0
            for k in range(nodes.n):
                label = nodes.labels[k]
                square = self.squares[label]
                total += square
                if label + 1 >= self.starts.shape[0]:  # only rows have it
                    continue
                end = holders + self.starts[label + 1]
                at = lower_bound(holders + self.starts[label], end, first)
                while at < end and at[0] < first + n:
                    shared[at[0] - first] += square
                    at += 1
            for k in range(n):
                shared[k] = cosine_distance(shared[k], total, self.totals[first + k])
        return 0
