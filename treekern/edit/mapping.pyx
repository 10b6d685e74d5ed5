"""An optimal mapping between the nodes of one pair."""

cimport cython
from libc.float cimport DBL_MAX
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..engine.small cimport SmallJob, borrow_pair, give_back
from ..engine.tiles cimport Tile, Worker, refuse_overflow
from ..tree.items cimport Items, Nodes, nodes_of
from .costs cimport Costs
from .shapes cimport mirror_places

import numpy as np

from ..engine.plan import Plan
from ..engine.run import run
from ..engine.tiles import Shape, Sink


def map_nodes(measure, a, b, bint textbook=False):
    """``a`` and ``b`` are Trees or Forests.

    ``textbook`` breaks ties as plain Zhang-Shasha does, and not in favour of keeping nodes.
    """
    cdef NodeMapping mapping = NodeMapping.__new__(NodeMapping)
    cdef SmallJob job = borrow_pair(a, b)
    cdef Costs costs
    if job is not None:
        costs = job.scoring_for(measure)
        mapping.start(costs, nodes_of(job, 0), nodes_of(job, 1), textbook)
        mapping.solve()
        give_back(job)
    else:
        inputs = measure._inputs(measure._corpus([a]), measure._corpus([b]), paired=True)
        costs = measure._scoring(inputs)
        mapping.start(costs, nodes_of(<Items?>inputs.rows.items, 0),
                      nodes_of(<Items?>inputs.columns.items, 0), textbook)
        run_on_pair(inputs, costs, mapping)
    mapping.end(costs)
    return mapping


def run_on_pair(inputs, scoring, worker):
    """Run a worker that keeps its own result on the inputs' only pair, so that Ctrl-C stops it."""
    cells = 6.0 * inputs.rows.sizes[0] * inputs.columns.sizes[0] + 100
    run_once(worker, cells * scoring.cell_time)


def run_once(worker, double cells):
    """As a job of one tile, for which ``cells`` is the estimate."""
    only, cuts = np.zeros(1, np.int64), np.arange(2, dtype=np.int64)
    run(Plan(Shape.PAIRED, only, only, cuts, cuts, lambda: worker, cells), Sink())


def known_mapping(a_sizes, b_sizes, list partners, list costs):
    """A mapping that was found elsewhere. ``costs`` has those of a, and then those of b."""
    cdef NodeMapping mapping = NodeMapping.__new__(NodeMapping)
    mapping.a.n, mapping.b.n, mapping.unit = len(a_sizes), len(b_sizes), 1
    mapping.numbers = partners + preorder_of(a_sizes) + preorder_of(b_sizes) + [0] * len(a_sizes)
    mapping.prices = costs
    return mapping


def preorder_of(vector[int32_t] sizes):
    """Each node's place in preorder, from the subtrees' sizes in postorder."""
    cdef vector[int32_t] places = sizes, scratch
    scratch.resize(sizes.size() + 1)
    preorder_places(Nodes(NULL, sizes.data(), <int32_t>sizes.size(), NULL), places.data(),
                    scratch.data())
    return places


@cython.final
cdef class NodeMapping(Worker):
    """Its lists go by postorder. For a large pair, it is also the worker that finds them."""

    cdef int start(self, Costs costs, Nodes a, Nodes b, bint textbook) except -1:
        self.solver, self.a, self.b, self.unit = costs.borrow(), a, b, costs.model.unit
        self.solver.textbook = textbook
        self.numbers.resize(2 * a.n + b.n + max(a.n, b.n))
        self.prices.resize(a.n + b.n)
        return 0

    cdef void end(self, Costs costs) noexcept:
        costs.give_back(self.solver)
        self.solver = None

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        self.solver.stop, self.solver.n_threads = self.stop, self.n_threads
        return self.solve()

    cdef int solve(self) except -1 nogil:
        cdef int32_t n = self.a.n, m = self.b.n
        cdef int32_t* numbers = self.numbers.data()
        cdef double* prices = self.prices.data()
        if not self.solver.map_nodes(self.a, self.b, numbers, prices, prices + n) <= DBL_MAX:
            refuse_overflow()
        preorder_places(self.a, numbers + n, numbers + 2 * n + m)
        preorder_places(self.b, numbers + 2 * n, numbers + 2 * n + m)
        return 0

    @property
    def partners(self):
        """Per node of a: its node of b, or -1."""
        return [self.numbers[v] for v in range(self.a.n)]

    @property
    def a_costs(self):
        """Of renaming or deleting each node."""
        return [self.prices[v] / self.unit for v in range(self.a.n)]

    @property
    def b_costs(self):
        """Of inserting each node, if that is what happens to it."""
        return [self.prices[self.a.n + w] / self.unit for w in range(self.b.n)]

    @property
    def a_preorder(self):
        """Each node's place in preorder."""
        return [self.numbers[self.a.n + v] for v in range(self.a.n)]

    @property
    def b_preorder(self):
        return [self.numbers[2 * self.a.n + w] for w in range(self.b.n)]

    def pairs(self, a_numbers=None, b_numbers=None):
        """The mapped nodes in a's preorder, by the given numbers or else by their preorder."""
        cdef int32_t v, w, k, n = self.a.n
        cdef int32_t* nodes = self.numbers.data() + 2 * n + self.b.n
        cdef list pairs = []
        for v in range(n):
            nodes[self.numbers[n + v]] = v
        for k in range(n):
            v = nodes[k]
            w = self.numbers[v]
            if w >= 0:
                pairs.append((k if a_numbers is None else a_numbers[v],
                              self.numbers[2 * n + w] if b_numbers is None else b_numbers[w]))
        return pairs


cdef void preorder_places(Nodes tree, int32_t* places, int32_t* scratch) noexcept nogil:
    cdef int32_t node
    mirror_places(tree.sizes, tree.n, places, scratch)
    for node in range(tree.n):
        places[node] = tree.n - 1 - places[node]
