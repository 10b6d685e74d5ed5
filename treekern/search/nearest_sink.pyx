"""The output of ``nearest``. What it holds never depends on the order of the tiles."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, INT64_MIN, int64_t
from libc.string cimport memcpy
from libcpp.mutex cimport mutex
from libcpp.vector cimport vector

from .ranking cimport Entry, before, select, sort_into
from ..engine.tiles cimport TRIANGLE, Sink, Tile, columns_needed, refuse_overflow

import numpy as np

from .._util.memory import allocate

cdef enum:
    LOCKS = 251  # each guards the queries with one remainder


cdef struct Query:
    Entry worst     # only what comes before this can be among the nearest
    int64_t count   # of its entries


@cython.final
cdef class NearestSink(Sink):
    """Collects each query's candidates, and cuts them down to the best k when their room is full.

    The queries are the plan's rows, its columns, or in a triangle both. A key is an integer that
    orders as its value does, times ``sign``: 1 for the least values and -1 for the greatest.
    """

    cdef const int64_t[::1] row_places, column_places
    cdef int64_t[:, ::1] entries  # per query
    cdef vector[Query] queries
    cdef vector[mutex] locks
    cdef int64_t k, room, sign
    cdef const int64_t[::1] excluded  # per query: an item, or -1
    cdef bint transposed

    def __init__(self, row_places, column_places, transposed, k, sign, excluded):
        self.row_places, self.column_places = row_places, column_places
        self.transposed, self.k, self.sign, self.excluded = transposed, k, sign, excluded
        n, m = (len(row_places), len(column_places))[::-1 if transposed else 1]
        self.room = min(2 * k + 8, m + 1)
        self.entries = allocate(
            (n, 2 * self.room), np.int64, f"finding {k:,} neighbours each", "ask for fewer"
        )
        self.queries.assign(<size_t>n, Query(Entry(to_key(INFINITY), 0), 0))
        vector[mutex](LOCKS).swap(self.locks)

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, c, width = tile.column_stop - tile.column_start
        cdef const int64_t* columns = &self.column_places[tile.column_start]
        if not self.transposed:
            for row in range(tile.row_start, tile.row_stop):
                self.offer(self.row_places[row], &values[(row - tile.row_start) * width], 1,
                           columns, columns_needed(tile, row))
        for c in range(width if self.transposed or tile.shape == TRIANGLE else 0):
            row = tile.row_start
            if tile.shape == TRIANGLE:
                row = max(row, tile.column_start + c + 1)
            if row < tile.row_stop:
                self.offer(columns[c], &values[(row - tile.row_start) * width + c], width,
                           &self.row_places[row], tile.row_stop - row)
        return 0

    cdef int offer(
        self, int64_t query, const double* values, Py_ssize_t stride, const int64_t* indices,
        Py_ssize_t n,
    ) except -1 nogil:
        cdef Entry* entries = <Entry*>&self.entries[query, 0]
        cdef Query* state = &self.queries[query]
        cdef int64_t excluded = self.excluded[query]
        cdef int64_t sign = self.sign, room = self.room, largest = 0, value
        cdef Py_ssize_t at
        cdef Entry entry
        self.locks[query % LOCKS].lock()
        cdef Entry worst = state.worst
        cdef int64_t count = state.count
        for at in range(n):
            value = to_key(values[at * stride])
            largest = max(largest, value, -value)
            entry = entries[count] = Entry(sign * value, indices[at])
            count += before(entry, worst) & (entry.index != excluded)
            if count == room:
                count = self.keep_best(entries, count, self.k // 2)
                worst = entries[count - 1]
        state[0] = Query(worst, count)
        self.locks[query % LOCKS].unlock()
        return refuse_overflow() if largest > to_key(DBL_MAX) else 0

    cdef int64_t keep_best(self, Entry* entries, int64_t count, int64_t slack) noexcept nogil:
        """Returns how many stay, from k to k + slack. The last of them is the worst."""
        return select(entries, entries + self.k - 1, slack, entries + count) + 1 - entries

    def result(self):
        """(values, indices), nearest first."""
        cdef int64_t[:, ::1] keys = np.empty((self.queries.size(), self.k), np.int64)
        cdef int64_t[:, ::1] indices = np.empty_like(keys)
        cdef Entry* entries
        cdef Py_ssize_t query, place
        for query in range(keys.shape[0]):
            if self.queries[query].count < self.k:  # only infinite distances are never kept
                refuse_overflow()
            entries = <Entry*>&self.entries[query, 0]
            self.keep_best(entries, self.queries[query].count, 0)
            sort_into(entries, entries + self.k, &keys[query, 0], &indices[query, 0], 0)
            for place in range(self.k):
                keys[query, place] = from_key(self.sign * keys[query, place])
        return keys.base.view(np.float64), indices.base


cdef inline int64_t to_key(double value) noexcept nogil:
    cdef int64_t bits
    memcpy(&bits, &value, sizeof(bits))
    return bits if bits >= 0 else -(bits & INT64_MAX)


cdef inline int64_t from_key(int64_t key) noexcept nogil:
    """The bits of the value."""
    return key if key >= 0 else -key | INT64_MIN
