# Lower bounds on the number of operations between two forests.

from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector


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


cdef inline int32_t unshared_labels(
    const int32_t* a, int32_t n, const int32_t* b, int32_t m, vector[int32_t]& scratch
) except -1 nogil:
    """The nodes of the larger forest that are left when equal labels pair off."""
    scratch.assign(a, a + n)
    scratch.insert(scratch.end(), b, b + m)
    sort(scratch.begin(), scratch.begin() + n)
    sort(scratch.begin() + n, scratch.end())
    cdef int32_t x, y, i = 0, j = n, shared = 0
    while i < n and j < n + m:
        x, y = scratch[i], scratch[j]
        shared, i, j = shared + (x == y), i + (x <= y), j + (y <= x)
    return max(n, m) - shared
