"""Turns entries that come column by column into the rows of a sparse matrix."""

from libc.math cimport sqrt
from libc.stdint cimport int32_t

import numpy as np


def compressed_rows(
    const int32_t[:] rows, const int32_t[:] columns, const double[::1] values, Py_ssize_t n_rows,
    bint unit_length,
):
    """SciPy's ``(data, indices, indptr)``. The entries are sorted by column and then by row.

    Entries in one cell are summed, and zeros are left out.
    """
    cdef int32_t[::1] starts = np.zeros(n_rows + 2, np.int32)
    cdef Py_ssize_t k, row, at = 0, last = -1
    cdef double squares
    for k in range(rows.shape[0]):
        if values[k] and (last < 0 or rows[k] != rows[last] or columns[k] != columns[last]):
            starts[rows[k] + 2] += 1
            last = k
    for row in range(n_rows):
        starts[row + 2] += starts[row + 1]
    cdef double[::1] data = np.empty(starts[n_rows + 1])
    cdef int32_t[::1] indices = np.empty(starts[n_rows + 1], np.int32)
    last = -1
    for k in range(rows.shape[0]):  # starts[row + 1] moves from the row's start to its end
        if last >= 0 and rows[k] == rows[last] and columns[k] == columns[last]:
            data[at] += values[k]
        elif values[k]:
            at, last = starts[rows[k] + 1], k
            data[at], indices[at] = values[k], columns[k]
            starts[rows[k] + 1] += 1
    for row in range(n_rows if unit_length else 0):
        squares = 0
        for k in range(starts[row], starts[row + 1]):
            squares += data[k] * data[k]
        for k in range(starts[row], starts[row + 1] if squares else 0):
            data[k] /= sqrt(squares)
    return data.base, indices.base, starts.base[:n_rows + 1]
