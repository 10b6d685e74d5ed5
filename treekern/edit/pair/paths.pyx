"""Scratch memory for one pair. paths.pxd has the types that the large-pair algorithms share."""

cimport cython

import numpy as np

from ..._util.memory import allocate

WAY_OUT = "a cutoff, or integer costs, need less"


@cython.final
cdef class Arena:
    """Memory that is kept from pair to pair. Growing it drops what it held."""

    def __init__(self, purpose, way_out=WAY_OUT):
        self.memory, self.purpose, self.way_out = np.empty(1, np.uint8), purpose, way_out

    cdef void* reserve(self, double size) except NULL nogil:
        if size > self.memory.shape[0]:
            with gil:
                self.memory = np.empty(1, np.uint8)
                self.memory = allocate((int(size),), np.uint8, self.purpose, self.way_out)
        return &self.memory[0]
