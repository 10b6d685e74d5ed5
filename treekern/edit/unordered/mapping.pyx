"""A cheapest mapping between the nodes of two unordered trees."""

cimport cython
from libc.float cimport DBL_MAX
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from ...engine.small cimport SmallJob, borrow_pair, give_back
from ...engine.tiles cimport Tile, Worker, refuse_overflow
from ...tree.items cimport Items, Nodes, nodes_of
from ..costs cimport Costs
from .gains cimport cost_of
from .solver cimport UnorderedScoring, UnorderedSolver

from ..mapping import run_on_pair


def map_unordered(measure, a, b):
    """For two Trees or Forests, by postorder: each node of a's partner or -1, the cost of renaming
    or deleting it, and the cost of inserting each node of b."""
    cdef Mapper mapper = Mapper()
    cdef SmallJob job = borrow_pair(a, b)
    if job is None:
        inputs = measure._inputs(measure._corpus([a]), measure._corpus([b]), paired=True)
        mapper.start(measure._scoring(inputs), nodes_of(<Items?>inputs.rows.items, 0),
                     nodes_of(<Items?>inputs.columns.items, 0))
        run_on_pair(inputs, mapper.scoring, mapper)
        return mapper.result()
    mapper.start(job.scoring_for(measure), nodes_of(job, 0), nodes_of(job, 1))
    mapper.solver.map_nodes(mapper.a, mapper.b)
    found = mapper.result()
    give_back(job)
    return found


def map_by_nodes(vector[int32_t] a_sizes, vector[int32_t] b_sizes, const double[::1] given):
    """The same for a small pair without labels, whose costs go by node.

    ``given`` has each deletion, each insertion, and each rename by rows, all of them checked.
    """
    cdef int32_t k, n = <int32_t>a_sizes.size(), m = <int32_t>b_sizes.size()
    if n + m == 0:
        return [], [], []
    cdef vector[int32_t] labels
    cdef vector[int64_t] rows, columns
    for k in range(max(n, m)):
        labels.push_back(k)
        rows.push_back(<int64_t>k * m)
        columns.push_back(k)
    cdef Costs costs = Costs()
    costs.model.remove, costs.model.insert, costs.model.unit = &given[0], &given[0] + n, 1
    costs.model.table = &given[0] + n + m
    costs.model.table_row, costs.model.table_column = rows.data(), columns.data()
    cdef Mapper mapper = Mapper()
    mapper.start(UnorderedScoring(costs, None), Nodes(labels.data(), a_sizes.data(), n, NULL),
                 Nodes(labels.data(), b_sizes.data(), m, NULL))
    mapper.solver.map_nodes(mapper.a, mapper.b)
    return mapper.result()


@cython.final
cdef class Mapper(Worker):
    cdef UnorderedScoring scoring
    cdef UnorderedSolver solver
    cdef Nodes a, b

    cdef int start(self, UnorderedScoring scoring, Nodes a, Nodes b) except -1:
        self.scoring, self.solver, self.a, self.b = scoring, scoring.borrow(), a, b
        if not self.solver.total(a, False) + self.solver.total(b, True) <= DBL_MAX:
            refuse_overflow()
        return 0

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        self.solver.stop = self.stop
        return self.solver.map_nodes(self.a, self.b)

    cdef tuple result(self):
        cdef UnorderedSolver solver = self.solver
        cdef double unit = solver.costs.unit
        cdef int node
        found = (
            [solver.partners[node] for node in range(self.a.n)],
            [solver.cost_in_a(node) / unit for node in range(self.a.n)],
            [cost_of(&solver.costs, solver.costs.insert, self.b.labels[node]) / unit
             for node in range(self.b.n)],
        )
        self.scoring.give_back(solver)
        return found
