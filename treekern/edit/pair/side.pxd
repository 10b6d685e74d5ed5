cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from ...tree.items cimport Nodes
from ..model cimport CostModel, Traits, label_rename_cost

# Every distance in a table is below `endless` (paths.pxd), and twice that still fits the cell.
ctypedef fused cell:
    int16_t
    int32_t
    double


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
        self, Nodes nodes, bint mirrored, const double* by_label,
        const CostModel* costs, Nodes other,
    ) except -1 nogil
    cdef int find_discounts(self, const Traits* by, Nodes other) except -1 nogil


cdef inline bint is_inner_keyroot(Side side, int32_t node) noexcept nogil:
    return (side.sizes[node] > 1) & (side.highest[side.firsts[node]] == node)


cdef inline double rename_cost(
    Side a, Side b, const CostModel* costs, Py_ssize_t v, Py_ssize_t w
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


cdef inline void start_matched(
    Side along, Side across, bint swapped, const CostModel* costs, Py_ssize_t w,
    Py_ssize_t first, Py_ssize_t end, const cell* below, cell* row,
) noexcept nogil:
    """Start row[v] = matched[v][w] for the nodes [first, end) of one side, and w of the other.

    That is the rename, which settles every pair with a leaf: such a pair needs no DP of its own.
    ``below`` is ``along.below`` in cells, and ``swapped`` says that ``along`` is the second tree.
    """
    cdef Py_ssize_t v, stop = min(end, along.n)  # the parent of the roots renames for free
    cdef const int32_t* labels = &along.labels[0]
    cdef const int32_t* sizes = &along.sizes[0]
    cdef cell rename = <cell>costs.rename, own = <cell>across.below[w]
    cdef int32_t label = across.labels[w]
    if costs.table or costs.by.traits or w == across.n:
        for v in range(first, stop):
            row[v] = <cell>(rename_cost(across, along, costs, w, v) if swapped
                            else rename_cost(along, across, costs, v, w))
    else:
        for v in range(first, stop):
            row[v] = rename if labels[v] != label else 0
    if stop < end:
        row[stop] = 0
    if across.sizes[w] == 1:
        for v in range(first, end):
            row[v] += below[v]
    else:
        for v in range(first, end):
            row[v] += own if sizes[v] == 1 else 0
