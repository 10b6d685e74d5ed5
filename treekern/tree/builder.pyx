"""Trees as flat arrays: labels and subtree sizes in postorder, one item after another.

The last child of node v is v - 1, and the sibling to the left of child c is c - sizes[c].
"""

from cpython.buffer cimport PyBUF_WRITABLE, PyBuffer_Release, PyObject_GetBuffer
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

    def __len__(self):
        return self.offsets.size() - 1

    cdef int32_t intern(self, label) except -1:
        known = self.ids.get(label)
        if known is None:
            known = self.ids[label] = len(self.ids)
        return known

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
        check_size(item._size)
        cdef size_t at = self.labels.size() + <size_t>item._size
        self.labels.resize(at)
        self.sizes.resize(at)
        cdef list stack = list(item.trees)
        cdef Node node
        while stack:  # visits the nodes in reverse postorder
            node = stack.pop()
            at -= 1
            self.labels[at], self.sizes[at] = self.intern(node._label), <int32_t>node._size
            if node._weight is not None:
                self.weights.resize(self.labels.size(), NAN)
                self.weights[at] = node._weight
            for child in node._children:
                stack.append(child)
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


cdef int check_size(nodes) except -1:
    if nodes > MOST_NODES:
        raise ValueError(f"a tree of {nodes:,} nodes is over the limit of {MAX_NODES:,}")
    return 0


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
