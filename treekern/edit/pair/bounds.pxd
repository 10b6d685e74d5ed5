# Lower bounds on the distance between two forests.

from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from ..model cimport CostModel
from .side cimport Side

cdef enum:
    MOST_STRING_EDITS = 4000  # as the time of string_distance grows with their square


cdef inline int32_t string_distance(
    const int32_t* a, int32_t n, const int32_t* b, int32_t m, int32_t most, vector[int32_t]& reach
) except -1 nogil:
    """The Levenshtein distance, or most + 1 if it is larger, by Ukkonen's diagonals.

    Each tree operation is one string operation on a traversal, so this bounds their number.
    """
    most = min(most, max(n, m))
    if max(n - m, m - n) > most:
        return most + 1
    reach.assign(2 * most + 3, -2)  # per diagonal: the furthest prefix of a that is within reach
    cdef int32_t* furthest = reach.data() + most + 1
    cdef int32_t edits, diagonal, at, before
    furthest[0] = -1
    for edits in range(most + 1):
        diagonal = max(-edits, -n, m - n - (most - edits))
        before = furthest[diagonal - 1]
        for diagonal in range(diagonal, min(edits, m, m - n + (most - edits)) + 1):
            at = max(furthest[diagonal] + 1, furthest[diagonal + 1] + 1, before)
            at = min(at, n, m - diagonal)
            while at < n and at + diagonal < m and a[at] == b[at + diagonal]:
                at += 1
            before, furthest[diagonal] = furthest[diagonal], at
        if -edits <= m - n <= edits and furthest[m - n] >= n:
            return edits
    return most + 1


cdef inline double unshared_labels(Side a, Side b, double least_rename) except -1 nogil:
    """When equal labels pair off, each node that is left must be renamed, deleted or inserted."""
    cdef vector[pair[int32_t, double]] x, y  # (label, the least that it costs)
    cdef int32_t i, j
    for i in range(a.n):
        x.push_back(pair[int32_t, double](a.labels[i], min(a.costs[i], least_rename)))
    for j in range(b.n):
        y.push_back(pair[int32_t, double](b.labels[j], min(b.costs[j], least_rename)))
    sort(x.begin(), x.end())
    sort(y.begin(), y.end())
    cdef double a_left = 0, b_left = 0
    i = j = 0
    while i < a.n or j < b.n:
        if j == b.n or (i < a.n and x[i].first < y[j].first):
            a_left, i = a_left + x[i].second, i + 1
        elif i == a.n or y[j].first < x[i].first:
            b_left, j = b_left + y[j].second, j + 1
        else:
            i, j = i + 1, j + 1
    return max(a_left, b_left) * (1 - 1e-9)


cdef inline double without_cheap_labels(
    Side a, Side b, const CostModel* costs, double cheap, vector[int32_t]& scratch
) except -1 nogil:
    """The bound of the postorders, less the labels that are nearly free to delete or insert."""
    cdef vector[int32_t] kept
    cdef double least = costs.least_rename, cost
    cdef int32_t node, label, n_kept = 0
    for node in range(a.n + b.n):
        label = a.labels[node] if node < a.n else b.labels[node - a.n]
        cost = min(costs.remove[label], costs.insert[label])
        if cost > cheap:
            kept.push_back(label)
            least, n_kept = min(least, cost), n_kept + (node < a.n)
    return least * string_distance(kept.data(), n_kept, kept.data() + n_kept,
                                   kept.size() - n_kept, MOST_STRING_EDITS, scratch)
