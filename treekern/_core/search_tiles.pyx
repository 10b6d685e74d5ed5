"""The tile routine of search: lower bounds first, and then only the pairs that they leave.

Let i count a mapping's deletions and insertions, and r its changes of label. Then i is at least
the difference in size, i + 2r at least the distance between the label histograms, and i + r at
least the string distance between the postorders, or between the preorders.
"""

cimport cython
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.stdlib cimport abs as c_abs
from libcpp.vector cimport vector

from .bounds cimport string_distance
from .edit_tiles cimport EditWorker, nodes_of
from .side cimport Nodes
from .tiles cimport Hit, Tile, columns_needed

import numpy as np

cdef enum:
    BUCKETS = 32  # of a histogram
    BOX = 32      # columns whose histograms share a lower and an upper corner

BOX_SIZE = BOX

cdef double SLACK = 1 + 1e-9  # bounds give way to rounding; the sink applies the exact limit


def histograms(const int32_t[::1] labels, const int64_t[::1] offsets):
    """Each item's labels, counted in buckets up to 255. Common labels get buckets of their own."""
    ranks = np.argsort(np.argsort(-np.bincount(labels), kind="stable"))
    cdef const uint8_t[::1] buckets = (ranks % BUCKETS).astype(np.uint8)
    cdef uint8_t[:, ::1] counts = np.zeros((offsets.shape[0] - 1, BUCKETS), np.uint8)
    cdef int64_t item, node
    for item in range(counts.shape[0]):
        for node in range(offsets[item], offsets[item + 1]):
            counts[item, buckets[labels[node]]] += counts[item, buckets[labels[node]]] < 255
    return counts.base


