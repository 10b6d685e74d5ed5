"""The arrays of a ``Flat``, as compiled code reads them."""

cimport cython
from libc.stdint cimport int32_t, int64_t


@cython.final
cdef class Items:
    def __init__(self, flat):
        cdef const int32_t[::1] labels = flat.labels, sizes = flat.sizes
        cdef const int64_t[::1] offsets = flat.offsets
        self.flat, self.offsets, self.n = flat, &offsets[0], offsets.shape[0] - 1
        if labels.shape[0]:
            self.labels, self.sizes = &labels[0], &sizes[0]
