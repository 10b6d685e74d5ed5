from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcmp


cdef struct Nodes:
    # One tree or forest, in postorder.
    const int32_t* labels
    const int32_t* sizes
    int32_t n
    const double* weights  # NaN for a node that has none; null if no node has one


cdef class Items:
    cdef readonly object vocabulary
    cdef readonly object arrays, weight_array  # own the memory
    cdef const int32_t* labels
    cdef const int32_t* sizes
    cdef const int64_t* offsets
    cdef const double* weights
    cdef Py_ssize_t n


cdef inline Nodes nodes_of(Items items, int64_t item) noexcept nogil:
    cdef int64_t start = items.offsets[item]
    cdef const double* weights = items.weights
    if weights:
        weights += start
    return Nodes(items.labels + start, items.sizes + start,
                 <int32_t>(items.offsets[item + 1] - start), weights)


cdef inline bint is_forest(Nodes nodes) noexcept nogil:
    """Whether each node's size is one more than the sum of its children's."""
    cdef int32_t node, child, first
    cdef uint64_t starts = 0  # a bit for the first node of each tree so far
    for node in range(nodes.n):
        if not 1 <= nodes.sizes[node] <= node + 1:
            return False
        child, first = node - 1, node - nodes.sizes[node] + 1
        if node < 64:  # spares a small tree the loop below, whose end the CPU cannot predict
            starts = (starts | 1ULL << node) & (2ULL << first) - 1
            if not starts >> first:
                return False
            continue
        while child >= first:
            child -= nodes.sizes[child]
        if child != first - 1:
            return False
    return True


cdef inline bint identical(Nodes a, Nodes b) noexcept nogil:
    cdef size_t size = a.n * sizeof(int32_t)
    return a.n == b.n and (
        a.n == 0 or memcmp(a.labels, b.labels, size) == 0 and memcmp(a.sizes, b.sizes, size) == 0
    )
