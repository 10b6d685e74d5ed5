"""The worker of edit distance matrices: a strip of rows against a panel of columns, with one
column in each SIMD lane. csrc/program.hpp has the recurrence."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport NAN
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from ..engine.tiles cimport TRIANGLE, Tile, Worker, columns_needed
from ..tree.items cimport Items, Nodes, nodes_of
from .costs cimport Costs
from .model cimport CostModel, scaled
from .pair.solver cimport PairSolver
from .shapes cimport mirror
from .tables cimport Table


cdef extern from "lanes.hpp" namespace "treekern" nogil:
    cdef struct Item:
        const int32_t* labels
        const int32_t* sizes
        int32_t n
        double subforests
        int cell_bytes

    cdef cppclass Panel:
        void set_columns(const Item* columns, size_t n, int widest_vector) except +

    cdef cppclass LaneTile:
        void run(const Panel& panel, const Item* rows, size_t n_rows, int64_t diagonal,
                 const CostModel& costs, size_t n_labels, const volatile int* stop,
                 double* gains) except +

# The lanes subtract a gain from the total cost. With float costs, each mapped node adds a rounding
# error of up to 2^-53 of the total. This is that error over the 0.5e-12 that the result may be off.
cdef double ROUNDING = 2.0 ** -53 / 0.5e-12


@cython.final
cdef class PackedPanel:
    cdef Panel panel


@cython.final
cdef class Discounts:
    """What the marks of ``TraitDistance`` save on deleting a row and inserting a column."""

    cdef vector[double] marked    # per mark: its summed costs in the row, or -1
    cdef vector[int64_t] counted  # per mark: the latest pair in which the row's share was counted
    cdef int64_t pairs

    def __init__(self, size_t n_labels):
        self.marked.assign(n_labels, -1)
        self.counted.assign(n_labels, 0)

    cdef void mark_row(self, const CostModel* costs, Nodes row, bint on) noexcept nogil:
        cdef int32_t node
        cdef double* marked
        for node in range(row.n):
            marked = &self.marked[costs.by.marks[row.labels[node]]]
            marked[0] = max(marked[0], 0.0) + costs.remove[row.labels[node]] if on else -1

    cdef double saving(self, const CostModel* costs, Nodes column) noexcept nogil:
        cdef double shared = 0
        cdef int32_t node, mark
        self.pairs += 1
        for node in range(column.n):
            mark = costs.by.marks[column.labels[node]]
            if self.marked[mark] >= 0:
                shared += costs.insert[column.labels[node]]
                if self.counted[mark] != self.pairs:
                    self.counted[mark] = self.pairs
                    shared += self.marked[mark]
        return (1 - costs.by.discount) * shared


@cython.final
cdef class LaneWorker(Worker):
    cdef Costs costs
    cdef PairSolver solver                            # takes the pairs that the lanes leave
    cdef CostModel* model                             # the solver's, from the rows to the columns
    cdef Items row_items, column_items
    cdef const int64_t[::1] rows, columns             # items, in the plan's order
    cdef const double[:, ::1] row_subforests, column_subforests  # [mirrored, item]
    cdef const double[::1] row_totals, column_totals  # per item
    cdef const uint8_t[::1] cell_bytes                # per column
    cdef size_t n_labels
    cdef double cutoff
    cdef bint transposed, symmetric, per_tile
    cdef Table table                                  # this tile's own, if any
    cdef Discounts discounts

    cdef LaneTile lanes
    cdef dict packed                                  # (first column, mirrored) -> PackedPanel
    cdef bint keeps_panels
    cdef Py_ssize_t[2] latest                         # by direction: the first column of `panels`
    cdef const Panel* panels[2]
    cdef vector[Item] items
    cdef vector[int32_t] mirror_images

    def __init__(self, planner, rows, columns, panels, transposed, symmetric):
        """See ``treekern.edit.planner`` for the arguments."""
        self.costs, self.cutoff = planner.costs, planner.cutoff
        self.row_items, self.column_items = rows.shapes.items, columns.shapes.items
        self.rows, self.columns = rows.items, columns.items
        self.row_subforests = rows.shapes.subforests
        self.column_subforests = columns.shapes.subforests
        self.row_totals, self.column_totals = rows.totals, columns.totals
        self.cell_bytes, self.n_labels = panels.cell_bytes, len(planner.inputs.vocabulary)
        self.keeps_panels = panels.packed is not None
        self.packed = panels.packed if self.keeps_panels else {}
        self.latest[0] = self.latest[1] = -1
        self.transposed, self.symmetric = transposed, symmetric
        self.solver = self.costs.borrow()
        self.model = &self.solver.costs
        self.per_tile, self.solver.per_pair = self.solver.per_pair, False
        self.discounts = Discounts(self.n_labels if self.model.by.marks else 0)
        if transposed:
            self.model.remove, self.model.insert = self.model.insert, self.model.remove
            self.transpose_table()

    def finish(self):
        self.costs.give_back(self.solver)

    cdef void transpose_table(self) noexcept:
        self.model.table_row, self.model.table_column = (
            self.model.table_column, self.model.table_row
        )

    cdef int load_table(self, const Tile* tile) except -1 with gil:
        labels = (self.row_items.labels_of(self.rows[tile.row_start:tile.row_stop]),
                  self.column_items.labels_of(self.columns[tile.column_start:tile.column_stop]))
        self.table = None  # one at a time
        self.table = self.costs.table_for(
            *labels[::-1 if self.transposed else 1], self.symmetric, self.solver.is_stopped
        )
        self.table.lend(self.model)
        if self.transposed:
            self.transpose_table()
        return 0

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, width = tile.column_stop - tile.column_start
        self.solver.stop, self.solver.n_threads = self.stop, self.n_threads
        if self.per_tile:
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
        if self.latest[mirrored] != tile.column_start:
            self.find_panel(tile.column_start, width, mirrored)
        self.list_items(self.row_items, &self.rows[tile.row_start], height,
                        &self.row_subforests[mirrored, 0], mirrored)
        # Without a table an item is 0 from itself, which the solver sees at once.
        cdef bint skips_diagonal = tile.shape == TRIANGLE and not self.model.table
        cdef int64_t diagonal = tile.row_start - tile.column_start
        self.lanes.run(
            self.panels[mirrored][0], self.items.data(), height,
            diagonal - skips_diagonal if tile.shape == TRIANGLE else width,
            self.model[0], self.n_labels, self.stop, &gains[0],
        )
        if skips_diagonal:
            for k in range(max(0, -diagonal), min(height, width - diagonal)):
                gains[k * width + k + diagonal] = NAN
        return 0

    cdef int find_panel(self, Py_ssize_t first, Py_ssize_t width, bint mirrored) except -1 with gil:
        cdef PackedPanel found = self.packed.get((first, mirrored))
        cdef Py_ssize_t k
        if found is None:
            if not self.keeps_panels:
                self.packed.pop((self.latest[mirrored], mirrored), None)
            found = PackedPanel()
            with nogil:
                self.list_items(self.column_items, &self.columns[first], width,
                                &self.column_subforests[mirrored, 0], mirrored)
                for k in range(width):
                    self.items[k].cell_bytes = self.cell_bytes[first + k]
                found.panel.set_columns(self.items.data(), width, self.solver.vector_bytes)
            found = self.packed.setdefault((first, mirrored), found)  # another thread may be first
        self.latest[mirrored], self.panels[mirrored] = first, &found.panel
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
        cdef CostModel costs = self.model[0]
        cdef double total, distance, own = self.row_totals[item]
        cdef double trusted = 0 if costs.integral else ROUNDING * (row.n + 8)
        cdef bint rounds_inserts = costs.pattern and not costs.integral
        cdef bint has_gains = self.solver.vector_bytes
        self.solver.reuse_first_tree(True)
        if costs.by.marks:
            self.discounts.mark_row(self.model, row, True)
        for c in range(0 if self.stop[0] else n):
            total = own + self.column_totals[columns[c]]
            if costs.by.marks:
                total -= self.discounts.saving(self.model, nodes_of(self.column_items, columns[c]))
            if rounds_inserts:
                trusted = ROUNDING * (row.n + nodes_of(self.column_items, columns[c]).n + 8)
            distance = total - values[c]
            if has_gains and trusted * total <= distance <= DBL_MAX:  # false for NaN
                values[c] = scaled(&costs, distance, total)
            else:
                values[c] = self.solver.score(
                    row, nodes_of(self.column_items, columns[c]), self.cutoff
                )
        if costs.by.marks:
            self.discounts.mark_row(self.model, row, False)
        return 0

    cdef double count_cells(self, const Tile* tile, bint mirrored) noexcept nogil:
        cdef double rows = 0, columns = 0
        cdef Py_ssize_t k
        for k in range(tile.row_start, tile.row_stop):
            rows += self.row_subforests[mirrored, self.rows[k]]
        for k in range(tile.column_start, tile.column_stop):
            columns += self.column_subforests[mirrored, self.columns[k]]
        return rows * columns
