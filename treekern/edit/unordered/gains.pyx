"""Zhang's recurrence (1996), for each distinct subtree of some items against each of some others.

A gain is what a mapping saves against deleting and inserting everything. For the subtrees at v
and w, with children v' and w', and for the forests below v and w:

    forests(v, w) = max(forests(v', w), forests(v, w'), the best matching of trees(v', w'))
    trees(v, w)   = max(trees(v', w),   trees(v, w'),   forests(v, w) + max(0, gain of v to w))

Each v has a row, with a place for every w.
"""

cimport cython
from libc.stdint cimport INT16_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset
from libcpp.vector cimport vector

from ...tree.items cimport Nodes
from ..model cimport CostModel, label_rename_cost
from .assignment cimport Assignment, cell
from .packs cimport Edge, Packs, match_children
from .subtrees cimport NO_LABEL, Subtree, Subtrees

import numpy as np

from ..._util.memory import allocate

cdef enum:
    ONLY_IN_A = -2
    ONLY_IN_B = -3


@cython.final
cdef class Gains:
    def __cinit__(self):
        self.a, self.b, self.packs, self.work = Subtrees(), Subtrees(), Packs(), Assignment()

    cdef int compute(
        self, const vector[Nodes]& a, const vector[Nodes]& b, const CostModel* costs,
        double most_indels, const uint8_t* ordered, bint traced,
    ) except -1 nogil:
        """Fill the rows of a's roots or, if a mapping is to be ``traced``, all of them.

        ``most_indels`` is the dearest deletion plus the dearest insertion.
        """
        self.a.survey(a)
        self.b.survey(b)
        self.a.number(a, ordered, self.b, ONLY_IN_A if costs.uniform else 0)
        self.b.number(b, ordered, self.a, ONLY_IN_B if costs.uniform else 0)
        self.packs.arrange(self.b)
        self.describe_places(costs)
        self.width = self.b.distinct.size()
        self.narrow = costs.integral and (
            most_indels * (min(self.a.largest, self.b.largest) + 1) <= INT16_MAX
        )
        cdef double n_bytes = self.share_rows(traced) * (2.0 if self.narrow else 8.0)
        cdef double aligning = 0
        if traced and ordered != NULL:
            aligning = 8 * longest_sequence(self.a) * longest_sequence(self.b)
        if n_bytes + aligning > self.capacity:
            with gil:
                self.reserve(n_bytes + aligning)
        if self.narrow:
            return fill(self, costs, <int16_t*>self.table)
        return fill(self, costs, <double*>self.table)

    cdef int reserve(self, double n_bytes) except -1:
        self.memory, self.capacity = None, 0
        self.memory = allocate(
            (int(n_bytes) // 8 + 1,), np.float64, "the unordered distance's table",
            "compare smaller trees",
        )
        self.table, self.capacity = &self.memory[0], 8 * self.memory.shape[0]
        return 0

    cdef int64_t share_rows(self, bint traced) except -1 nogil:
        """A row is used again once its last parent is done. Returns the number of cells."""
        cdef int32_t v, k, child, n = <int32_t>self.a.distinct.size()
        cdef const Subtree* distinct = self.a.distinct.data()
        cdef int64_t end = 0
        self.last_uses.assign(n, n)
        for v in range(0 if traced else n):
            for k in range(distinct[v].arity):
                self.last_uses[self.a.children[distinct[v].first + k]] = v
        for k in range(<int32_t>self.a.roots.size()):
            self.last_uses[self.a.roots[k]] = n
        self.rows.resize(n)
        self.spare_rows.clear()
        for v in range(n):
            if self.spare_rows.empty():
                self.rows[v], end = end, end + 2 * self.width
            else:
                self.rows[v] = self.spare_rows.back()
                self.spare_rows.pop_back()
            for k in range(distinct[v].arity):
                child = self.a.children[distinct[v].first + k]
                if self.last_uses[child] == v:
                    self.last_uses[child] = n  # it may be a child twice
                    self.spare_rows.push_back(self.rows[child])
        return end

    cdef int describe_places(self, const CostModel* costs) except -1 nogil:
        cdef int32_t w, place, label, n = <int32_t>self.b.distinct.size()
        self.labels.resize(n)
        self.inserts.resize(n)
        self.has_forests = False
        for w in range(n):
            place, label = self.packs.places[w], self.b.distinct[w].label
            self.labels[place] = label
            self.inserts[place] = 0 if label == NO_LABEL else cost_of(costs, costs.insert, label)
            self.has_forests |= label == NO_LABEL
        return 0


cdef double longest_sequence(Subtrees subtrees) noexcept nogil:
    cdef size_t k
    cdef int32_t longest = 0
    for k in range(subtrees.distinct.size()):
        longest = max(longest, subtrees.distinct[k].arity * subtrees.distinct[k].in_order)
    return longest + 1


cdef int fill(Gains gains, const CostModel* costs, cell* table) except -1 nogil:
    cdef size_t v, w, width = gains.width
    cdef int32_t k
    cdef Subtree subtree
    cdef cell* trees
    cdef cell* forests
    cdef const cell* below
    for v in range(gains.a.distinct.size()):
        if gains.work.stop[0]:
            break
        subtree, trees = gains.a.distinct[v], table + gains.rows[v]
        forests = trees + width
        memset(trees, 0, 2 * width * sizeof(cell))
        gains.work.rows.resize(subtree.arity)
        for k in range(subtree.arity):  # v is deleted, and one child takes all
            gains.work.rows[k] = gains.rows[gains.a.children[subtree.first + k]]
            below = table + gains.work.rows[k]
            for w in range(2 * width):
                trees[w] = max(trees[w], below[w])
        if subtree.arity:
            match_children(gains.packs, gains.work, subtree.in_order, table, trees, forests)
            carry_up(gains.packs.inner_edges, forests)
        map_roots(gains, costs, subtree.label, forests, trees)
        carry_up(gains.packs.edges, trees)
    return 0


cdef inline void carry_up(const vector[Edge]& edges, cell* row) noexcept nogil:
    """w is inserted, and one child takes all."""
    cdef const Edge* edge = edges.data()
    cdef size_t k
    for k in range(edges.size()):
        row[edge[k].parent] = max(row[edge[k].parent], row[edge[k].child])


cdef inline void map_roots(
    Gains gains, const CostModel* costs, int32_t label, const cell* forests, cell* trees
) noexcept nogil:
    """v becomes w or, where that is dearer, v is deleted and w inserted."""
    cdef size_t w, width = gains.width
    cdef const int32_t* labels = gains.labels.data()
    cdef const double* inserts = gains.inserts.data()
    cdef double remove = 0 if label == NO_LABEL else cost_of(costs, costs.remove, label)
    cdef double rename
    cdef cell kept, renamed, gain
    if label == NO_LABEL:
        for w in range(width):
            trees[w] = max(trees[w], forests[w])
    elif costs.uniform and not gains.has_forests:
        kept = <cell>(remove + costs.insert[0])
        renamed = <cell>max(0.0, remove + costs.insert[0] - costs.rename)
        for w in range(width):
            gain = kept if labels[w] == label else renamed
            trees[w] = max(trees[w], <cell>(forests[w] + gain))
    else:
        for w in range(width):
            gain = 0
            if labels[w] != NO_LABEL:
                rename = label_rename_cost(costs, label, labels[w])
                gain = <cell>max(0.0, remove + inserts[w] - rename)
            trees[w] = max(trees[w], <cell>(forests[w] + gain))
