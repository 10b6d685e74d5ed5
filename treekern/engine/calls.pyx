"""The worker that calls a Python function for each pair."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN, isfinite

from .tiles cimport PAIRED, TRIANGLE, Tile, Worker, columns_needed

from numbers import Real

import numpy as np


cpdef double checked_call(function, a, b) except? -1:
    answer = function(a, b)
    cdef bint is_number = isinstance(answer, (float, int)) or isinstance(answer, (Real, np.bool_))
    cdef double value = answer if is_number else NAN
    if not isfinite(value):
        pair = " and ".join([str(a)[:40], str(b)[:40]])
        raise ValueError(f"a measure must give a finite number, but gave {answer!r} for {pair}")
    return value


@cython.final
cdef class CallWorker(Worker):
    cdef object function
    cdef list rows, columns  # trees
    cdef bint upper          # only i < j is wanted, so a triangle needs no diagonal

    def __init__(self, function, rows, columns, upper):
        self.function, self.rows, self.columns, self.upper = function, rows, columns, upper

    cdef inline double call(self, a, b) except? -1:
        return checked_call(self.function, a, b)

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, column, at, width = tile.column_stop - tile.column_start
        with gil:
            for row in range(tile.row_start, tile.row_stop):
                PyErr_CheckSignals()
                tree, at = self.rows[row], (row - tile.row_start) * width - tile.column_start
                if tile.shape == PAIRED:
                    values[row - tile.row_start] = self.call(tree, self.columns[row])
                    continue
                for column in range(tile.column_start,
                                    tile.column_start + columns_needed(tile, row)):
                    if tile.shape != TRIANGLE:
                        values[at + column] = self.call(tree, self.columns[column])
                    elif self.upper and column == row:
                        values[at + column] = 0
                    else:  # the earlier item first, as in SciPy
                        values[at + column] = self.call(self.columns[column], tree)
        return 0
