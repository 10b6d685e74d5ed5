"""The tile routine of edit distance: SIMD lanes where they serve, and the DP for the rest."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

from .forest_dp cimport Costs, ForestDP, Nodes
from .tiles cimport PAIRED, TRIANGLE, Tile, Worker, columns_needed

import numpy as np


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


def supports(int vector_bytes):
    return has_vectors(vector_bytes)


# The lanes subtract a gain from the total cost. With float costs, each mapped node adds a rounding
# error of up to 2^-53 of the total. This is that error over the 0.5e-12 that the result may be off.
cdef double ROUNDING = 2.0 ** -53 / 0.5e-12


@cython.final
cdef class EditWorker(Worker):
    """See ``treekern.engine.edit`` for what the arguments hold."""

    cdef const int32_t[:, ::1] labels, sizes  # [mirrored, node]
    cdef const double[:, ::1] subforests      # [mirrored, item]
    cdef const int64_t[::1] offsets
    cdef const int64_t[::1] rows, columns     # items
    cdef const uint8_t[::1] cell_bytes        # per column
    cdef const double[::1] remove, insert     # per label
    cdef const double[::1] remove_all, insert_all  # per item
    cdef const double[::1] table
    cdef const int64_t[::1] table_row, table_column
    cdef const int32_t[::1] traits, marks
    cdef double[::1] marked       # per mark: its summed costs in the row being finished, or -1
    cdef int64_t[::1] counted     # per mark: the latest pair in which the row's share was counted
    cdef int64_t pairs
    cdef object table_for   # called per tile, if there is no table for the whole job
    cdef bint per_tile
    cdef Costs costs
    cdef double unit        # the costs were multiplied by this to make them whole
    cdef double rounding    # 0 if they are whole
    cdef bint normalize
    cdef int vector_bytes   # 0 for the DP alone
    cdef ForestDP dp
    cdef LaneTile[2] lanes  # [mirrored]
    cdef Py_ssize_t[2] packed  # the first column that each holds
    cdef vector[Item] items

    def __init__(self, shapes, costs, rows, columns, cell_bytes, vector_bytes, normalize):
        self.labels, self.sizes, self.subforests, self.offsets = shapes
        self.rows, self.columns, self.cell_bytes = rows, columns, cell_bytes
        self.remove, self.insert = costs.remove, costs.insert
        self.remove_all, self.insert_all = costs.remove_all, costs.insert_all
        if self.remove.shape[0]:
            self.costs.remove, self.costs.insert = &self.remove[0], &self.insert[0]
            self.costs.uniform = all(c.min() == c.max() for c in (costs.remove, costs.insert))
        self.per_tile = callable(costs.rename)
        if self.per_tile:
            self.table_for = costs.rename
        elif isinstance(costs.rename, float):
            self.costs.rename = costs.rename
        elif hasattr(costs.rename, "traits"):
            self.use_traits(costs.rename)
        else:
            self.use_table(costs.rename)
        self.unit = costs.unit
        self.rounding = 0 if costs.whole else ROUNDING
        self.normalize = normalize
        self.vector_bytes = vector_bytes
        self.dp = ForestDP()
        self.packed[0] = self.packed[1] = -1

    cdef int use_traits(self, by) except -1:
        self.traits = by.traits.reshape(-1)
        if self.traits.shape[0]:
            self.costs.by.traits, self.costs.by.factors = &self.traits[0], by.factors
            if by.marks is not None:
                self.marks = by.marks
                self.costs.by.marks, self.costs.by.discount = &self.marks[0], by.discount
                self.marked = np.full(len(by.marks), -1.0)
                self.counted = np.zeros(len(by.marks), np.int64)
        return 0

    cdef int use_table(self, table) except -1:
        self.table, self.table_row, self.table_column = table
        if self.table.shape[0]:  # else one side has no nodes, and nothing is renamed
            self.costs.table = &self.table[0]
            self.costs.table_row = &self.table_row[0]
            self.costs.table_column = &self.table_column[0]
        else:
            self.costs.table = NULL
        return 0

    cdef int load_table(self, const Tile* tile) except -1 with gil:
        table = self.table_for(
            np.asarray(self.rows[tile.row_start:tile.row_stop]),
            np.asarray(self.columns[tile.column_start:tile.column_stop]),
            tile.shape == TRIANGLE,
            self.is_stopped,
        )
        return 0 if self.stop[0] else self.use_table(table)

    def is_stopped(self):
        return self.stop[0] != 0

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, c, at, width = tile.column_stop - tile.column_start
        cdef int64_t a, b
        cdef double total, distance
        if self.per_tile:
            self.load_table(tile)
            if self.stop[0]:
                return 0
        if tile.shape == PAIRED:
            for row in range(tile.row_start, tile.row_stop):
                a, b = self.rows[row], self.columns[row]
                self.mark_row(a, True)
                total = self.total(a, b)
                self.mark_row(a, False)
                values[row - tile.row_start] = self.scaled(self.by_dp(a, b), total)
            return 0

        if self.vector_bytes:
            self.run_lanes(tile, values)
        for row in range(tile.row_start, tile.row_stop):
            if self.stop[0]:
                return 0
            a, at = self.rows[row], (row - tile.row_start) * width
            self.mark_row(a, True)
            for c in range(columns_needed(tile, row)):
                b = self.columns[tile.column_start + c]
                total = self.total(a, b)
                distance = total - values[at + c]
                # NaN, for a pair that the lanes skipped, fails this test too.
                if not (self.vector_bytes and self.least_trusted(a, total) <= distance <= DBL_MAX):
                    distance = self.by_dp(a, b)
                values[at + c] = self.scaled(distance, total)
            self.mark_row(a, False)
        return 0

    cdef inline void mark_row(self, int64_t a, bint on) noexcept nogil:
        cdef int64_t node
        cdef int32_t label
        cdef double* marked
        if self.costs.by.marks:
            for node in range(self.offsets[a], self.offsets[a + 1]):
                label = self.labels[0, node]
                marked = &self.marked[self.marks[label]]
                marked[0] = max(marked[0], 0.0) + self.remove[label] if on else -1

    cdef inline double total(self, int64_t a, int64_t b) noexcept nogil:
        """The cost of deleting all of the marked row a, and inserting all of b."""
        cdef double total = self.remove_all[a] + self.insert_all[b], shared = 0
        cdef int64_t node
        cdef int32_t label, mark
        if not self.costs.by.marks:
            return total
        self.pairs += 1
        for node in range(self.offsets[b], self.offsets[b + 1]):
            label = self.labels[0, node]
            mark = self.marks[label]
            if self.marked[mark] >= 0:
                shared += self.insert[label]
                if self.counted[mark] != self.pairs:
                    self.counted[mark] = self.pairs
                    shared += self.marked[mark]
        return total - (1 - self.costs.by.discount) * shared

    cdef inline double least_trusted(self, int64_t a, double total) noexcept nogil:
        return self.rounding * (self.offsets[a + 1] - self.offsets[a] + 8) * total

    cdef inline double scaled(self, double distance, double total) noexcept nogil:
        if not self.normalize:
            return distance if self.unit == 1 else distance / self.unit
        if not total <= DBL_MAX:
            return INFINITY  # the sink reports it
        return min(1.0, distance / total) if total else 0

    cdef double by_dp(self, int64_t a, int64_t b) except -1 nogil:
        cdef Nodes first = self.nodes(a, False), second = self.nodes(b, False)
        if self.stop[0] or (not self.costs.table and identical(first, second)):
            return 0
        return self.dp.distance(first, second, &self.costs, self.stop)

    cdef inline Nodes nodes(self, int64_t item, bint mirrored) noexcept nogil:
        cdef int64_t start = self.offsets[item]
        cdef int32_t n = <int32_t>(self.offsets[item + 1] - start)
        if n == 0:
            return Nodes(NULL, NULL, 0)
        return Nodes(&self.labels[mirrored, start], &self.sizes[mirrored, start], n)

    cdef int run_lanes(self, const Tile* tile, double[::1] gains) except -1 nogil:
        cdef Py_ssize_t k, width = tile.column_stop - tile.column_start
        cdef bint mirrored = self.cells(tile, True) < self.cells(tile, False)
        if self.packed[mirrored] != tile.column_start:
            self.items.clear()
            for k in range(tile.column_start, tile.column_stop):
                self.add_item(self.columns[k], mirrored, self.cell_bytes[k])
            self.lanes[mirrored].set_columns(self.items.data(), width, self.vector_bytes)
            self.packed[mirrored] = tile.column_start
        self.items.clear()
        for k in range(tile.row_start, tile.row_stop):
            self.add_item(self.rows[k], mirrored, 0)
        # Without a table an item is 0 from itself, which by_dp sees at once.
        cdef bint skips_diagonal = tile.shape == TRIANGLE and not self.costs.table
        cdef int64_t diagonal = tile.row_start - tile.column_start
        self.lanes[mirrored].run(
            self.items.data(), self.items.size(),
            diagonal - skips_diagonal if tile.shape == TRIANGLE else width,
            self.costs, self.remove.shape[0], self.stop, &gains[0],
        )
        if skips_diagonal:
            for k in range(max(0, -diagonal), min(<int64_t>self.items.size(), width - diagonal)):
                gains[k * width + k + diagonal] = NAN
        return 0

    cdef double cells(self, const Tile* tile, bint mirrored) noexcept nogil:
        cdef double rows = 0, columns = 0
        cdef Py_ssize_t k
        for k in range(tile.row_start, tile.row_stop):
            rows += self.subforests[mirrored, self.rows[k]]
        for k in range(tile.column_start, tile.column_stop):
            columns += self.subforests[mirrored, self.columns[k]]
        return rows * columns

    cdef inline int add_item(self, int64_t item, bint mirrored, int cell_bytes) except -1 nogil:
        cdef Nodes nodes = self.nodes(item, mirrored)
        self.items.push_back(
            Item(nodes.labels, nodes.sizes, nodes.n, self.subforests[mirrored, item], cell_bytes)
        )
        return 0


cdef inline bint identical(Nodes a, Nodes b) noexcept nogil:
    cdef size_t size = a.n * sizeof(int32_t)
    return a.n == b.n and (
        a.n == 0 or memcmp(a.labels, b.labels, size) == 0 and memcmp(a.sizes, b.sizes, size) == 0
    )
