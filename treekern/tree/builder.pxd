from cpython.object cimport PyObject
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from .spans cimport SpanTable


cdef enum:
    MOST_NODES = 10_000_000  # in one item


cdef class Builder:
    cdef dict ids                  # label -> id, in order of first use
    cdef vector[PyObject*] known   # per id: its label, which `ids` keeps alive
    cdef int32_t[256] recent       # by a label's hash: the id that it may have
    cdef vector[int32_t] labels    # per node, in postorder
    cdef vector[int32_t] sizes     # per node: the nodes in its subtree
    cdef vector[double] weights    # per node, NaN for none; ends at the last weighted node
    cdef vector[int64_t] offsets   # per item: its first node; then the end
    cdef SpanTable spans           # the labels that came as spans of text; None before the first
    cdef vector[int32_t] span_ids  # per string of spans: its id

    cdef int32_t intern(self, label) except -1
    cdef int32_t intern_span(self, str text, Py_ssize_t start, Py_ssize_t end) except -1
    cdef int add_node(self, int32_t label, Py_ssize_t size) except -1
    cdef int end_item(self) except -1
    cpdef add(self, item)
