from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector


cdef enum:
    MOST_NODES = 10_000_000  # in one item


cdef class Builder:
    cdef dict ids                  # label -> id, in order of first use
    cdef vector[int32_t] labels    # per node, in postorder
    cdef vector[int32_t] sizes     # per node: the nodes in its subtree
    cdef vector[double] weights    # per node, NaN for none; ends at the last weighted node
    cdef vector[int64_t] offsets   # per item: its first node; then the end

    cdef int32_t intern(self, label) except -1
    cdef int add_node(self, int32_t label, Py_ssize_t size) except -1
    cdef int end_item(self) except -1
    cpdef add(self, item)


cdef inline void mirror_item(
    const int32_t* labels, const int32_t* sizes, int32_t n,
    int32_t* new_labels, int32_t* new_sizes, int32_t* places,
) noexcept nogil:
    """Write the postorder of an item with every list of children reversed."""
    cdef int32_t node, child, first, cursor
    for node in range(n, 0, -1):  # node n stands for a parent of the roots
        first = 0 if node == n else node - sizes[node] + 1
        cursor = 0 if node == n else places[node] - sizes[node] + 1
        child = node - 1
        while child >= first:
            cursor += sizes[child]
            places[child] = cursor - 1
            new_labels[cursor - 1] = labels[child]
            new_sizes[cursor - 1] = sizes[child]
            child -= sizes[child]


cdef inline (double, double) count_subforests(const int32_t* sizes, int32_t n) noexcept nogil:
    """The forests that the DP visits in an item as it stands, and in its mirror image."""
    cdef int32_t node, child, first
    cdef int64_t left = n, mirrored = n
    for node in range(1, n + 1):
        first = 0 if node == n else node - sizes[node] + 1
        child = node - 1
        while child >= first:
            if child - sizes[child] >= first:
                left += sizes[child] - 1
            if child != node - 1:
                mirrored += sizes[child] - 1
            child -= sizes[child]
    return left, mirrored
