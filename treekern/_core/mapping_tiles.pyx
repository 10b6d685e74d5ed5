"""The tile routine that finds the optimal mapping of one pair, as well as its cost."""

cimport cython
from libc.stdint cimport int32_t

from .edit_tiles cimport EditWorker, nodes_of
from .tiles cimport Tile


@cython.final
cdef class MappingWorker(EditWorker):
    """See ``PairSolver.map_nodes`` for the three arrays, which it fills."""

    cdef int32_t[::1] partners
    cdef double[::1] a_costs, b_costs

    def __init__(self, job, partners, a_costs, b_costs, textbook):
        super().__init__(job)
        self.solver.textbook = textbook
        self.partners, self.a_costs, self.b_costs = partners, a_costs, b_costs

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        self.load_table(tile)
        if not self.stop[0]:
            self.solver.n_threads = self.n_threads
            values[0] = self.solver.map_nodes(
                nodes_of(self, self.rows[0], False), nodes_of(self, self.columns[0], False),
                &self.prices.costs, self.stop, self.partners, self.a_costs, self.b_costs,
            )
        return 0
