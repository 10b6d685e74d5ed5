"""The tile routine of edit distance: SIMD lanes where they serve, and one pair at a time else."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from .items cimport Items, Nodes, nodes_of
from .pair cimport PairSolver
from .prices cimport Prices, scaled
from .shapes cimport mirror
from .tiles cimport TRIANGLE, Tile, Worker, columns_needed

import numpy as np

# The lanes subtract a gain from the total cost. With float costs, each mapped node adds a rounding
# error of up to 2^-53 of the total. This is that error over the 0.5e-12 that the result may be off.
cdef double ROUNDING = 2.0 ** -53 / 0.5e-12


def supports(int vector_bytes):
    return has_vectors(vector_bytes)


cdef class PairWorker(Worker):
    """Takes one pair at a time."""

    def __init__(self, job):
        """``job`` is a ``treekern.engine.edit.EditJob``."""
        self.row_items, self.column_items = job.row_side.items, job.column_side.items
        self.rows, self.columns, self.prices = job.rows, job.columns, Prices(job.costs)
        self.table_for, self.per_tile = job.costs.rename, callable(job.costs.rename)
        self.mirrored, self.cutoff = job.mirrored, job.cutoff
        self.solver = PairSolver()
        self.solver.vector_bytes = job.vector_bytes

    def is_stopped(self):
        return self.stop[0] != 0

    cdef int start_tile(self) noexcept nogil:
        self.solver.stop, self.solver.n_threads = self.stop, self.n_threads
        return 0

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
        self.start_tile()
        self.load_table(tile)
        for row in range(tile.row_start, tile.row_stop):
            values[row - tile.row_start] = self.solver.measure(
                nodes_of(self.row_items, self.rows[row]),
                nodes_of(self.column_items, self.columns[row]), self.prices, self.cutoff,
            )
        return 0


@cython.final
cdef class LaneWorker(PairWorker):
    """Takes a strip of rows against a band of columns, with one column a lane."""

    cdef const double[:, ::1] row_subforests, column_subforests  # [mirrored, item]
    cdef const double[::1] row_totals, column_totals  # per item: deleting or inserting all of it
    cdef const uint8_t[::1] cell_bytes                # per column
    cdef size_t n_labels
    # A band as it stands, and mirrored. Cython would neither construct nor destroy a C array.
    cdef vector[LaneTile] lanes
    cdef Py_ssize_t[2] packed  # the first column that each of them holds
    cdef vector[Item] items
    cdef vector[int32_t] mirror_images

    def __init__(self, job, totals, cell_bytes, n_labels):
        super().__init__(job)
        self.row_subforests = job.row_side.subforests
        self.column_subforests = job.column_side.subforests
        self.row_totals, self.column_totals = totals
        self.cell_bytes, self.n_labels = cell_bytes, n_labels
        self.lanes.resize(2)
        self.packed[0] = self.packed[1] = -1

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, width = tile.column_stop - tile.column_start
        self.start_tile()
        self.load_table(tile)
        if self.solver.vector_bytes:
            self.run_lanes(tile, values)
        for row in range(tile.row_start, tile.row_stop):
            self.finish_row(self.rows[row], &self.columns[tile.column_start],
                            columns_needed(tile, row), &values[(row - tile.row_start) * width])
        return 0

    cdef int run_lanes(self, const Tile* tile, double[::1] gains) except -1 nogil:
        cdef Py_ssize_t k, width = tile.column_stop - tile.column_start
        cdef Py_ssize_t height = tile.row_stop - tile.row_start
        cdef bint mirrored = self.count_cells(tile, True) < self.count_cells(tile, False)
        if self.packed[mirrored] != tile.column_start:
            self.list_items(self.column_items, &self.columns[tile.column_start], width,
                            &self.column_subforests[mirrored, 0], mirrored)
            for k in range(width):
                self.items[k].cell_bytes = self.cell_bytes[tile.column_start + k]
            self.lanes[mirrored].set_columns(self.items.data(), width, self.solver.vector_bytes)
            self.packed[mirrored] = tile.column_start
        self.list_items(self.row_items, &self.rows[tile.row_start], height,
                        &self.row_subforests[mirrored, 0], mirrored)
        # Without a table an item is 0 from itself, which the solver sees at once.
        cdef bint skips_diagonal = tile.shape == TRIANGLE and not self.prices.costs.table
        cdef int64_t diagonal = tile.row_start - tile.column_start
        self.lanes[mirrored].run(
            self.items.data(), height,
            diagonal - skips_diagonal if tile.shape == TRIANGLE else width,
            self.prices.costs, self.n_labels, self.stop, &gains[0],
        )
        if skips_diagonal:
            for k in range(max(0, -diagonal), min(height, width - diagonal)):
                gains[k * width + k + diagonal] = NAN
        return 0

    cdef int list_items(
        self, Items items, const int64_t* chosen, Py_ssize_t n, const double* subforests,
        bint mirrored,
    ) except -1 nogil:
        cdef Py_ssize_t k, room = 0
        cdef Nodes tree
        for k in range(n if mirrored else 0):
            room += 3 * nodes_of(items, chosen[k]).n
        self.mirror_images.resize(room)
        cdef int32_t* image = self.mirror_images.data()
        self.items.clear()
        for k in range(n):
            tree = nodes_of(items, chosen[k])
            if mirrored:
                mirror(tree, image, image + tree.n, image + 2 * tree.n)
                tree.labels, tree.sizes, image = image, image + tree.n, image + 2 * tree.n
            self.items.push_back(Item(tree.labels, tree.sizes, tree.n, subforests[chosen[k]], 0))
        return 0

    cdef int finish_row(
        self, int64_t item, const int64_t* columns, Py_ssize_t n, double* values
    ) except -1 nogil:
        """Turn the lanes' gains into distances. A pair that they skipped is solved alone, and so
        is one where float rounding could pass 1e-12."""
        cdef Py_ssize_t c
        cdef Nodes row = nodes_of(self.row_items, item)
        cdef double total, distance, own = self.row_totals[item]
        cdef double trusted = 0 if self.prices.costs.whole else ROUNDING * (row.n + 8)
        cdef bint has_gains = self.solver.vector_bytes, marks = self.prices.costs.by.marks != NULL
        self.solver.pin(True)
        if marks:
            self.prices.mark_row(row, True)
        for c in range(0 if self.stop[0] else n):
            total = own + self.column_totals[columns[c]]
            if marks:
                total -= self.prices.discounts(nodes_of(self.column_items, columns[c]))
            distance = total - values[c]
            if has_gains and trusted * total <= distance <= DBL_MAX:  # false for NaN
                values[c] = scaled(self.prices, distance, total)
                continue
            if marks:
                self.prices.mark_row(row, False)
            values[c] = self.solver.measure(
                row, nodes_of(self.column_items, columns[c]), self.prices, self.cutoff
            )
            if marks:
                self.prices.mark_row(row, True)
        if marks:
            self.prices.mark_row(row, False)
        return 0

    cdef double count_cells(self, const Tile* tile, bint mirrored) noexcept nogil:
        cdef double rows = 0, columns = 0
        cdef Py_ssize_t k
        for k in range(tile.row_start, tile.row_stop):
            rows += self.row_subforests[mirrored, self.rows[k]]
        for k in range(tile.column_start, tile.column_stop):
            columns += self.column_subforests[mirrored, self.columns[k]]
        return rows * columns


@cython.final
cdef class MappingWorker(PairWorker):
    """Finds the optimal mapping of one pair. See ``PairSolver.map_nodes`` for the three arrays."""

    cdef int32_t[::1] partners
    cdef double[::1] a_costs, b_costs

    def __init__(self, job, partners, a_costs, b_costs, textbook):
        super().__init__(job)
        self.solver.textbook = textbook
        self.partners, self.a_costs, self.b_costs = partners, a_costs, b_costs

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        self.start_tile()
        self.load_table(tile)
        if not self.stop[0]:
            values[0] = self.solver.map_nodes(
                nodes_of(self.row_items, self.rows[0]),
                nodes_of(self.column_items, self.columns[0]),
                &self.prices.costs, self.partners, self.a_costs, self.b_costs,
            )
        return 0
