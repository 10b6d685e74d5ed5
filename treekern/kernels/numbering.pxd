cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..tree.items cimport Items, Nodes


@cython.final
cdef class Numbering:
    cdef Nodes nodes                # of any number of items, one after another
    cdef const int32_t* numbers
    cdef bint deep
    cdef vector[int32_t] examples   # a hash table: the first node with each number
    cdef int shift

    cdef int number(self, Nodes nodes, bint deep, int32_t* numbers) except -1 nogil
    cdef void find(self, Nodes others, int32_t* numbers) noexcept nogil


cdef Nodes all_nodes(Items items) except *


cdef inline void count_children(Nodes nodes, int32_t* arities, int32_t* roots) noexcept nogil:
    """``roots`` is scratch for n + 1 entries: how many trees each prefix of the nodes has."""
    cdef int32_t node, before
    roots[0] = 0
    for node in range(nodes.n):
        before = roots[node + 1 - nodes.sizes[node]]
        arities[node], roots[node + 1] = roots[node] - before, before + 1
