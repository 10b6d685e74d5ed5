"""Numbers the nodes of a corpus, so that equal rules or equal subtrees get equal numbers."""

cimport cython
from libc.math cimport isnan
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from ..tree.items cimport Items, Nodes

import numpy as np

cdef uint64_t MIXER = 0x9E3779B97F4A7C15ULL


cdef Nodes all_nodes(Items items) except *:
    cdef int64_t n = items.offsets[items.n]
    if n >= (1 << 31) - 1:
        raise ValueError(f"a kernel takes under 2**31 nodes a side, and these trees have {n:,}")
    return Nodes(items.labels, items.sizes, <int32_t>n, items.weights)


@cython.final
cdef class Numbering:
    """Two nodes get one number if their labels agree, and so do their children's labels; or, if
    it is ``deep``, their children's numbers. If the nodes have weights, those must agree too."""

    cdef int number(self, Nodes nodes, bint deep, int32_t* numbers) except -1 nogil:
        """The nodes and their numbers must stay in place for as long as ``find`` is used."""
        self.nodes, self.deep, self.numbers, self.shift = nodes, deep, numbers, 60
        while (<uint64_t>1 << (64 - self.shift)) < 2 * <uint64_t>nodes.n:
            self.shift -= 1
        self.examples.assign(<size_t>1 << (64 - self.shift), -1)
        cdef int32_t node, count = 0
        cdef int32_t* example
        for node in range(nodes.n):
            example = locate(self, nodes, <const int32_t*>numbers if deep else nodes.labels, node)
            if example[0] < 0:
                example[0], numbers[node] = node, count
                count += 1
            else:
                numbers[node] = numbers[example[0]]
        return count

    cdef void find(self, Nodes others, int32_t* numbers) noexcept nogil:
        """The numbers of other nodes with the same label ids, or -1."""
        cdef int32_t node, example
        cdef const int32_t* children = <const int32_t*>numbers if self.deep else others.labels
        for node in range(others.n):
            example = locate(self, others, children, node)[0]
            numbers[node] = self.numbers[example] if example >= 0 else -1


cdef inline int32_t* locate(
    Numbering table, Nodes nodes, const int32_t* as_child, int32_t node
) noexcept nogil:
    """The node's slot in the table, or the empty one where it belongs."""
    cdef uint64_t code = 0
    cdef int32_t child = node - 1
    cdef int32_t* examples = table.examples.data()
    if nodes.weights and nodes.sizes[node] > 1:
        memcpy(&code, &nodes.weights[node], sizeof(code))
    code = (code + (code >> 32) + <uint64_t>nodes.labels[node] + 1) * MIXER
    while child > node - nodes.sizes[node]:
        code = ((code ^ (code >> 31)) + <uint64_t>as_child[child]) * MIXER
        child -= nodes.sizes[child]
    code >>= table.shift
    while examples[code] >= 0 and not alike(table, examples[code], nodes, as_child, node):
        code = (code + 1) & (table.examples.size() - 1)
    return examples + code


cdef inline bint alike(
    Numbering table, int32_t a, Nodes nodes, const int32_t* as_child, int32_t b
) noexcept nogil:
    cdef const int32_t* sizes = table.nodes.sizes
    cdef const int32_t* own = table.numbers if table.deep else table.nodes.labels
    if table.nodes.labels[a] != nodes.labels[b]:
        return False
    if nodes.weights and sizes[a] > 1 and table.nodes.weights[a] != nodes.weights[b]:
        return False
    cdef int32_t a_end = a - sizes[a], b_end = b - nodes.sizes[b]
    a, b = a - 1, b - 1
    while a > a_end and b > b_end and own[a] == as_child[b]:
        a, b = a - sizes[a], b - nodes.sizes[b]
    return a == a_end and b == b_end


def number_rules(Items items not None):
    """Each inner node's rule as a number, or -1 for a leaf; and the rules, as tuples of labels."""
    cdef Nodes nodes = all_nodes(items)
    cdef int32_t[::1] numbers = np.empty(nodes.n + 1, np.int32)
    cdef int32_t node, child
    cdef list rule, rules = []
    nodes.weights = NULL
    cdef int32_t[::1] places = np.full(Numbering().number(nodes, False, &numbers[0]), -1, np.int32)
    vocabulary = items.vocabulary
    for node in range(nodes.n):
        if nodes.sizes[node] > 1 and places[numbers[node]] < 0:
            places[numbers[node]], rule, child = len(rules), [], node - 1
            while child > node - nodes.sizes[node]:
                rule.append(vocabulary[nodes.labels[child]])
                child -= nodes.sizes[child]
            rule.append(vocabulary[nodes.labels[node]])
            rule.reverse()
            rules.append(tuple(rule))
        numbers[node] = places[numbers[node]]
    return numbers.base[:nodes.n], rules


def require_weights(Items items not None):
    cdef Nodes nodes = all_nodes(items)
    cdef int32_t node
    for node in range(nodes.n):
        if nodes.sizes[node] > 1 and (nodes.weights == NULL or isnan(nodes.weights[node])):
            raise ValueError(
                f"the inner node {items.vocabulary[nodes.labels[node]]!r} has no weight; give "
                "Tree(..., weight=bits), or pass probabilities such as RuleProbabilities.fit(trees)"
            )
