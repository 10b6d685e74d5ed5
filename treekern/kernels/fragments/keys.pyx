"""The smallest fragments, which are rules or complete subtrees, as numbers on the nodes."""

from libc.stdint cimport int32_t
from libcpp.algorithm cimport reverse
from libcpp.vector cimport vector

from ...tree.items cimport Items, Nodes
from ..numbering cimport Numbering, all_nodes

import numpy as np


cdef class Keys:
    """Numbers the items' rules, or their subtrees if ``complete``. Weights play no part."""

    cdef Items items  # owns the nodes that the numbering reads
    cdef Numbering numbering
    cdef readonly object numbers

    def __init__(self, Items items not None, bint complete):
        cdef Nodes nodes = unweighted(items)
        cdef int32_t[::1] numbers = np.empty(nodes.n + 1, np.int32)
        self.items, self.numbering, self.numbers = items, Numbering(), numbers.base[:nodes.n]
        self.numbering.number(nodes, complete, &numbers[0])

    def find(self, Items others not None):
        """The numbers of other items' nodes, or -1. Their label ids must be the same."""
        cdef Nodes nodes = unweighted(others)
        cdef int32_t[::1] numbers = np.empty(nodes.n + 1, np.int32)
        self.numbering.find(nodes, &numbers[0])
        return numbers.base[:nodes.n]


cdef Nodes unweighted(Items items) except *:
    cdef Nodes nodes = all_nodes(items)
    nodes.weights = NULL
    return nodes


def rule_nodes(const int32_t[::1] sizes, const int32_t[::1] nodes):
    """The given nodes' rules as a forest in postorder: its nodes, their sizes, and its roots."""
    cdef vector[int32_t] taken, new_sizes, roots
    cdef int32_t node, child
    cdef Py_ssize_t k, first
    for k in range(nodes.shape[0]):
        node, child, first = nodes[k], nodes[k] - 1, taken.size()
        taken.push_back(node)
        while child > node - sizes[node]:
            taken.push_back(child)
            child -= sizes[child]
        reverse(taken.begin() + first, taken.end())
        new_sizes.resize(taken.size() - 1, 1)
        new_sizes.push_back(<int32_t>(taken.size() - first))
        roots.push_back(<int32_t>taken.size() - 1)
    return np.array(taken, np.int32), np.array(new_sizes, np.int32), np.array(roots, np.int32)
