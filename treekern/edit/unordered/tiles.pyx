"""Computes the tiles of a matrix of unordered distances."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport int64_t
from libc.stdlib cimport abs
from libcpp.vector cimport vector

from ...engine.tiles cimport Tile, Worker, columns_needed
from ...tree.items cimport Items, Nodes, nodes_of
from .bounds cimport Census, least_cost, take_census
from .solver cimport IMPRECISE, UnorderedScoring, UnorderedSolver, out_of_reach

# A pair by itself takes as long as this many times its nodes' pairs, and this many more, in a tile.
cdef double ALONE_FACTOR = 3, ALONE_START = 2000


@cython.final
cdef class UnorderedWorker(Worker):
    """``rows`` and ``columns`` list the items in the plan's order."""

    cdef UnorderedScoring scoring
    cdef UnorderedSolver solver
    cdef Items row_items, column_items
    cdef const int64_t[::1] rows, columns
    cdef bint symmetric
    cdef double cutoff
    cdef vector[Nodes] a, b                   # the tile's items
    cdef vector[Census] a_census, b_census

    def __init__(self, UnorderedScoring scoring not None, row_items, column_items, rows, columns,
                 bint symmetric, double cutoff):
        self.scoring, self.solver = scoring, scoring.borrow()
        self.row_items, self.column_items = row_items, column_items
        self.rows, self.columns, self.symmetric, self.cutoff = rows, columns, symmetric, cutoff

    def finish(self):
        self.scoring.give_back(self.solver)

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t i, j, n = tile.row_stop - tile.row_start
        cdef Py_ssize_t m = tile.column_stop - tile.column_start
        cdef double* out = &values[0]
        cdef double value
        self.solver.stop = self.stop
        self.load(self.row_items, &self.rows[tile.row_start], n, False, self.a, self.a_census)
        self.load(self.column_items, &self.columns[tile.column_start], m, True,
                  self.b, self.b_census)
        # A table for one pair would not show whether the costs are symmetric.
        cdef bint may_split = not self.solver.own_tables
        if may_split and n == m == 1:  # spares a large tree meeting itself
            out[0] = self.solver.score(self.a[0], self.b[0], self.cutoff)
            return 0
        cdef bint alone = may_split and self.cutoff != INFINITY and self.few_in_reach(tile, out)
        if not alone:
            self.solver.a, self.solver.b = self.a, self.b
            self.solver.compare(self.symmetric, False)
            for i in range(n):
                for j in range(columns_needed(tile, tile.row_start + i)):
                    out[i * m + j] = self.solver.value(
                        i, j, self.a_census[i].total + self.b_census[j].total
                    )
        for i in range(n if alone or not self.solver.costs.integral else 0):
            for j in range(columns_needed(tile, tile.row_start + i)):
                value = out[i * m + j]
                if value == IMPRECISE and alone:
                    out[i * m + j] = self.solver.score(self.a[i], self.b[j], INFINITY)
                elif value == IMPRECISE and not self.stop[0]:
                    out[i * m + j] = self.solver.traced_value(self.a[i], self.b[j])
        return 0

    cdef int load(self, Items items, const int64_t* chosen, Py_ssize_t n, bint inserted,
                  vector[Nodes]& nodes, vector[Census]& census) except -1 nogil:
        cdef Py_ssize_t k
        nodes.resize(n)
        census.resize(n)
        for k in range(n):
            nodes[k] = nodes_of(items, chosen[k])
            take_census(nodes[k], self.solver.total(nodes[k], inserted), &census[k])
        return 0

    cdef bint few_in_reach(self, const Tile* tile, double* out) noexcept nogil:
        """Rule out the pairs above the cutoff, unless the rest would take longer than the tile.

        The rest are left IMPRECISE.
        """
        cdef Py_ssize_t i, j, m = self.b.size()
        cdef double indel = self.solver.least_indel, rename = self.solver.costs.least_rename
        cdef double budget = count_nodes(self.a) * count_nodes(self.b)
        cdef const Census* x
        cdef const Census* y
        for i in range(<Py_ssize_t>self.a.size()):
            x = &self.a_census[i]
            for j in range(columns_needed(tile, tile.row_start + i)):
                y = &self.b_census[j]
                out[i * m + j] = DBL_MAX
                if not (
                    out_of_reach(self.solver, abs(x.n_nodes - y.n_nodes) * indel, x, y, self.cutoff)
                    or out_of_reach(self.solver, least_cost(x, y, indel, rename), x, y, self.cutoff)
                ):
                    out[i * m + j] = IMPRECISE
                    budget -= ALONE_FACTOR * x.n_nodes * y.n_nodes + ALONE_START
            if budget < 0:
                return False
        return True


cdef double count_nodes(const vector[Nodes]& items) noexcept nogil:
    cdef size_t k
    cdef double total = 0
    for k in range(items.size()):
        total += items[k].n
    return total
