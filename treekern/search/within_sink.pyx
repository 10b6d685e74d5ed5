"""The output of ``within``. What it holds never depends on the order of the tiles."""

cimport cython
from libc.float cimport DBL_MAX
from libc.stdint cimport int64_t
from libcpp.algorithm cimport sort
from libcpp.mutex cimport mutex, unique_lock
from libcpp.vector cimport vector

from ..engine.tiles cimport (
    TRIANGLE, Hit, Sink, Tile, columns_needed, condensed_place, refuse_overflow,
)

import numpy as np

from .._util.memory import allocate

# Past this share of all pairs, a matrix takes no more memory than sorting the hits would.
cdef double DENSE = 1.0 / 8


@cython.final
cdef class WithinSink(Sink):
    """Keeps the pairs (i, j) up to a limit. With ``upper``, only those with i < j.

    They go in lists until there are many, and from then on in a matrix, which needs no sorting.
    """

    cdef const int64_t[::1] row_places, column_places
    cdef int64_t n, m               # the ranges of i and j
    cdef double limit, sign         # a pair is kept if sign * value <= limit
    cdef bint transposed, upper
    cdef vector[vector[Hit]] lists  # one a tile, as (i, j)
    cdef int64_t listed
    cdef object matrix              # NaN for a pair not seen; condensed if `upper`
    cdef double* cells              # the matrix's, or NULL
    cdef mutex lock

    def __init__(self, n, m, limit, upper, greatest=False):
        self.sign = -1 if greatest else 1
        self.n, self.m, self.limit, self.upper = n, m, self.sign * limit, upper

    def expect(self, row_items, column_items, transposed):
        """Name the item at each row and column of the tiles to come."""
        self.row_places, self.column_places, self.transposed = row_items, column_items, transposed

    cdef inline int64_t place(self, int64_t i, int64_t j) noexcept nogil:
        return condensed_place(i, j, self.n) if self.upper else i * self.m + j

    cdef inline Hit oriented(self, Hit hit, bint triangle) noexcept nogil:
        cdef int64_t i = self.row_places[hit.row], j = self.column_places[hit.column]
        if triangle:
            return Hit(min(i, j), max(i, j), hit.value)
        return Hit(j, i, hit.value) if self.transposed else Hit(i, j, hit.value)

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, c, n, width = tile.column_stop - tile.column_start
        cdef bint triangle = tile.shape == TRIANGLE
        cdef double limit = self.limit
        cdef const double* line
        cdef vector[Hit] hits, of_row = vector[Hit](width)
        cdef Hit hit
        self.lock.lock()
        cdef double* cells = self.cells
        self.lock.unlock()
        for row in range(tile.row_start, tile.row_stop):
            line, n = &values[(row - tile.row_start) * width], 0
            if cells:
                for c in range(columns_needed(tile, row)):
                    hit = self.oriented(Hit(row, tile.column_start + c, line[c]), triangle)
                    if hit.row < hit.column or not self.upper:
                        cells[self.place(hit.row, hit.column)] = hit.value
            else:
                for c in range(columns_needed(tile, row)):
                    of_row[n] = Hit(row, tile.column_start + c, line[c])
                    n += self.sign * line[c] <= limit
                for c in range(n):
                    hit = self.oriented(of_row[c], triangle)
                    if hit.row < hit.column or not self.upper:
                        hits.push_back(hit)
        return self.take(hits)

    cdef int take(self, vector[Hit]& hits) except -1 nogil:
        if hits.empty():
            return 0
        cdef vector[Hit] kept = hits  # without the spare room
        cdef unique_lock[mutex] guard = unique_lock[mutex](self.lock)
        cdef double many = DENSE * self.place(self.n - 1, self.m)
        cdef bint just_passed = self.listed <= many < self.listed + kept.size()
        self.listed += kept.size()
        self.lists.resize(self.lists.size() + 1)
        self.lists.back().swap(kept)
        guard.unlock()
        return self.open_matrix() if just_passed else 0

    cdef int open_matrix(self) except -1 with gil:
        size = self.place(self.n - 1, self.m)
        self.matrix = allocate((size,), np.float64, "keeping so many pairs", "use a smaller radius")
        self.matrix.fill(np.nan)
        cdef double[::1] cells = self.matrix
        with nogil:
            self.lock.lock()
            self.cells = &cells[0]
            self.lock.unlock()
        return 0

    def result(self):
        """(i, j, value), sorted by i and then j. This empties the sink."""
        if self.cells:
            counts, seconds, values = self.read_matrix()
        else:
            few = self.listed < self.m // 16
            counts, seconds, values = self.sort_few() if few else self.sort_lists()
        if (self.limit > DBL_MAX or self.sign < 0) and not np.isfinite(values).all():
            refuse_overflow()
        return np.repeat(np.arange(self.n, dtype=np.int64), counts), seconds, values

    cdef tuple read_matrix(self):
        """The values move to the front of the matrix, which is then cut short."""
        cdef double* cells = self.cells
        cdef double limit = self.limit, value
        cdef int64_t i, j, start, at = 0, kept = 0
        cdef Hit hit
        while not self.lists.empty():
            for hit in self.lists.back():
                cells[self.place(hit.row, hit.column)] = hit.value
            self.lists.pop_back()
        cdef int64_t[::1] counts = np.empty(self.n, np.int64)
        seconds = np.empty(len(self.matrix), np.int64)  # only what is written takes memory
        cdef int64_t[::1] columns = seconds
        for i in range(self.n):
            start = kept
            for j in range(i + 1 if self.upper else 0, self.m):
                value = cells[at]
                cells[kept], columns[kept] = value, j
                kept += self.sign * value <= limit
                at += 1
            counts[i] = kept - start
        self.cells = NULL
        values, self.matrix, columns = self.matrix, None, None
        for array in (seconds, values):
            array.resize(kept, refcheck=False)
        return counts.base, seconds, values

    cdef tuple sort_few(self):
        """In a time that does not grow with the number of items."""
        cdef vector[Hit] hits
        cdef size_t k
        for k in range(self.lists.size()):
            hits.insert(hits.end(), self.lists[k].begin(), self.lists[k].end())
        sort(hits.begin(), hits.end(), comes_first)
        cdef int64_t[::1] counts = np.zeros(self.n, np.int64)
        cdef int64_t[::1] seconds = np.empty(hits.size(), np.int64)
        cdef double[::1] values = np.empty(hits.size())
        for k in range(hits.size()):
            counts[hits[k].row] += 1
            seconds[k], values[k] = hits[k].column, hits[k].value
        return counts.base, seconds.base, values.base

    cdef tuple sort_lists(self):
        """By two counting sorts."""
        cdef int64_t[::1] by_i = np.zeros(self.n + 1, np.int64)
        cdef int64_t[::1] by_j = np.zeros(self.m + 1, np.int64)
        cdef size_t tile
        cdef int64_t k, j, at = 0
        cdef Hit hit
        for tile in range(self.lists.size()):
            for hit in self.lists[tile]:
                by_i[hit.row + 1] += 1
                by_j[hit.column + 1] += 1
        counts = by_i.base[1:]
        by_i, by_j = np.cumsum(by_i), np.cumsum(by_j)
        cdef int64_t[::1] rows = np.empty(self.listed, np.int64)
        cdef double[::1] unsorted = np.empty(self.listed)
        while not self.lists.empty():
            for hit in self.lists.back():
                k, by_j[hit.column] = by_j[hit.column], by_j[hit.column] + 1
                rows[k], unsorted[k] = hit.row, hit.value
            self.lists.pop_back()
        cdef int64_t[::1] seconds = np.empty(self.listed, np.int64)
        cdef double[::1] values = np.empty(self.listed)
        for j in range(self.m):
            while at < by_j[j]:
                k, by_i[rows[at]] = by_i[rows[at]], by_i[rows[at]] + 1
                seconds[k], values[k] = j, unsorted[at]
                at += 1
        return counts, seconds.base, values.base


cdef inline bint comes_first(const Hit& a, const Hit& b) noexcept nogil:
    return a.row < b.row or (a.row == b.row and a.column < b.column)
