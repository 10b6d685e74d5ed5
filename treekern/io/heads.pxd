from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..tree.builder cimport Builder


cdef class Arrangement:
    cdef vector[int32_t] by_depth  # the nodes, level by level from the roots
    cdef vector[int32_t] places    # per node: its place in postorder
    cdef vector[int32_t] sizes     # per node: the nodes in its subtree
    cdef vector[int32_t] first     # per node, shifted by one for the roots: its first child, or -1
    cdef vector[int32_t] sibling   # per node: the next child of its parent, or -1

    cdef int arrange(self, const vector[int32_t]& heads) except -1
    cdef int add_to(self, Builder builder, const vector[int32_t]& labels) except -1
