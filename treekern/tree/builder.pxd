from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector


cdef enum:
    MOST_NODES = 10_000_000  # in one item


cdef class Builder:
    cdef dict ids                  # label -> id, in order of first use
    cdef vector[int32_t] labels    # per node, in postorder
    cdef vector[int32_t] sizes     # per node: the nodes in its subtree
    cdef vector[double] weights    # per node, NaN for none; ends at the last weighted node
    cdef vector[int64_t] offsets   # per item: its first node; then the end

    cdef int32_t intern(self, label) except -1
    cdef int add_node(self, int32_t label, Py_ssize_t size) except -1
    cdef int end_item(self) except -1
    cpdef add(self, item)
