# A lower bound that holds in any order of children: from two items' sizes and counts of labels.

from libc.stdint cimport int32_t, uint8_t
from libc.stdlib cimport abs
from libc.string cimport memset

from ...tree.items cimport Nodes

cdef enum:
    BINS = 64


cdef struct Census:
    uint8_t counts[BINS]  # by a label's low bits, up to 255; both only weaken the bound
    int32_t n_nodes
    double total          # the cost of deleting, or inserting, all of it


cdef inline void take_census(Nodes item, double total, Census* census) noexcept nogil:
    cdef int32_t node
    cdef uint8_t* count
    memset(census.counts, 0, BINS)
    census.n_nodes, census.total = item.n, total
    for node in range(item.n):
        count = &census.counts[item.labels[node] & (BINS - 1)]
        count[0] += count[0] < 255


cdef inline double least_cost(
    const Census* a, const Census* b, double indel, double rename
) noexcept nogil:
    """A deletion or an insertion changes one count by 1, and a rename two."""
    cdef int k, changes = 0, gap = abs(a.n_nodes - b.n_nodes)
    for k in range(BINS):
        changes += abs(a.counts[k] - b.counts[k])
    return gap * indel + max(0, changes - gap) * min(indel, 0.5 * rename)