@cython.final
cdef class SearchWorker(EditWorker):
    """A pair is wanted if it may be within its row's limit, or within its column's."""

    cdef const uint8_t[:, ::1] row_counts, column_counts, box_least, box_most
    cdef const double[::1] row_limits, column_limits, box_limits, box_totals
    cdef const int32_t[::1] row_sizes, column_sizes
    cdef const double[::1] row_work, column_work, row_totals
    cdef vector[Py_ssize_t] boxes           # those that some row of the tile may want
    cdef double indel, per_label, any_edit  # least costs: per histogram count, per string edit
    cdef double reach_in_size               # the most that any wanted pair differs by
    cdef double lane_rate                   # estimated nanoseconds for a cell on the lanes
    cdef vector[Hit] candidates             # each with its limit
    cdef vector[int32_t] reach

    def __init__(self, job, bounds):
        """``bounds`` is a ``treekern.engine.search.Bounds``."""
        super().__init__(job)
        self.row_counts, self.column_counts = bounds.row_counts, bounds.column_counts
        self.box_least, self.box_most = bounds.box_least, bounds.box_most
        self.row_limits, self.column_limits = bounds.row_limits, bounds.column_limits
        self.box_limits, self.box_totals = bounds.box_limits, bounds.box_totals
        self.column_sizes, self.column_work = bounds.column_sizes, bounds.column_work
        self.row_sizes, self.row_work = bounds.row_sizes, bounds.row_work
        self.row_totals = bounds.row_totals
        self.indel, self.reach_in_size = bounds.indel, bounds.reach_in_size
        self.any_edit = min(self.indel, self.prices.costs.least_rename)
        self.per_label = min(self.indel, self.prices.costs.least_rename / 2)
        self.lane_rate = 2 if not self.vector_bytes else 0.12 if job.costs.whole else 0.35

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        self.sparse = True
        self.hits.clear()
        if self.reach_in_size < max(
            self.row_sizes[tile.row_start] - self.column_sizes[tile.column_stop - 1],
            self.column_sizes[tile.column_start] - self.row_sizes[tile.row_stop - 1],
        ) or not self.find_boxes(tile):
            return 0
        self.sparse = self.find_candidates(tile)
        if self.sparse and self.candidates.empty():
            return 0
        self.load_table(tile)
        return self.verify(values) if self.sparse else self.compute_all(tile, values)

    cdef int find_boxes(self, const Tile* tile) except -1 nogil:
        """Set each box of columns against the box around the rows. Returns how many are left."""
        cdef uint8_t[BUCKETS] least, most
        cdef double limit = -1, total = 0
        cdef Py_ssize_t row, box
        cdef int k
        cdef const uint8_t* counts = &self.row_counts[tile.row_start, 0]
        for k in range(BUCKETS):
            least[k] = most[k] = counts[k]
        for row in range(tile.row_start, tile.row_stop):
            limit, total = max(limit, self.row_limits[row]), max(total, self.row_totals[row])
            counts = &self.row_counts[row, 0]
            for k in range(BUCKETS):
                least[k], most[k] = min(least[k], counts[k]), max(most[k], counts[k])
        self.boxes.clear()
        for box in range(tile.column_start // BOX, (tile.column_stop + BOX - 1) // BOX):
            if self.by_box(least, most, box) <= self.raw(
                max(limit, self.box_limits[box]), total + self.box_totals[box]
            ):
                self.boxes.push_back(box)
        return self.boxes.size()

    cdef inline double by_box(
        self, const uint8_t* least, const uint8_t* most, Py_ssize_t box
    ) noexcept nogil:
        """Each label that one side has too many of takes an operation."""
        return self.any_edit * max(surplus(least, &self.box_most[box, 0]),
                                   surplus(&self.box_least[box, 0], most))

    cdef inline double raw(self, double limit, double total) noexcept nogil:
        return SLACK * limit * (total + 1e-300 if self.normalize else self.prices.unit)

    cdef inline double by_counts(self, int sizes, int counts) noexcept nogil:
        return self.indel * sizes + self.per_label * max(0, counts - sizes)

    cdef inline double time_alone(self, double rows, double columns) noexcept nogil:
        return 150 + 30 * columns + 2.5 * self.lane_rate * rows * columns

    cdef int find_candidates(self, const Tile* tile) except -1 nogil:
        """Whether the bounds leave so few pairs that those alone beat the whole tile."""
        cdef Py_ssize_t row, box, c, start, end
        cdef double whole = 0, columns = 0, alone = 0, strings = 0, total, limit, raw, edits, work
        cdef int32_t n
        cdef const uint8_t* counts
        for c in range(tile.column_start, tile.column_stop):
            columns += self.column_work[c]
        for row in range(tile.row_start, tile.row_stop):
            whole += self.row_work[row] * columns_needed(tile, row)
        whole *= self.lane_rate * columns / (tile.column_stop - tile.column_start)

        self.candidates.clear()
        for row in range(tile.row_start, tile.row_stop):
            n, work = self.row_sizes[row], self.row_work[row]
            counts, total = &self.row_counts[row, 0], self.row_totals[row]
            end = tile.column_start + columns_needed(tile, row)
            for box in self.boxes:
                start = max(box * BOX, tile.column_start)
                raw = self.raw(max(self.row_limits[row], self.box_limits[box]),
                               total + self.box_totals[box])
                if raw < self.by_box(counts, counts, box):
                    continue
                for c in range(start, min((box + 1) * BOX, end)):
                    edits = self.by_counts(c_abs(n - self.column_sizes[c]),
                                           apart(counts, &self.column_counts[c, 0]))
                    if edits > raw:
                        continue
                    limit = max(self.row_limits[row], self.column_limits[c])
                    if edits <= self.raw(limit, total + self.prices.insert_all[self.columns[c]]):
                        self.candidates.push_back(Hit(row, c, limit))
                        alone += self.time_alone(work, self.column_work[c])
                        edits = min(<double>n, raw / self.any_edit) if self.any_edit else INFINITY
                        strings += 30 + 4 * edits * edits
            # Once the rows so far are well over their share, the rest will hardly make up for it.
            total = min(1.0, 0.1 + (row + 1.0 - tile.row_start) / (tile.row_stop - tile.row_start))
            if alone > total * whole and strings > 0.1 * total * whole:
                return False
        return self.compare_strings() <= whole

    cdef double compare_strings(self) except -1 nogil:
        """Drop the candidates whose traversals differ too much. Returns the time that is left."""
        cdef size_t kept = 0
        cdef Hit pair
        cdef Nodes a, b
        cdef double most, time, alone = 0
        cdef int mirrored
        for pair in self.candidates:
            time = self.time_alone(self.row_work[pair.row], self.column_work[pair.column])
            most = INFINITY
            if self.any_edit:
                most = floor(self.raw(
                    pair.value, self.prices.remove_all[self.rows[pair.row]]
                    + self.prices.insert_all[self.columns[pair.column]]
                ) / self.any_edit)
            for mirrored in range(2 if 8 * most * most < time and not self.stop[0] else 0):
                a = nodes_of(self, self.rows[pair.row], mirrored)
                b = nodes_of(self, self.columns[pair.column], mirrored)
                if string_distance(a.labels, a.n, b.labels, b.n, <int32_t>most, self.reach) > most:
                    break
            else:
                self.candidates[kept] = pair
                kept += 1
                alone += time
        self.candidates.resize(kept)
        return alone

    cdef int verify(self, double[::1] values) except -1 nogil:
        cdef size_t k, start = 0, end, n = self.candidates.size()
        cdef int64_t row
        cdef Hit pair
        while start < n:
            row, end = self.candidates[start].row, start
            self.chosen.clear()
            while end < n and self.candidates[end].row == row:
                self.chosen.push_back(self.candidates[end].column)
                end += 1
            if self.vector_bytes and end - start >= 4:
                self.compute_chosen(row, &values[0])
            else:
                for k in range(start, end):
                    pair = self.candidates[k]
                    values[k - start] = self.compute_pair(
                        self.rows[row], self.columns[pair.column], SLACK * pair.value
                    )
            for k in range(start, end):
                if values[k - start] <= SLACK * self.candidates[k].value:
                    self.hits.push_back(Hit(row, self.candidates[k].column, values[k - start]))
            start = end
        return 0


cdef inline int apart(const uint8_t* a, const uint8_t* b) noexcept nogil:
    cdef int k, total = 0
    for k in range(BUCKETS):
        total += c_abs(<int>a[k] - <int>b[k])
    return total


cdef inline int surplus(const uint8_t* a, const uint8_t* b) noexcept nogil:
    cdef uint8_t[BUCKETS] larger
    cdef int k
    for k in range(BUCKETS):
        larger[k] = max(a[k], b[k])
    return apart(larger, b)
