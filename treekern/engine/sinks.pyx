"""Array outputs: dense, condensed and paired, in any supported dtype."""

cimport cython
from libc.float cimport DBL_MAX, FLT_MAX
from libc.stdint cimport int64_t, uint8_t, uint16_t, uint32_t, uint64_t

from .tiles cimport PAIRED, TRIANGLE, Sink, Tile, columns_needed, condensed_place, refuse_overflow

import numpy as np


cdef extern from *:
    """
    #if defined(__GNUC__)
    #define prefetch_for_write(address) __builtin_prefetch(address, 1)
    #else
    #define prefetch_for_write(address)
    #endif
    """
    void prefetch_for_write(const void* address) nogil

cdef enum:
    AHEAD = 6  # output rows between a prefetch and its store

# A signed integer is stored as the unsigned one with the same bits.
ctypedef fused number:
    double
    float
    uint8_t
    uint16_t
    uint32_t
    uint64_t


@cython.final
cdef class ArraySink(Sink):
    """Writes the value of (row, column) to ``out.flat[row_places[row] + column_places[column]]``.

    A TRIANGLE goes to both halves of a square ``out``, or to SciPy's condensed order in a
    one-dimensional one. Both lists of places then hold the items' indices, and ``n`` counts them.
    """

    cdef uint8_t[::1] raw
    cdef const int64_t[::1] row_places, column_places
    cdef int64_t n
    cdef bint condensed, integral
    cdef int itemsize
    cdef double least, most
    cdef object dtype

    def __init__(self, out, row_places, column_places, n=0):
        self.raw = np.asarray(out).reshape(-1).view(np.uint8)
        self.row_places = row_places
        self.column_places = column_places
        self.n = n
        self.condensed = out.ndim == 1
        self.dtype = out.dtype
        self.integral = out.dtype.kind != "f"
        self.itemsize = out.itemsize
        if self.integral:  # the limit of a 64-bit integer rounds up as a double
            self.most = np.nextafter(float(np.iinfo(out.dtype).max + 1), 0)
            self.least = np.iinfo(out.dtype).min
        else:
            self.most = DBL_MAX if self.itemsize == 8 else FLT_MAX
            self.least = -self.most

    def fill(self, const double[::1] values):
        """Write values that are in the order of the rows, one for each."""
        cdef Tile tile = Tile(0, values.shape[0], 0, values.shape[0], PAIRED)
        self.write(&tile, values)

    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil:
        if self.raw.shape[0] == 0:
            return 0
        cdef void* out = &self.raw[0]
        if not self.integral:
            if self.itemsize == 8:
                return scatter(self, tile, values, <double*>out)
            return scatter(self, tile, values, <float*>out)
        if self.itemsize == 1:
            return scatter(self, tile, values, <uint8_t*>out)
        if self.itemsize == 2:
            return scatter(self, tile, values, <uint16_t*>out)
        if self.itemsize == 4:
            return scatter(self, tile, values, <uint32_t*>out)
        return scatter(self, tile, values, <uint64_t*>out)

    cdef int refuse(self, double value) except -1 with gil:
        if not value <= DBL_MAX:
            refuse_overflow()
        if not self.least <= value <= self.most:
            raise OverflowError(f"the value {value:g} does not fit {self.dtype}; use a wider dtype")
        raise ValueError(f"the value {value!r} does not fit {self.dtype}; use a float dtype")


cdef inline number converted(number* kind, double value) noexcept nogil:
    if number is double or number is float:
        return <number>value
    else:
        return <number><int64_t>value if value < 0 else <number>value


cdef inline int store(
    ArraySink sink, number* place, double value, double least, double most
) except -1 nogil:
    if not least <= value <= most:
        return sink.refuse(value)
    place[0] = converted(place, value)
    if number is not double and number is not float:
        if (<double><int64_t>value if value < 0 else <double>place[0]) != value:
            return sink.refuse(value)
    return 0


cdef int scatter(
    ArraySink sink, const Tile* tile, const double[::1] values, number* out
) except -1 nogil:
    cdef Py_ssize_t height = tile.row_stop - tile.row_start
    cdef Py_ssize_t width = tile.column_stop - tile.column_start
    cdef const int64_t* rows = &sink.row_places[tile.row_start]
    cdef const int64_t* columns = &sink.column_places[tile.column_start]
    cdef Py_ssize_t r, c, diagonal = tile.row_start - tile.column_start
    cdef int64_t i, j, n = sink.n
    cdef double least = sink.least, most = sink.most
    if tile.shape == PAIRED:
        for r in range(height):
            store(sink, out + rows[r], values[r], least, most)
    elif tile.shape != TRIANGLE:
        for r in range(height):
            i = rows[r]
            for c in range(width):
                store(sink, out + i + columns[c], values[r * width + c], least, most)
    elif sink.condensed:
        for r in range(height):
            i = rows[r]
            for c in range(min(width, r + diagonal)):
                j = columns[c]
                store(sink, out + condensed_place(min(i, j), max(i, j), n),
                      values[r * width + c], least, most)
    else:
        for r in range(height):
            i = rows[r] * n
            for c in range(columns_needed(tile, tile.row_start + r)):
                store(sink, out + i + columns[c], values[r * width + c], least, most)
        for c in range(width):  # the transpose, again along the rows of the output
            if c + AHEAD < width:  # each is a short run in a page of its own
                j = columns[c + AHEAD] * n
                for r in range(0, height, 8):
                    prefetch_for_write(out + j + rows[r])
                prefetch_for_write(out + j + rows[height - 1])
            j = columns[c] * n
            for r in range(max(0, c - diagonal + 1), height):
                out[j + rows[r]] = converted(out, values[r * width + c])
    return 0
