"""The arrays of a ``Flat``, as compiled code reads them."""

from libc.stdint cimport int32_t, int64_t

import numpy as np


cdef class Items:
    def __init__(self, flat):
        self.vocabulary, label_array, size_array, offset_array, weights = self.arrays = flat
        cdef const int32_t[::1] labels = label_array, sizes = size_array
        cdef const int64_t[::1] offsets = offset_array
        self.offsets, self.n = &offsets[0], offsets.shape[0] - 1
        if labels.shape[0]:
            self.labels, self.sizes = &labels[0], &sizes[0]
        if weights is not None:
            self.use_weights(weights)

    def use_weights(self, const double[::1] weights):
        self.weight_array = weights.base
        self.weights = &weights[0] if weights.shape[0] else NULL

    def are_forests(self):
        """Whether the sizes describe forests. The offsets must already be known to be sound."""
        cdef Py_ssize_t item
        for item in range(self.n):
            if not is_forest(nodes_of(self, item)):
                return False
        return True

    def labels_of(self, const int64_t[::1] items=None):
        """The label ids that the given items hold, or that any does, as they first occur."""
        cdef unsigned char[::1] seen = np.zeros(len(self.vocabulary), np.uint8)
        found = np.empty(len(self.vocabulary) + 1, np.int32)
        cdef int32_t[::1] ids = found
        cdef Py_ssize_t k, node, count = 0
        cdef Nodes nodes
        for k in range(self.n if items is None else items.shape[0]):
            nodes = nodes_of(self, k if items is None else items[k])
            for node in range(nodes.n):
                ids[count] = nodes.labels[node]
                count += not seen[nodes.labels[node]]
                seen[nodes.labels[node]] = True
        return found[:count]
