"""Forest edit distance by Zhang and Shasha's dynamic programme, in its plain form for small pairs.

For forests x and y whose last trees have the roots v and w:

    d[x][y] = min(d[x - v][y] + delete(v),
                  d[x][y - w] + insert(w),
                  d[left of v][left of w] + matched[v][w])
    matched[v][w] = rename(v, w) + d[children of v][children of w]

Only sums of costs are formed, never differences, so a small distance keeps its precision.
``stripes``, ``heavy`` and ``banded`` evaluate the same recurrence in other orders.

Where the first forest is a pattern, there is one more case, d[x][left of w]: the last tree of y is
dropped for free.
"""

from libc.stdint cimport int32_t

from ..model cimport CostModel
from .side cimport Side, is_inner_keyroot, start_matched


cdef double small_forest_distance(
    Side a, Side b, const CostModel* costs, double* matched, double* forests
) noexcept nogil:
    """Both tables need (n + 1)(m + 1) entries."""
    cdef Py_ssize_t v
    cdef int never = 0
    for v in range(a.n):
        start_matched(b, a, True, costs, v, 0, b.n, &b.below[0], &matched[v * b.n])
    return match_subtrees(a, b, False, matched, forests, &never)


cdef double match_subtrees(
    Side a, Side b, bint is_pattern, double* matched, double* forests, const volatile int* stop
) noexcept nogil:
    """Add d[children of v][children of w] to matched[v][w], for inner nodes. Returns d[a][b].

    A pattern gets a row for node n too, the parent of its roots.
    Invariant: keyroots ascend, so matched[v][w] is final before any cell reads it.
    """
    cdef Py_ssize_t key, v, w, b_key, n_path, n_keys = 0
    cdef double whole = 0
    for v in range(a.n + 1):
        a.scratch[n_keys] = <int32_t>v
        n_keys += is_inner_keyroot(a, v)
    for b_key in range(b.n + 1):
        if not is_inner_keyroot(b, b_key):
            continue
        n_path = 0
        for w in range(b.firsts[b_key], min(b_key, b.n - 1)):
            b.scratch[n_path] = <int32_t>(w + 1)  # the inner nodes of the leftmost path
            n_path += b.firsts[w + 1] == b.firsts[b_key]
        for key in range(0 if stop[0] else n_keys):
            whole = fill_forests(a, b, a.scratch[key], b_key, n_path, is_pattern, matched, forests)
    return whole


cdef double fill_forests(
    Side a, Side b, Py_ssize_t a_key, Py_ssize_t b_key, Py_ssize_t n_path, bint is_pattern,
    double* matched, double* forests,
) noexcept nogil:
    """Fill d for all prefixes of the two nodes' children, and return the last.

    ``b.scratch`` lists the ``n_path`` nodes whose ``matched`` is finished on the way.
    """
    cdef Py_ssize_t k, v, w, y, left, row = 0, m = b.n
    cdef Py_ssize_t a_first = a.firsts[a_key], b_first = b.firsts[b_key]
    cdef Py_ssize_t width = b_key - b_first + 1
    cdef double remove, deleted, mapped, best = 0
    forests[0] = 0
    for w in range(b_first, b_key):
        best = forests[w - b_first + 1] = 0 if is_pattern else best + b.costs[w]
    for v in range(a_first, a_key):
        row += width
        left = (a.firsts[v] - a_first) * width - b_first
        remove = a.costs[v]
        best = forests[row] = forests[row - width] + remove
        for w in range(b_first, b_key):
            y = row + w - b_first + 1
            deleted = forests[y - width] + remove
            mapped = forests[left + b.firsts[w]] + matched[v * m + w]
            if is_pattern:
                mapped = min(mapped, forests[y - b.sizes[w]])  # the last tree is dropped
            best = min(min(deleted, mapped), best + b.costs[w])  # the last node is inserted
            forests[y] = best
        if a.firsts[v + 1] == a_first and v + 1 < a.n + is_pattern:  # v + 1's children
            for k in range(n_path):
                w = b.scratch[k]
                matched[(v + 1) * m + w] += forests[row + w - b_first]
    return best
