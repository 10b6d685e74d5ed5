"""The distinct subtrees of some items, where the order of children makes no difference."""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memcmp
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from ...tree.items cimport Nodes


@cython.final
cdef class Subtrees:
    cdef int survey(self, const vector[Nodes]& items) except -1 nogil:
        """Start afresh, and note the items' labels for the other side's ``number``."""
        cdef size_t k, n_slots = 16
        cdef int32_t node
        self.n_nodes = self.largest = 0
        for k in range(items.size()):
            self.n_nodes += items[k].n + 1
            self.largest = max(self.largest, items[k].n)
        while n_slots < 2 * self.n_nodes:
            n_slots *= 2
        self.slots.assign(n_slots, -1)
        self.held.assign(4 * n_slots, False)
        for k in range(items.size()):
            for node in range(items[k].n):
                self.held[items[k].labels[node] & (4 * n_slots - 1)] = True
        self.numbers.resize(self.largest + 1)
        self.distinct.clear()
        self.children.clear()
        self.roots.clear()
        return 0

    cdef int number(
        self, const vector[Nodes]& items, const uint8_t* ordered, Subtrees other, int32_t unshared
    ) except -1 nogil:
        """``ordered`` goes by label, and may be null.

        Where costs only ask whether two labels are equal, those that the ``other`` side lacks are
        all alike. They become ``unshared``, unless that is 0, and many more subtrees are equal.
        """
        cdef size_t k, mask = other.held.size() - 1
        cdef int32_t node, label
        cdef bint has_order
        cdef Nodes item
        for k in range(items.size()):
            item = items[k]
            for node in range(item.n):
                label = item.labels[node]
                has_order = ordered != NULL and ordered[label]
                if unshared and not other.held[label & mask]:
                    label = unshared
                self.numbers[node] = self.add(item, node, label, has_order)
            if root_of(item) == item.n:
                self.numbers[item.n] = self.add(item, item.n, NO_LABEL, False)
            self.roots.push_back(self.numbers[root_of(item)])
        return 0

    cdef int32_t add(self, Nodes item, int32_t node, int32_t label, bint ordered) except -1 nogil:
        cdef int32_t k, child = node - 1, lowest = first_below(item, node)
        cdef int32_t first = <int32_t>self.children.size()
        while child >= lowest:
            self.children.push_back(self.numbers[child])
            child -= item.sizes[child]
        cdef int32_t arity = <int32_t>self.children.size() - first
        cdef int32_t* children = self.children.data() + first
        if arity > 1 and not ordered:
            sort(children, children + arity)
        ordered = ordered and arity > 1

        cdef uint64_t code = <uint64_t>label * 0x9E3779B97F4A7C15ULL
        for k in range(arity):
            code = ((code ^ code >> 32) + children[k] + 1) * 0x9E3779B97F4A7C15ULL
        cdef size_t mask = self.slots.size() - 1, slot = code >> 32 & mask
        cdef const Subtree* known
        while self.slots[slot] >= 0:
            known = &self.distinct[self.slots[slot]]
            if known.label == label and known.arity == arity and known.in_order == ordered and (
                arity == 0
                or memcmp(&self.children[known.first], children, arity * sizeof(int32_t)) == 0
            ):
                self.children.resize(first)
                return self.slots[slot]
            slot = (slot + 1) & mask
        self.slots[slot] = <int32_t>self.distinct.size()
        self.distinct.push_back(Subtree(label, first, arity, ordered))
        return self.slots[slot]
