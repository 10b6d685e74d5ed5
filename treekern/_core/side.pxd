cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from .items cimport Nodes


cdef extern from "program.hpp" namespace "treekern" nogil:
    cdef struct Traits:
        const int32_t* traits
        double factors[8]
        const int32_t* marks
        double discount

    cdef struct Costs:
        const double* remove         # by label id
        const double* insert
        double rename                # between unequal labels, when there is no table
        const double* table          # rename(a, b) = table[table_row[a] + table_column[b]]
        const int64_t* table_row
        const int64_t* table_column
        Traits by
        bint uniform                 # no cost varies by label: `remove` and `insert` have one entry
        bint whole                   # every cost and sum is an exact integer
        double least_rename          # between unequal labels, or a lower bound
        double most_rename           # known only if the costs are whole


@cython.final
cdef class Side:
    # Per node, in postorder. Node n is a parent of the roots, which costs nothing.
    cdef int32_t n
    cdef bint mirrored
    cdef int32_t[::1] labels, sizes
    cdef int32_t[::1] firsts    # the leftmost leaf
    cdef int32_t[::1] highest   # for a leaf: the highest node whose leftmost leaf it is
    cdef int32_t[::1] flips     # if mirrored: where each of the original nodes went
    cdef int32_t[::1] scratch
    cdef double[::1] costs      # of deleting or inserting the node
    cdef double[::1] scales     # the discount on its costs
    cdef double[::1] below      # the costs of all its descendants
    cdef vector[uint8_t] shared  # per mark: the other side has it

    cdef int reserve(self, Py_ssize_t n) except -1
    cdef int load(
        self, Nodes nodes, bint mirrored, const double* by_label, const Costs* costs, Nodes other
    ) except -1 nogil
    cdef int find_discounts(self, const Traits* by, Nodes other) except -1 nogil


cdef inline bint is_inner_keyroot(Side side, int32_t node) noexcept nogil:
    return (side.sizes[node] > 1) & (side.highest[side.firsts[node]] == node)


cdef inline double label_rename_cost(const Costs* costs, int64_t old, int64_t new) noexcept nogil:
    """For costs without traits, which depend on the two labels alone."""
    if costs.table:
        return costs.table[costs.table_row[old] + costs.table_column[new]]
    return costs.rename * (old != new)


cdef inline double rename_cost(
    Side a, Side b, const Costs* costs, Py_ssize_t v, Py_ssize_t w
) noexcept nogil:
    if v == a.n or w == b.n:
        return 0
    cdef int64_t old = a.labels[v], new = b.labels[w]
    cdef const int32_t* x
    cdef const int32_t* y
    cdef double factor
    if not costs.by.traits:
        return label_rename_cost(costs, old, new)
    x, y = costs.by.traits + 3 * old, costs.by.traits + 3 * new
    factor = costs.by.factors[(x[0] == y[0]) + 2 * (x[1] == y[1]) + 4 * (x[2] == y[2])]
    return (costs.remove[old] + costs.insert[new]) * factor * a.scales[v] * b.scales[w]
