cimport cython
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcmp


cdef struct Nodes:
    # One tree or forest, in postorder.
    const int32_t* labels
    const int32_t* sizes
    int32_t n


@cython.final
cdef class Items:
    cdef object flat  # owns the memory
    cdef const int32_t* labels
    cdef const int32_t* sizes
    cdef const int64_t* offsets
    cdef Py_ssize_t n


cdef inline Nodes nodes_of(Items items, int64_t item) noexcept nogil:
    cdef int64_t start = items.offsets[item]
    return Nodes(items.labels + start, items.sizes + start,
                 <int32_t>(items.offsets[item + 1] - start))


cdef inline bint identical(Nodes a, Nodes b) noexcept nogil:
    cdef size_t size = a.n * sizeof(int32_t)
    return a.n == b.n and (
        a.n == 0 or memcmp(a.labels, b.labels, size) == 0 and memcmp(a.sizes, b.sizes, size) == 0
    )
