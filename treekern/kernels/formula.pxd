from libc.stdint cimport int32_t, int64_t

from ..tree.items cimport Nodes
from .numbering cimport Numbering
from .wide cimport Wide


cpdef enum Recursion:
    COUNT        # SST or ST
    INFORMATION  # the same fragments, each weighted by its information
    PRINTED      # the information kernel as its paper prints it
    PARTIAL      # PTK


cdef struct Formula:
    Recursion recursion
    double decay
    double may_stop  # 1 if a fragment may stop at an inner child (SST), else 0 (ST)
    double mu, terminal_factor
    bint leaves      # equal leaves count
    bint normalize
    # If smoothed: the labels similar to a are similar_labels[similar_start[a]:similar_start[a + 1]]
    const int64_t* similar_start
    const int32_t* similar_labels
    const double* similarities
    const int32_t* components  # per label: the same for all that similarity links
    Py_ssize_t n_labels


cdef struct Keyed:
    # One side of a job. A document is a range of items; in a Gram matrix it is one item.
    const int64_t* documents  # per document: its first item; then the end
    const int64_t* offsets    # per item: its first node; then the end
    const Wide* scales        # per item: a factor on all its values
    const int32_t* labels
    const int32_t* sizes
    const int32_t* arities
    const int32_t* keys       # nodes match only if these agree; -1 matches nothing
    const int32_t* subtrees   # equal for nodes that the kernel cannot tell apart
    const double* bits        # null unless the recursion weighs its fragments


cdef inline bint is_weighted(const Formula* formula) noexcept nogil:
    return formula.recursion == INFORMATION or formula.recursion == PRINTED


cdef inline int find_keys(
    const Formula* formula, Nodes nodes, Numbering numbering, bint known, int32_t* numbers,
    int32_t* keys,
) except -1 nogil:
    """D(a, b) is 0 unless the keys agree: the labels for PTK, else the rules or the subtrees.

    If the numbering is ``known`` already, it is only consulted.
    """
    cdef int32_t node
    if formula.recursion == PARTIAL:
        for node in range(nodes.n):
            keys[node] = (formula.components[nodes.labels[node]] if formula.components
                          else nodes.labels[node])
        return 0
    nodes.weights = NULL
    if known:
        numbering.find(nodes, numbers)
    else:
        numbering.number(nodes, not formula.may_stop, numbers)
    for node in range(nodes.n):
        keys[node] = numbers[node] if nodes.sizes[node] > 1 or formula.leaves else -1
    return 0
