"""The tile routine of edit distance: SIMD lanes where they serve, and one pair at a time else."""

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp

from .pair cimport PairSolver
from .prices cimport Prices
from .side cimport Nodes
from .tiles cimport PAIRED, TRIANGLE, Tile, Worker, columns_needed

import numpy as np

# The lanes subtract a gain from the total cost. With float costs, each mapped node adds a rounding
# error of up to 2^-53 of the total. This is that error over the 0.5e-12 that the result may be off.
cdef double ROUNDING = 2.0 ** -53 / 0.5e-12


def supports(int vector_bytes):
    return has_vectors(vector_bytes)


cdef class EditWorker(Worker):
    def __init__(self, job):
        """``job`` is a ``treekern.engine.edit.EditJob``."""
        self.labels, self.sizes, self.subforests, self.offsets = job.shapes
        self.rows, self.columns, self.cell_bytes = job.rows, job.columns, job.cell_bytes
        self.prices = Prices(job.costs)
        self.table_for, self.per_tile = job.costs.rename, callable(job.costs.rename)
        self.normalize, self.vector_bytes, self.cutoff = job.normalize, job.vector_bytes, job.cutoff
        self.mirrored = job.mirrored
        self.solver = PairSolver()
        self.packed[0] = self.packed[1] = -1

    def is_stopped(self):
        return self.stop[0] != 0

    cdef int load_table(self, const Tile* tile) except -1 nogil:
        if self.per_tile:
            with gil:
                table = self.table_for(
                    np.asarray(self.rows[tile.row_start:tile.row_stop]),
                    np.asarray(self.columns[tile.column_start:tile.column_stop]),
                    self.mirrored,
                    self.is_stopped,
                )
                self.prices.use_table(table)
        return 0

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row
        self.load_table(tile)
        if tile.shape != PAIRED:
            return self.compute_all(tile, values)
        for row in range(tile.row_start, tile.row_stop):
            values[row - tile.row_start] = self.compute_pair(
                self.rows[row], self.columns[row], self.cutoff
            )
        return 0

    cdef double compute_pair(self, int64_t a, int64_t b, double cutoff) except -1 nogil:
        mark_row(self, a, True)
        cdef double total = total_cost(self, a, b)
        mark_row(self, a, False)
        if cutoff != INFINITY:
            cutoff *= total if self.normalize else self.prices.unit
        return scaled(self, solve(self, a, b, cutoff), total)

    cdef int compute_all(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, width = tile.column_stop - tile.column_start
        if self.vector_bytes:
            run_lanes(self, tile, values)
        for row in range(tile.row_start, tile.row_stop):
            finish_row(self, self.rows[row], &self.columns[tile.column_start],
                       columns_needed(tile, row), &values[(row - tile.row_start) * width])
        return 0

    cdef int compute_chosen(self, Py_ssize_t row, double* values) except -1 nogil:
        """One row against the columns in `chosen`, on the lanes. That list is used up."""
        cdef int64_t a = self.rows[row]
        cdef size_t k, n = self.chosen.size()
        cdef double[2] cells = [0, 0]
        for k in range(n):
            cells[0] += self.subforests[0, a] * self.subforests[0, self.columns[self.chosen[k]]]
            cells[1] += self.subforests[1, a] * self.subforests[1, self.columns[self.chosen[k]]]
        cdef bint mirrored = cells[1] < cells[0]
        self.items.clear()
        for k in range(n):
            add_item(self, self.columns[self.chosen[k]], mirrored, self.cell_bytes[self.chosen[k]])
            self.chosen[k] = self.columns[self.chosen[k]]
        self.lanes[2].set_columns(self.items.data(), n, self.vector_bytes)
        add_item(self, a, mirrored, 0)
        self.lanes[2].run(&self.items[n], 1, n, self.prices.costs, self.prices.remove.shape[0],
                          self.stop, values)
        return finish_row(self, a, self.chosen.data(), n, values)


cdef int run_lanes(EditWorker self, const Tile* tile, double[::1] gains) except -1 nogil:
    cdef Py_ssize_t k, width = tile.column_stop - tile.column_start
    cdef bint mirrored = count_cells(self, tile, True) < count_cells(self, tile, False)
    if self.packed[mirrored] != tile.column_start:
        self.items.clear()
        for k in range(tile.column_start, tile.column_stop):
            add_item(self, self.columns[k], mirrored, self.cell_bytes[k])
        self.lanes[mirrored].set_columns(self.items.data(), width, self.vector_bytes)
        self.packed[mirrored] = tile.column_start
    self.items.clear()
    for k in range(tile.row_start, tile.row_stop):
        add_item(self, self.rows[k], mirrored, 0)
    # Without a table an item is 0 from itself, which `solve` sees at once.
    cdef bint skips_diagonal = tile.shape == TRIANGLE and not self.prices.costs.table
    cdef int64_t diagonal = tile.row_start - tile.column_start
    self.lanes[mirrored].run(
        self.items.data(), self.items.size(),
        diagonal - skips_diagonal if tile.shape == TRIANGLE else width,
        self.prices.costs, self.prices.remove.shape[0], self.stop, &gains[0],
    )
    if skips_diagonal:
        for k in range(max(0, -diagonal), min(<int64_t>self.items.size(), width - diagonal)):
            gains[k * width + k + diagonal] = NAN
    return 0


cdef int finish_row(
    EditWorker self, int64_t a, const int64_t* columns, Py_ssize_t n, double* values
) except -1 nogil:
    """Turn the lanes' gains into distances. A pair that they skipped or blurred is solved alone."""
    cdef Py_ssize_t c
    cdef double total, distance, trusted = 0
    if not self.prices.costs.whole:
        trusted = ROUNDING * (self.offsets[a + 1] - self.offsets[a] + 8)
    mark_row(self, a, True)
    for c in range(0 if self.stop[0] else n):
        total = total_cost(self, a, columns[c])
        distance = total - values[c]
        if not (self.vector_bytes and trusted * total <= distance <= DBL_MAX):  # false for NaN
            distance = solve(self, a, columns[c], INFINITY)
        values[c] = scaled(self, distance, total)
    mark_row(self, a, False)
    return 0


cdef double solve(EditWorker self, int64_t a, int64_t b, double cutoff) except -1 nogil:
    cdef Nodes first = nodes_of(self, a, False), second = nodes_of(self, b, False)
    if self.stop[0] or (not self.prices.costs.table and identical(first, second)):
        return 0
    self.solver.n_threads = self.n_threads
    return self.solver.distance(first, second, &self.prices.costs, cutoff, self.stop)


cdef inline void mark_row(EditWorker self, int64_t a, bint on) noexcept nogil:
    if self.prices.costs.by.marks:
        self.prices.mark_row(nodes_of(self, a, False), on)


cdef inline double total_cost(EditWorker self, int64_t a, int64_t b) noexcept nogil:
    """Of deleting all of the marked row a, and inserting all of b."""
    cdef double total = self.prices.remove_all[a] + self.prices.insert_all[b]
    if self.prices.costs.by.marks:
        total -= self.prices.discounts(nodes_of(self, b, False))
    return total


cdef inline double scaled(EditWorker self, double distance, double total) noexcept nogil:
    if not self.normalize:
        return distance if self.prices.unit == 1 else distance / self.prices.unit
    if not total <= DBL_MAX:
        return INFINITY  # the sink reports it
    return min(1.0, distance / total) if total else 0


cdef double count_cells(EditWorker self, const Tile* tile, bint mirrored) noexcept nogil:
    cdef double rows = 0, columns = 0
    cdef Py_ssize_t k
    for k in range(tile.row_start, tile.row_stop):
        rows += self.subforests[mirrored, self.rows[k]]
    for k in range(tile.column_start, tile.column_stop):
        columns += self.subforests[mirrored, self.columns[k]]
    return rows * columns


cdef inline int add_item(
    EditWorker self, int64_t item, bint mirrored, int cell_bytes
) except -1 nogil:
    cdef Nodes nodes = nodes_of(self, item, mirrored)
    self.items.push_back(
        Item(nodes.labels, nodes.sizes, nodes.n, self.subforests[mirrored, item], cell_bytes)
    )
    return 0


cdef inline bint identical(Nodes a, Nodes b) noexcept nogil:
    cdef size_t size = a.n * sizeof(int32_t)
    return a.n == b.n and (
        a.n == 0 or memcmp(a.labels, b.labels, size) == 0 and memcmp(a.sizes, b.sizes, size) == 0
    )
