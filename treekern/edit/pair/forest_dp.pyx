"""Forest edit distance by Zhang and Shasha's dynamic programme, in its plain form for small pairs.

For forests x and y whose last trees have the roots v and w:

    d[x][y] = min(d[x - v][y] + delete(v),
                  d[x][y - w] + insert(w),
                  d[left of v][left of w] + matched[v][w])
    matched[v][w] = rename(v, w) + d[children of v][children of w]

Only sums of costs are formed, never differences, so a small distance keeps its precision.
``stripes``, ``heavy`` and ``banded`` evaluate the same recurrence in other orders.
"""

from libc.stdint cimport int32_t

from ..model cimport CostModel
from .side cimport Side, is_inner_keyroot, start_matched


cdef double small_forest_distance(
    Side a, Side b, const CostModel* costs, double[::1] matched, double[::1] forests
) noexcept nogil:
    """Both tables need (n + 1)(m + 1) entries.

    Invariant: keyroots ascend, so matched[v][w] is final before any cell reads it.
    """
    cdef Py_ssize_t k, v, w, y, key, n_keys = 0, n = a.n, m = b.n
    cdef Py_ssize_t a_key, a_first, b_key, b_first, n_path, width, row, left
    cdef double remove, deleted, mapped, best = 0
    for v in range(n):
        start_matched(b, a, True, costs, v, 0, m, &b.below[0], &matched[v * m])
    for v in range(n + 1):
        a.scratch[n_keys] = <int32_t>v
        n_keys += is_inner_keyroot(a, v)
    for b_key in range(m + 1):
        if not is_inner_keyroot(b, b_key):
            continue
        b_first = b.firsts[b_key]
        width = b_key - b_first + 1
        forests[0] = 0
        n_path = 0
        for w in range(b_first, b_key):
            forests[w - b_first + 1] = forests[w - b_first] + b.costs[w]
            if b.firsts[w + 1] == b_first and w + 1 < m:
                b.scratch[n_path] = <int32_t>(w + 1)  # the inner nodes of the leftmost path
                n_path += 1

        for key in range(n_keys):
            a_key = a.scratch[key]
            a_first = a.firsts[a_key]
            row = 0
            for v in range(a_first, a_key):
                row += width
                left = (a.firsts[v] - a_first) * width - b_first
                remove = a.costs[v]
                best = forests[row] = forests[row - width] + remove
                for w in range(b_first, b_key):
                    y = row + w - b_first + 1
                    deleted = forests[y - width] + remove
                    mapped = forests[left + b.firsts[w]] + matched[v * m + w]
                    best = min(min(deleted, mapped), best + b.costs[w])  # the last is inserted
                    forests[y] = best
                if a.firsts[v + 1] == a_first and v + 1 < n:  # this row is v + 1's children
                    for k in range(n_path):
                        w = b.scratch[k]
                        matched[(v + 1) * m + w] += forests[row + w - b_first]
    return best
