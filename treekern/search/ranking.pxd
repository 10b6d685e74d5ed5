# Selection and sorting of neighbours. The order of distances is as good as random, so the loops
# have no branch that depends on it.

from libc.stdint cimport int64_t
from libcpp.algorithm cimport sort


cdef struct Entry:
    int64_t key  # above INT64_MIN
    int64_t index


cdef inline bint before(Entry a, Entry b) noexcept nogil:
    return a.key - (a.index < b.index) < b.key


cdef inline Entry* partition(Entry* first, Entry* end) noexcept nogil:
    """Lomuto's, around a median of three. Returns the pivot's place."""
    cdef Entry* last = end - 1
    cdef Entry* middle = first + (end - first) // 2
    cdef bint rises = before(first[0], middle[0])
    cdef Entry* median = middle if rises == before(middle[0], last[0]) else (
        last if rises == before(first[0], last[0]) else first
    )
    cdef Entry pivot = median[0], entry
    median[0] = last[0]
    cdef Entry* at = first
    while at != last:
        entry = at[0]
        at[0] = first[0]
        first[0] = entry
        first += before(entry, pivot)
        at += 1
    last[0] = first[0]
    first[0] = pivot
    return first


cdef inline Entry* select(Entry* first, Entry* wanted, Py_ssize_t slack, Entry* end) noexcept nogil:
    """Returns ``wanted``, or a place up to ``slack`` later, with only lesser entries before it and
    only greater ones after."""
    cdef Entry* pivot
    for _ in range(64):
        pivot = partition(first, end)
        if 0 <= pivot - wanted <= slack:
            return pivot
        first, end = (pivot + 1 if pivot < wanted else first), (end if pivot < wanted else pivot)
    sort(first, end, before)  # unlucky pivots would take quadratic time
    return wanted


cdef inline void sort_into(
    Entry* first, Entry* end, int64_t* keys, int64_t* indices, int depth
) noexcept nogil:
    """Write the entries, which all differ, in order."""
    cdef Py_ssize_t k, other, rank, n = end - first
    cdef Entry* pivot
    if n <= 12:
        for k in range(n):
            rank = 0
            for other in range(n):
                rank += before(first[other], first[k])
            keys[rank], indices[rank] = first[k].key, first[k].index
    elif depth == 64:
        sort(first, end, before)
        for k in range(n):
            keys[k], indices[k] = first[k].key, first[k].index
    else:
        pivot = partition(first, end)
        k = pivot - first
        keys[k], indices[k] = pivot.key, pivot.index
        sort_into(first, pivot, keys, indices, depth + 1)
        sort_into(pivot + 1, end, keys + k + 1, indices + k + 1, depth + 1)
