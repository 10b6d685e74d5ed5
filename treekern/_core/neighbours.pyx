"""Outputs that keep only some pairs. What they hold never depends on the order of the tiles."""

cimport cython
from libc.float cimport DBL_MAX
from libc.stdint cimport int64_t
from libcpp.mutex cimport mutex, unique_lock
from libcpp.vector cimport vector

from .tiles cimport TRIANGLE, Hit, Sink, Tile, columns_needed

import numpy as np


cdef int refuse_overflow() except -1 with gil:
    raise OverflowError("a value is past the range of float64; use normalize")


@cython.final
cdef class NearestSink(Sink):
    """Keeps each query's k least (sign * value, index) in a heap, with the worst on top.

    The queries are the plan's rows, its columns, or in a triangle both.
    """

    cdef const int64_t[::1] row_places, column_places
    cdef double[:, ::1] keys
    cdef int64_t[:, ::1] indices
    cdef double sign
    cdef bint transposed, exclude_self
    cdef mutex lock

    def __init__(self, keys, indices, row_places, column_places, transposed, sign, exclude_self):
        self.keys, self.indices = keys, indices
        self.row_places, self.column_places = row_places, column_places
        self.transposed, self.sign, self.exclude_self = transposed, sign, exclude_self

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        # The worst keys only fall, so stale copies of them can screen a tile outside the lock.
        cdef Py_ssize_t row, c, width = tile.column_stop - tile.column_start
        cdef vector[double] worst = vector[double](width, -DBL_MAX)
        cdef vector[Hit] hits
        cdef double own = -DBL_MAX, value
        cdef unique_lock[mutex] guard
        for row in range(tile.row_start, tile.row_stop):
            guard = unique_lock[mutex](self.lock)
            self.offer_all(tile, hits)
            if not self.transposed:
                own = self.keys[self.row_places[row], 0]
            if (self.transposed or tile.shape == TRIANGLE) and (row - tile.row_start) % 16 == 0:
                for c in range(width):
                    worst[c] = self.keys[self.column_places[tile.column_start + c], 0]
            guard.unlock()
            hits.clear()
            for c in range(columns_needed(tile, row)):
                value = values[(row - tile.row_start) * width + c]
                if not value <= DBL_MAX:
                    return refuse_overflow()
                if self.sign * value <= max(own, worst[c]):
                    hits.push_back(Hit(row, tile.column_start + c, value))
        return self.take(tile, hits)

    cdef int take(self, const Tile* tile, vector[Hit]& hits) except -1 nogil:
        cdef unique_lock[mutex] guard = unique_lock[mutex](self.lock)
        self.offer_all(tile, hits)
        guard.unlock()
        return 0

    cdef void offer_all(self, const Tile* tile, vector[Hit]& hits) noexcept nogil:
        cdef Hit hit
        cdef int64_t i, j
        for hit in hits:
            i, j = self.row_places[hit.row], self.column_places[hit.column]
            if i == j and self.exclude_self:
                continue
            if not self.transposed:
                self.offer(i, self.sign * hit.value, j)
            if self.transposed or (tile.shape == TRIANGLE and i != j):
                self.offer(j, self.sign * hit.value, i)

    cdef inline void offer(self, int64_t query, double key, int64_t index) noexcept nogil:
        cdef double* keys = &self.keys[query, 0]
        cdef int64_t* indices = &self.indices[query, 0]
        cdef Py_ssize_t at = 0, child, k = self.keys.shape[1]
        if not before(key, index, keys[0], indices[0]):
            return
        while 2 * at + 1 < k:
            child = 2 * at + 1
            if child + 1 < k and before(keys[child], indices[child],
                                        keys[child + 1], indices[child + 1]):
                child += 1
            if not before(key, index, keys[child], indices[child]):
                break
            keys[at], indices[at], at = keys[child], indices[child], child
        keys[at], indices[at] = key, index


cdef inline bint before(double key, int64_t index, double other, int64_t its) noexcept nogil:
    return key < other or (key == other and index < its)


@cython.final
cdef class WithinSink(Sink):
    """Keeps the pairs up to a limit. With ``upper``, only those with i < j."""

    cdef const int64_t[::1] row_places, column_places
    cdef double limit
    cdef bint transposed, upper
    cdef vector[vector[Hit]] found  # per tile, as (i, j)
    cdef mutex lock

    def __init__(self, row_places, column_places, transposed, limit, upper):
        self.row_places, self.column_places = row_places, column_places
        self.transposed, self.limit, self.upper = transposed, limit, upper

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, c, width = tile.column_stop - tile.column_start
        cdef vector[Hit] hits
        for row in range(tile.row_start, tile.row_stop):
            for c in range(columns_needed(tile, row)):
                if values[(row - tile.row_start) * width + c] <= self.limit:
                    hits.push_back(
                        Hit(row, tile.column_start + c, values[(row - tile.row_start) * width + c])
                    )
        return self.take(tile, hits)

    cdef int take(self, const Tile* tile, vector[Hit]& hits) except -1 nogil:
        cdef vector[Hit] kept
        cdef Hit hit
        cdef int64_t i, j
        if hits.empty():
            return 0
        kept.reserve(hits.size())
        for hit in hits:
            i, j = self.row_places[hit.row], self.column_places[hit.column]
            if self.transposed or (tile.shape == TRIANGLE and j < i):
                i, j = j, i
            if hit.value <= self.limit and (i < j or not self.upper):
                if hit.value > DBL_MAX:
                    return refuse_overflow()
                kept.push_back(Hit(i, j, hit.value))
        cdef unique_lock[mutex] guard = unique_lock[mutex](self.lock)
        self.found.resize(self.found.size() + 1)
        self.found.back().swap(kept)
        guard.unlock()
        return 0

    def result(self, Py_ssize_t n_rows, Py_ssize_t n_columns):
        """(i, j, value), sorted by i and then j, by two counting sorts. This empties the sink."""
        cdef int64_t[::1] by_i = np.zeros(n_rows + 1, np.int64)
        cdef int64_t[::1] by_j = np.zeros(n_columns + 1, np.int64)
        cdef size_t tile
        cdef int64_t k, j, at = 0
        cdef Hit hit
        for tile in range(self.found.size()):
            for hit in self.found[tile]:
                by_i[hit.row + 1] += 1
                by_j[hit.column + 1] += 1
        firsts = np.repeat(np.arange(n_rows, dtype=np.int64), by_i[1:])
        by_i, by_j = np.cumsum(by_i), np.cumsum(by_j)
        cdef int64_t[::1] rows = np.empty(len(firsts), np.int64)
        cdef double[::1] unsorted = np.empty(len(firsts))
        while not self.found.empty():
            for hit in self.found.back():
                k, by_j[hit.column] = by_j[hit.column], by_j[hit.column] + 1
                rows[k], unsorted[k] = hit.row, hit.value
            self.found.pop_back()
        cdef int64_t[::1] seconds = np.empty(len(firsts), np.int64)
        cdef double[::1] values = np.empty(len(firsts))
        for j in range(n_columns):
            while at < by_j[j]:
                k, by_i[rows[at]] = by_i[rows[at]], by_i[rows[at]] + 1
                seconds[k], values[k] = j, unsorted[at]
                at += 1
        return firsts, seconds.base, values.base
