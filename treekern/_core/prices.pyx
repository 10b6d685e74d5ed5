"""One thread's view of ``treekern.engine.costs.Costs``."""

cimport cython
from libc.stdint cimport int32_t

from .items cimport Nodes
from .shapes cimport total_cost

import numpy as np


@cython.final
cdef class Prices:
    def __init__(self, costs):
        self.remove, self.insert = costs.remove, costs.insert
        if self.remove.shape[0]:
            self.costs.remove, self.costs.insert = &self.remove[0], &self.insert[0]
        self.costs.uniform, self.normalize = costs.uniform, costs.normalize
        self.unit, self.costs.whole = costs.unit, costs.whole
        self.costs.least_rename, self.costs.most_rename = costs.rename_range
        if isinstance(costs.rename, float):
            self.costs.rename = costs.rename
        elif hasattr(costs.rename, "traits"):
            self.use_traits(costs.rename)
        elif not callable(costs.rename):  # which makes a table for each tile
            self.use_table(costs.rename)

    cdef int use_table(self, table) except -1:
        self.table, self.table_row, self.table_column = table[:3]
        self.costs.table = NULL
        if self.table.shape[0]:  # else one side has no nodes, and nothing is renamed
            self.costs.table = &self.table[0]
            self.costs.table_row = &self.table_row[0]
            self.costs.table_column = &self.table_column[0]
        return 0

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

    cdef void mark_row(self, Nodes row, bint on) noexcept nogil:
        cdef int32_t node
        cdef double* marked
        for node in range(row.n):
            marked = &self.marked[self.marks[row.labels[node]]]
            marked[0] = max(marked[0], 0.0) + self.remove[row.labels[node]] if on else -1

    cdef double discounts(self, Nodes column) noexcept nogil:
        """What the marks save on deleting all of the marked row and inserting all of the column."""
        cdef double shared = 0
        cdef int32_t node, mark
        self.pairs += 1
        for node in range(column.n):
            mark = self.marks[column.labels[node]]
            if self.marked[mark] >= 0:
                shared += self.insert[column.labels[node]]
                if self.counted[mark] != self.pairs:
                    self.counted[mark] = self.pairs
                    shared += self.marked[mark]
        return (1 - self.costs.by.discount) * shared

    cdef double total(self, Nodes a, Nodes b) noexcept nogil:
        """The cost of deleting all of a and inserting all of b. No row may be marked."""
        if self.costs.uniform:
            return a.n * self.costs.remove[0] + b.n * self.costs.insert[0]
        cdef double total = total_cost(self.costs.remove, a) + total_cost(self.costs.insert, b)
        if self.costs.by.marks:
            self.mark_row(a, True)
            total -= self.discounts(b)
            self.mark_row(a, False)
        return total
