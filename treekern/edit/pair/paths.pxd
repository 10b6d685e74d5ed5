# What the two algorithms for large pairs share: cells, a view of each tree, and scratch memory.

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t, uint8_t

from .side cimport cell

cdef enum:
    LANES = 16


cdef extern from "sixteen.hpp" namespace "treekern" nogil:
    cdef cppclass Sixteen[Cell]:
        void load(const Cell* cells)
        void store(Cell* cells)
        void fill(Cell value)
        void add(Cell value)
        void add_each(const Cell* cells)
        void lower_to(const Sixteen[Cell]& other)

    void prefetch_for_write(const void* start, size_t bytes)


cdef struct Axis:
    # One tree, as an axis of the table `matched`. Nodes are numbered in postorder.
    const int32_t* sizes
    const double* costs
    const int32_t* places[2]    # [mirrored][node]: its place in that postorder
    const int32_t* nodes[2]     # [mirrored][place]
    const uint8_t* keyroots[2]  # [mirrored][node]: it has a sibling before it
    const int32_t* levels[2]    # [mirrored][node]: how deep keyroots nest below it
    const int32_t* heavy        # the largest child
    int64_t stride              # of this axis in `matched`


@cython.final
cdef class Arena:
    cdef uint8_t[::1] memory
    cdef object purpose, way_out  # for the error, if the memory is not to be had

    cdef void* reserve(self, double size) except NULL nogil


cdef inline cell endless(const cell* kind) noexcept nogil:
    if cell is double:
        return INFINITY
    elif cell is int32_t:
        return (1 << 30) - 1
    else:
        return (1 << 14) - 1


cdef inline cell least(cell x, cell y) noexcept nogil:
    return x if x < y else y
