"""Trees as flat arrays: labels and subtree sizes in postorder, one item after another.

The last child of node v is v - 1, and the sibling to the left of child c is c - sizes[c].
"""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
from cpython.object cimport PyObject
from libc.math cimport NAN
from libc.string cimport memcpy

from .node cimport Node

import numpy as np

MAX_NODES = MOST_NODES


cdef object copy_out(const void* data, size_t count, dtype):
    array = np.empty(count, dtype)
    cdef Py_buffer buffer
    PyObject_GetBuffer(array, &buffer, PyBUF_WRITABLE)
    if count:
        memcpy(buffer.buf, data, buffer.len)
    PyBuffer_Release(&buffer)
    return array


cdef class Builder:
    """Collects items, and interns their labels."""

    def __cinit__(self):
        self.ids = {}
        self.offsets.push_back(0)
        self.labels.reserve(32)  # a short sentence then needs no more
        self.sizes.reserve(32)

    def __len__(self):
        return self.offsets.size() - 1

    cdef int32_t intern(self, label) except -1:
        known = self.ids.get(label)
        if known is None:
            known = self.ids[label] = len(self.ids)
            self.known.push_back(<PyObject*>label)
        return known

    cdef int32_t intern_span(self, str text, Py_ssize_t start, Py_ssize_t end) except -1:
        """The id of text[start:end], which is copied only if it is new."""
        if self.spans is None:
            self.spans = SpanTable.__new__(SpanTable)
            self.span_ids.reserve(32)
        cdef size_t number = self.spans.number(text, start, end)
        if number == self.span_ids.size():
            self.span_ids.push_back(self.intern(self.spans.strings[number]))
        return self.span_ids[number]

    cdef int add_node(self, int32_t label, Py_ssize_t size) except -1:
        if <int64_t>self.labels.size() - self.offsets.back() >= MOST_NODES:
            raise ValueError(f"this tree is over the limit of {MAX_NODES:,} nodes")
        self.labels.push_back(label)
        self.sizes.push_back(<int32_t>size)
        return 0

    cdef int end_item(self) except -1:
        self.offsets.push_back(self.labels.size())
        return 0

    cpdef add(self, item):
        """Append a Tree or a Forest."""
        cdef tuple roots = (item,) if isinstance(item, Node) else item.trees
        cdef vector[PyObject*] stack  # the roots keep these alive
        size = (<Node>item)._size if isinstance(item, Node) else item._size
        cdef Node node
        cdef int32_t* guess
        if size > MOST_NODES:
            raise ValueError(f"a tree of {size:,} nodes is over the limit of {MAX_NODES:,}")
        cdef size_t at = self.labels.size() + <size_t>size
        self.labels.resize(at)
        self.sizes.resize(at)
        stack.reserve(32)
        for root in roots:
            stack.push_back(<PyObject*>root)
        while not stack.empty():  # visits the nodes in reverse postorder
            node = <Node>stack.back()
            stack.pop_back()
            at -= 1
            guess = &self.recent[node.label_hash & 255]  # quicker than the dict, if it is right
            if self.known.empty() or self.known[guess[0]] != <PyObject*>node._label:
                guess[0] = self.intern(node._label)
            self.labels[at], self.sizes[at] = guess[0], <int32_t>node._size
            if node._weight is not None:
                self.weights.resize(self.labels.size(), NAN)
                self.weights[at] = node._weight
            for child in node._children:
                stack.push_back(<PyObject*>child)
        self.end_item()

    def finish(self):
        """Return (vocabulary, labels, sizes, offsets, weights or None)."""
        weights = None
        if not self.weights.empty():
            self.weights.resize(self.labels.size(), NAN)
            weights = copy_out(self.weights.data(), self.weights.size(), np.float64)
        return (
            tuple(self.ids),
            copy_out(self.labels.data(), self.labels.size(), np.int32),
            copy_out(self.sizes.data(), self.sizes.size(), np.int32),
            copy_out(self.offsets.data(), self.offsets.size(), np.int64),
            weights,
        )


def sizes_from_arities(const int32_t[::1] arities):
    """Subtree sizes, from each node's number of children in postorder."""
    cdef int32_t[::1] sizes = np.ones(arities.shape[0], np.int32)
    cdef int64_t node
    for node in range(arities.shape[0]):
        for _ in range(arities[node]):
            if sizes[node] > node:
                raise ValueError("a node has more children than there are nodes before it")
            sizes[node] += sizes[node - sizes[node]]
    return sizes.base
