from libc.stdint cimport int64_t
from libcpp.vector cimport vector


cpdef enum Shape:
    RECTANGLE  # every row against every column
    TRIANGLE   # the rows are the columns, and only column <= row is needed
    PAIRED     # row k against column k


cdef struct Tile:
    # Ranges of the plan's rows and columns. Values are row-major; a PAIRED tile has one a row.
    Py_ssize_t row_start, row_stop, column_start, column_stop
    Shape shape


cdef struct Hit:
    int64_t row, column  # items
    double value


cdef class Worker:
    cdef const volatile int* stop  # long loops poll this, and return early once it is set
    cdef int n_threads             # that it may use inside a tile; 1 if tiles run side by side
    cdef bint sparse               # the latest tile's results are in `hits`, not in its values
    cdef vector[Hit] hits

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil


cdef class Sink:
    # Threads call this at once, each with another tile.
    cdef int write(self, const Tile* tile, const double[::1] values) except -1 nogil
    cdef int take(self, vector[Hit]& hits) except -1 nogil


cdef inline Py_ssize_t columns_needed(const Tile* tile, Py_ssize_t row) noexcept nogil:
    """How many of the tile's columns the given row needs."""
    if tile.shape == TRIANGLE:
        return max(0, min(tile.column_stop, row + 1) - tile.column_start)
    return tile.column_stop - tile.column_start


cdef inline int64_t condensed_place(int64_t i, int64_t j, int64_t n) noexcept nogil:
    """Of the pair i < j of n items, in SciPy's order."""
    return (i * (2 * n - i - 3) >> 1) + j - 1


cdef inline int refuse_overflow() except -1 with gil:
    raise OverflowError(
        "a value is past the range of float64; use smaller costs or decay, or normalize a kernel"
    )
