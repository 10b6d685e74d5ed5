cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from ...tree.items cimport Nodes

cdef enum:
    NO_LABEL = -1  # of the parent that a forest is given, which costs nothing and maps to nothing


cdef struct Subtree:
    int32_t label
    int32_t first, arity  # its range of `children`
    bint in_order         # its children have an order, and there are two or more


@cython.final
cdef class Subtrees:
    cdef vector[Subtree] distinct   # each after its children
    cdef vector[int32_t] children   # sorted, or from right to left where they have an order
    cdef vector[int32_t] roots      # per item
    cdef vector[int32_t] numbers    # per node of the last item, and for its forest's parent
    cdef vector[int32_t] slots      # a hash table of `distinct`
    cdef vector[uint8_t] held       # by a label's low bits: whether an item may have it
    cdef size_t n_nodes
    cdef int32_t largest            # the most nodes in an item

    cdef int survey(self, const vector[Nodes]& items) except -1 nogil
    cdef int number(
        self, const vector[Nodes]& items, const uint8_t* ordered, Subtrees other, int32_t unshared
    ) except -1 nogil
    cdef int32_t add(self, Nodes item, int32_t node, int32_t label, bint ordered) except -1 nogil


cdef inline int32_t first_below(Nodes item, int32_t node) noexcept nogil:
    """Where a node's descendants start. Node n is the parent of the roots."""
    return node - item.sizes[node] + 1 if node < item.n else 0


cdef inline int32_t root_of(Nodes item) noexcept nogil:
    return item.n - 1 if item.n and item.sizes[item.n - 1] == item.n else item.n
