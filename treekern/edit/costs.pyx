"""An edit distance's costs for one job: arrays over its labels, in integers where they can be."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, rint
from libc.stdint cimport int32_t, int64_t

from ..engine.scorer cimport PairScorer, Scoring, ScratchCache
from ..tree.items cimport Items, nodes_of
from .model cimport extend_unit, set_constants, sums_are_exact
from .pair.solver cimport PairSolver
from .shapes cimport total_cost
from .simd cimport vector_bytes
from .tables cimport Table, as_cost, labels_at

import numpy as np

from .._util.memory import memory_limit
from ..engine.plan import AsymmetricError
from .tables import require_transposes
from .tile_tables import TileTables

FULL_TABLE = 1 << 26  # the most label pairs in a table for the whole job, which then takes 537 MB
cdef double SMALL_TABLE = 1 << 16  # built even for pairs that would meet few of its entries
cdef double ALWAYS_FITS = 1 << 24  # a larger table must save calls, and fit with room to spare
cdef double CALL_CELLS = 1_000     # what a call to the user's cost is counted as

solvers = ScratchCache(PairSolver)


@cython.final
cdef class Costs(Scoring):
    @staticmethod
    def constant(double delete, double insert, double rename, bint normalize):
        cdef Costs self = Costs()
        self.memory = [delete, insert, rename]
        set_constants(&self.model, self.memory.data())
        self.most_remove, self.most_insert = self.memory[0], self.memory[1]
        self.least_indel, self.model.normalize = min(self.memory[0], self.memory[1]), normalize
        return self

    @staticmethod
    def by_label(labels, delete, insert, rename, bint normalize):
        """Each cost is a number or a callable. ``labels`` is the job's ``Labels``."""
        cdef Costs self = for_vocabulary(labels.vocabulary, normalize)
        old, new = labels.row_labels, labels.column_labels
        self.memory.assign(self.memory.size(), -1)
        self.most_remove = self.fill(<double*>self.model.remove, "delete", delete, old)
        self.most_insert = self.fill(<double*>self.model.insert, "insert", insert, new)
        cdef size_t label, n = self.memory.size() // 2
        for label in range(n):  # of a label on one side only, the other cost plays no part
            if min(self.memory[label], self.memory[n + label]) < 0:
                self.memory[label] = max(self.memory[label], self.memory[n + label], 0.0)
                self.memory[n + label] = self.memory[label]
        if not callable(rename):
            self.model.rename = self.model.least_rename = self.model.most_rename = rename
        elif fits_one_table(len(old) * len(new), labels):
            self.table = Table(rename, self.vocabulary, old, new)
            self.table.lend(&self.model)
            self.model.least_rename, self.model.most_rename = self.table.least, self.table.most
        else:
            self.table_for = TileTables(rename, self.vocabulary)
            return self
        self.make_integral(labels.most_nodes)
        return self

    @staticmethod
    def by_traits(vocabulary, traits, bint normalize):
        """``traits`` is a ``treekern.edit.traits.Traits``."""
        cdef Costs self = for_vocabulary(vocabulary, normalize)
        cdef const double[::1] weights = traits.weights
        cdef const int32_t[:, ::1] numbers = traits.numbers
        cdef const int32_t[::1] marks = traits.marks
        self.traits, self.model.by.factors = traits, traits.factors
        if weights.shape[0]:
            self.model.remove = self.model.insert = &weights[0]
            self.model.by.traits, self.model.by.discount = &numbers[0, 0], traits.discount
            self.model.by.marks = &marks[0] if traits.discount != 1 else NULL
            self.most_remove = self.most_insert = traits.weights.max()
            self.least_indel = traits.weights.min() * traits.discount
        return self

    def for_patterns(self, int32_t wildcard):
        """Make these the costs of finding a pattern. ``wildcard`` is a label id, or -1."""
        self.model.pattern, self.model.wildcard = True, wildcard
        self.model.most_insert = self.most_insert
        return self

    cdef double fill(self, double* costs, str name, given, ids) except -1:
        """Returns the greatest cost."""
        cdef const int32_t[::1] used = ids
        cdef list labels = labels_at(self.vocabulary, used) if callable(given) else None
        cdef double cost = given if labels is None else 0, most = 0
        cdef Py_ssize_t k
        for k in range(used.shape[0]):
            if labels is not None:
                cost = as_cost(given(labels[k]), name, (labels[k],))
            costs[used[k]] = cost
            self.least_indel, most = min(self.least_indel, cost), max(most, cost)
        return most

    cdef int make_integral(self, double most_nodes) except -1:
        cdef double* renames = <double*>self.model.table if self.model.table else &self.model.rename
        cdef size_t k, n_renames = self.table.values.size if self.model.table else 1
        cdef int64_t unit = extend_unit(1, self.memory.data(), self.memory.size())
        unit = extend_unit(unit, renames, n_renames)
        cdef double dearest = max(self.most_remove, self.most_insert, self.model.most_rename)
        self.model.integral = unit and sums_are_exact(unit * dearest, most_nodes)
        if not self.model.integral or unit == 1:
            return 0
        self.model.unit = unit
        for k in range(self.memory.size()):
            self.memory[k] = rint(self.memory[k] * unit)
        for k in range(n_renames):
            renames[k] = rint(renames[k] * unit)
        self.model.least_rename = rint(self.model.least_rename * unit)
        self.model.most_rename = rint(self.model.most_rename * unit)
        self.most_remove = rint(self.most_remove * unit)
        self.most_insert = rint(self.most_insert * unit)
        self.least_indel = min(rint(self.least_indel * unit), DBL_MAX)
        return 0

    @property
    def integral(self):
        return self.model.integral

    @property
    def normalize(self):
        return self.model.normalize

    @property
    def unit(self):
        return self.model.unit

    @property
    def least_rename(self):
        """A lower bound, between unequal labels."""
        return self.model.least_rename

    @property
    def most_indel(self):
        return max(self.most_remove, self.most_insert)

    @property
    def cell_time(self):
        return 1 if self.table_for is None else CALL_CELLS

    def totals(self, Items items not None, bint inserted):
        """The cost of deleting, or of inserting, all of each item."""
        cdef const double* costs = self.model.insert if inserted else self.model.remove
        cdef double[::1] sums = np.empty(items.n)
        cdef Py_ssize_t item
        for item in range(items.n):
            sums[item] = (nodes_of(items, item).n * costs[0] if self.model.uniform
                          else total_cost(costs, nodes_of(items, item)))
        return sums.base

    def require_symmetric(self):
        """As far as that can be told before the tiles run."""
        cdef Py_ssize_t label
        cdef double unit = self.model.unit
        if self.model.pattern:
            raise AsymmetricError("a pattern is looked for in a tree, and not the reverse")
        for label in range(1 if self.model.uniform else len(self.vocabulary)):
            if self.model.remove[label] != self.model.insert[label]:
                what = "" if self.model.uniform else f"{self.vocabulary[label]!r} "
                raise AsymmetricError(f"deleting {what}costs {self.model.remove[label] / unit}, "
                                      f"and inserting {self.model.insert[label] / unit}")
        if self.table is not None:
            values, labels = self.table.values, self.table.old
            noise = self.table.noise * unit
            require_transposes(values, values, labels, labels, self.vocabulary, noise, unit)

    cdef PairScorer borrow(self):
        cdef PairSolver solver = <PairSolver>solvers.borrow()
        solver.reset()
        solver.costs, solver.vector_bytes = self.model, vector_bytes()
        solver.table_for, solver.per_pair = self.table_for, self.table_for is not None
        return solver

    cdef void give_back(self, PairScorer scorer) noexcept:
        (<PairSolver>scorer).table_for = (<PairSolver>scorer).table = None
        if not scorer.too_large_to_keep:
            solvers.give_back(scorer)


cdef Costs for_vocabulary(vocabulary, bint normalize):
    cdef Costs costs = Costs()
    cdef size_t n = len(vocabulary)
    costs.memory.resize(2 * n)
    costs.model.remove, costs.model.insert = costs.memory.data(), costs.memory.data() + n
    costs.model.unit, costs.model.most_rename, costs.model.normalize = 1, INFINITY, normalize
    costs.vocabulary, costs.least_indel = vocabulary, DBL_MAX
    return costs


cdef bint fits_one_table(double n_entries, labels) except -1:
    if n_entries > min(FULL_TABLE, max(SMALL_TABLE, <double>labels.node_pairs)):
        return False
    return n_entries <= ALWAYS_FITS or (
        4 * n_entries <= labels.node_pairs and 8 * n_entries <= memory_limit() / 8
    )
