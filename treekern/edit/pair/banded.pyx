"""The best mapping with at most k deletions and insertions, in O(n k^3) time (after Touzet).

A mapping keeps left, right, above and below. So if it maps v to w, the differences in their four
counts of such nodes add up to at most k. That leaves few pairs to compare, and what is left of k
bounds the band of their table and how deep below the leftmost path a deletion can reach.

Every value is the cost of a real mapping. It is the distance if no more than k were needed.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MIN, int32_t, int64_t
from libc.stdlib cimport llabs
from libcpp.vector cimport vector

from ..model cimport CostModel
from .paths cimport Arena
from .side cimport Side, is_inner_keyroot, rename_cost, start_matched

cdef int64_t NO_ROW = INT64_MIN
cdef double TIE = 1 + 1e-12  # the textbook's ties include those that rounding broke


@cython.final
cdef class Banded:
    def __init__(self, Side a not None, Side b not None):
        self.a, self.b = a, b
        self.matched_memory = Arena("the table for this pair of large trees")
        self.forest_memory = Arena("the table of forests for this pair of large trees")

    cdef int start(self, const CostModel* costs, const volatile int* stop) except -1 nogil:
        """Call this whenever the two sides have been loaded."""
        self.costs, self.stop = costs, stop
        find_depths(self.a, self.a_depths)
        find_depths(self.b, self.b_depths)
        self.row_start.resize(self.a.n + 1)
        return 0

    cdef double distance(self, int64_t k) except -1 nogil:
        """k must be at least the difference in size."""
        cdef int64_t v, w, first, end, n = self.a.n, m = self.b.n
        cdef double* row
        self.k = k
        self.stride = 2 * k if 2 * k < m else m + 1
        self.shift = k if 2 * k < m else 0
        self.matched = <double*>self.matched_memory.reserve(8.0 * (n + 1) * (self.stride + 1))
        for v in range(n + 1):
            if self.stop[0]:
                return 0
            row = self.matched + v * self.stride + self.shift
            first, end = max(0, v - k), min(m, v + k) + 1
            start_matched(self.b, self.a, True, self.costs, v, first, end, &self.b.below[0], row)
            for w in range(first, end if self.a.sizes[v] > 1 else 0):
                row[w] = row[w] if self.b.sizes[w] == 1 else INFINITY  # until it is compared
        for v in range(n + 1):
            if is_inner_keyroot(self.a, v):
                self.compare_path(v)
        return self.matched[n * self.stride + self.shift + m]

    cdef double* full_table(self) except NULL nogil:
        """For ``trace`` after another algorithm: room for all of matched[v * b.n + w]."""
        self.k, self.stride, self.shift = self.a.n + self.b.n, self.b.n, 0
        self.matched = <double*>self.matched_memory.reserve(8.0 * self.a.n * self.b.n)
        return self.matched

    cdef int compare_path(self, int32_t key) except -1 nogil:
        """Complete `matched` for the leftmost path below a keyroot."""
        cdef int64_t k = self.k, n = self.a.n, m = self.b.n, first = self.a.firsts[key]
        cdef int64_t v, w, other_first, spare, depths, band
        cdef int32_t top
        cdef Pair pair
        self.path.clear()
        v = key
        while v > first:
            self.path.push_back(v)
            v -= 1
            while self.a.firsts[v] > first:
                v -= self.a.sizes[v]
        # Of b's paths, one that starts further right may hang from one further left.
        for other_first in range(min(m - 1, first + k), max(0, first - k) - 1, -1):
            if self.stop[0]:
                return 0
            if self.b.sizes[other_first] > 1 or self.b.highest[other_first] == other_first:
                continue
            self.pairs.clear()
            band = top = 0
            for v in self.path:
                for w in range(max(other_first + 1, v - k),
                               min(<int64_t>self.b.highest[other_first], v + k) + 1):
                    if self.b.firsts[w] != other_first or (v == n) != (w == m):
                        continue
                    depths = self.a_depths[v] - self.b_depths[w]
                    spare = k - llabs(first - other_first) - llabs(depths)
                    spare -= llabs((n - v) - (m - w) - depths)
                    if spare >= llabs(self.a.sizes[v] - self.b.sizes[w]):
                        self.pairs.push_back(Pair(v, w))
                        band, top = max(band, spare), max(top, w)
            if self.pairs.empty():
                continue
            self.fill(self.pairs[0].v, top, band)
            for pair in self.pairs:
                self.matched[pair.v * self.stride + self.shift + pair.w] = (
                    rename_cost(self.a, self.b, self.costs, pair.v, pair.w)
                    + self.at(pair.v - first, pair.w - other_first)
                )
        return 0

    cdef int fill(self, int32_t v, int32_t w, int64_t band) except -1 nogil:
        """The distances between the prefixes of the children of v and of w."""
        cdef int64_t first = self.a.firsts[v], other_first = self.b.firsts[w]
        cdef int64_t node = v - 1, base = self.a_depths[v], n_columns = w - other_first
        self.band = band
        self.kept.clear()
        while node >= first:
            self.kept.push_back(node)
            if self.a.firsts[node] == first:
                base = self.a_depths[node]
            elif self.a_depths[node] - base > band and self.a.sizes[node] > 1:
                # Too many deletions lie above it to delete it too: it stays whole.
                self.row_start[node - first] = NO_ROW
                node = self.a.firsts[node]
            node -= 1
        cdef int64_t width = min(2 * band, n_columns) + 1
        self.forests = <double*>self.forest_memory.reserve(8.0 * (self.kept.size() + 1) * width)

        cdef int64_t r, x, y, low, high, other, left_x, left_y, above, left, row = 0
        cdef int64_t k = self.k
        cdef const double* inserts = &self.b.costs[0]
        cdef const int32_t* sizes = &self.b.sizes[0]
        cdef double best, remove, mapped, other_way  # than by inserting
        cdef double* d = self.forests
        cdef const double* matched
        self.row_start[0] = 0
        d[0] = 0
        for y in range(1, min(band, n_columns) + 1):
            d[y] = d[y - 1] + self.b.costs[other_first + y - 1]
        for r in range(1, <int64_t>self.kept.size() + 1):
            if self.stop[0]:
                return 0
            node = self.kept[self.kept.size() - r]
            x, left_x = node - first + 1, self.a.firsts[node] - first
            low, high = max(0, x - band), min(n_columns, x + band)
            row = self.row_start[x] = r * width - low
            above, left, remove = self.row_start[x - 1], self.row_start[left_x], self.a.costs[node]
            matched = self.matched + node * self.stride + self.shift
            best = INFINITY
            if left_x and k >= self.a.n + self.b.n and band >= k:  # most rows of a full table
                d[row] = best = d[above] + remove
                for y in range(1, high + 1):
                    other = other_first + y - 1
                    mapped = d[left + y - sizes[other]] + matched[other]
                    other_way = min(d[above + y] + remove, mapped)
                    d[row + y] = best = min(best + inserts[other], other_way)
                continue
            for y in range(low, high + 1):
                other_way = d[above + y] + remove if above != NO_ROW and y < x + band else INFINITY
                if y:
                    other = other_first + y - 1
                    best += inserts[other]
                    left_y = y - sizes[other]
                    if left_x == 0 and left_y == 0:
                        mapped = rename_cost(self.a, self.b, self.costs, node, other)
                        other_way = min(other_way, mapped + d[above + y - 1])
                    elif llabs(left_x - left_y) <= band and llabs(node - other) <= k:
                        other_way = min(other_way, d[left + left_y] + matched[other])
                d[row + y] = best = min(best, other_way)
        return 0

    cdef double at(self, int64_t x, int64_t y) noexcept nogil:
        if self.row_start[x] == NO_ROW or llabs(x - y) > self.band:
            return INFINITY
        return self.forests[self.row_start[x] + y]

    cdef int trace(self, int32_t* partners, bint textbook) except -1 nogil:
        """Write each node's partner in b, or leave it, by following the complete `matched`.

        Ties go to keeping a node; with `textbook`, to deleting and then to inserting.
        """
        cdef vector[Pair]* pending = &self.pairs
        pending.assign(1, Pair(self.a.n, self.b.n))
        cdef int64_t x, y, v, w, first, other_first, left_x, left_y
        cdef double mapped, enough
        cdef bint deletes, inserts
        while not pending.empty():
            v, w = pending.back().v, pending.back().w
            pending.pop_back()
            self.fill(v, w, self.k)
            if self.stop[0]:
                return 0
            first, other_first = self.a.firsts[v], self.b.firsts[w]
            x, y = v - first, w - other_first
            while x and y:
                v, w = first + x - 1, other_first + y - 1
                left_x, left_y = x - self.a.sizes[v], y - self.b.sizes[w]
                mapped = INFINITY
                if left_x == 0 and left_y == 0:  # their children are in this same table
                    mapped = rename_cost(self.a, self.b, self.costs, v, w) + self.at(x - 1, y - 1)
                elif llabs(v - w) <= self.k:
                    mapped = self.matched[v * self.stride + self.shift + w]
                    mapped += self.at(left_x, left_y)
                enough = self.at(x, y) * (TIE if textbook and not self.costs.integral else 1)
                deletes = self.at(x - 1, y) + self.a.costs[v] <= enough
                inserts = self.at(x, y - 1) + self.b.costs[w] <= enough
                if mapped <= enough and not (textbook and (deletes or inserts)):
                    partners[v] = w
                    if left_x == 0 and left_y == 0:
                        x, y = x - 1, y - 1
                        continue
                    if self.a.sizes[v] > 1 and self.b.sizes[w] > 1:
                        pending.push_back(Pair(v, w))
                    x, y = left_x, left_y
                elif deletes:
                    x -= 1
                else:
                    y -= 1
        return 0


cdef int find_depths(Side side, vector[int32_t]& depths) except -1 nogil:
    """The node before another is its last child; or, before a leaf, its keyroot's left sibling."""
    cdef int32_t node, keyroot
    cdef bint is_inner
    depths.resize(side.n + 1)
    depths[side.n] = 0
    for node in range(side.n, 0, -1):
        is_inner, keyroot = side.sizes[node] > 1, side.highest[side.firsts[node]]
        depths[node - 1] = depths[keyroot + is_inner * (node - keyroot)] + is_inner
    return 0
