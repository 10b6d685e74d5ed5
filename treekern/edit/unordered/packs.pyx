"""Matches one node's children with those of many nodes, each in a lane of its own.

The nodes of a pack have equally many children, so they all take the same steps, and the compiler
makes vectors of the loops over the lanes.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t, uint64_t
from libcpp.algorithm cimport sort

from .assignment cimport Assignment, align, assign, cell
from .subtrees cimport Subtree, Subtrees

cdef enum:
    LANES = 32      # GCC unrolls a shorter loop instead of making vectors of it
    GATHERED = 8    # lanes that are loaded together
    MOST_BITS = 10  # the most children whose subsets are listed

cdef double STEPS_A_PAIR = 5  # of `match_subsets`, in the time that `assign` spends on two children

# The subsets by their number of members, each list rising and ending past any subset
cdef uint16_t SUBSETS[MOST_BITS + 1][256]
cdef uint8_t LOWEST_MEMBER[1 << MOST_BITS]


cdef list_subsets():
    cdef int size, k, subset
    for size in range(MOST_BITS + 1):
        found = [subset for subset in range(1 << MOST_BITS) if bin(subset).count("1") == size]
        for k, subset in enumerate([*found, 1 << MOST_BITS]):
            SUBSETS[size][k] = subset
    for subset in range(1, 1 << MOST_BITS):
        LOWEST_MEMBER[subset] = 0 if subset & 1 else LOWEST_MEMBER[subset >> 1] + 1


list_subsets()


def tune(double steps):
    """Set the threshold and return the old one, so that tests reach both algorithms."""
    global STEPS_A_PAIR
    before, STEPS_A_PAIR = STEPS_A_PAIR, steps
    return before


@cython.final
cdef class Packs:
    def __cinit__(self):
        self.best.resize(LANES << MOST_BITS)

    cdef int arrange(self, Subtrees subtrees) except -1 nogil:
        cdef int32_t k, i, child, n = <int32_t>subtrees.distinct.size()
        cdef const Subtree* distinct = subtrees.distinct.data()
        cdef const Subtree* subtree
        self.keys.resize(n)
        self.places.resize(n)
        for k in range(n):
            self.keys[k] = <uint64_t>(2 * distinct[k].arity + distinct[k].in_order) << 32 | k
        sort(self.keys.begin(), self.keys.end())
        for k in range(n):
            self.places[<int32_t>self.keys[k]] = k

        self.list_edges(subtrees)
        self.packs.clear()
        self.children.clear()
        cdef int32_t first = 0, end
        while first < n:
            end, subtree = first + 1, &distinct[<int32_t>self.keys[first]]
            while end < min(n, first + LANES) and self.keys[end] >> 32 == self.keys[first] >> 32:
                end += 1
            if subtree.arity:
                self.packs.push_back(
                    Pack(first, end - first, subtree.arity, subtree.in_order, self.children.size())
                )
            for i in range(subtree.arity):
                for k in range(first, end):
                    child = subtrees.children[distinct[<int32_t>self.keys[k]].first + i]
                    self.children.push_back(self.places[child])
            first = end
        self.children.resize(self.children.size() + GATHERED)  # the last gather may run over
        return 0

    cdef int list_edges(self, Subtrees subtrees) except -1 nogil:
        """In rounds, whose edges do not depend on one another, so that the CPU overlaps them."""
        cdef Py_ssize_t k, edge, n = subtrees.distinct.size(), n_edges = subtrees.children.size()
        cdef const Subtree* distinct = subtrees.distinct.data()
        cdef const int32_t* children = subtrees.children.data()
        cdef int32_t last
        self.rounds.resize(n_edges)
        self.finished.resize(n)
        self.round_starts.assign(n_edges + 2, 0)
        for k in range(n):
            last = 0
            for edge in range(distinct[k].first, distinct[k].first + distinct[k].arity):
                last = self.rounds[edge] = max(last, self.finished[children[edge]]) + 1
                self.round_starts[last + 1] += 1
            self.finished[k] = last
        for k in range(n_edges):
            self.round_starts[k + 1] += self.round_starts[k]
        self.edges.resize(n_edges)
        for k in range(n):
            for edge in range(distinct[k].first, distinct[k].first + distinct[k].arity):
                last = self.rounds[edge]
                self.edges[self.round_starts[last]] = Edge(
                    self.places[k], self.places[children[edge]]
                )
                self.round_starts[last] += 1
        self.inner_edges.clear()
        for edge in range(n_edges):
            if distinct[<int32_t>self.keys[self.edges[edge].child]].arity:
                self.inner_edges.push_back(self.edges[edge])
        return 0


cdef int match_children(
    Packs packs, Assignment work, bint in_order, const cell* table, const cell* best_child,
    cell* forests,
) except -1 nogil:
    """Raise each place's ``forests`` to the gain of matching its children with ``work.rows``.

    ``best_child`` is the greatest of those rows of the table, place by place.
    """
    cdef size_t k
    cdef Py_ssize_t i, lane
    cdef int32_t fewer, more, n_rows = <int32_t>work.rows.size()
    cdef Pack pack
    cdef const int32_t* children
    cdef cell* out
    cdef double gain
    cdef bint aligned
    for k in range(packs.packs.size()):
        if work.stop[0]:
            break
        pack = packs.packs[k]
        children, out = &packs.children[pack.children], forests + pack.first
        fewer, more = min(n_rows, pack.arity), max(n_rows, pack.arity)
        aligned = in_order and pack.in_order
        if fewer == 1:
            for i in range(pack.arity):
                for lane in range(pack.count):
                    out[lane] = max(out[lane], best_child[children[i * pack.count + lane]])
        elif not aligned and fewer <= MOST_BITS and (
            (more - fewer + 1.0) * (sizeof(cell) << fewer) / 2 <= STEPS_A_PAIR * pack.count * more
        ):
            match_subsets(pack, children, work.rows.data(), n_rows, table,
                          <cell*>packs.best.data(), out)
        else:
            work.columns.resize(pack.arity)
            for lane in range(pack.count):
                for i in range(pack.arity):
                    work.columns[i] = children[i * pack.count + lane]
                gain = align(work, table, False) if aligned else assign(work, table)
                out[lane] = max(out[lane], <cell>gain)
    return 0


cdef void match_subsets(
    Pack pack, const int32_t* children, const int64_t* rows, int32_t n_rows, const cell* table,
    cell* best, cell* out,
) noexcept nogil:
    """Take the children of the node with more one by one, and keep the best gain for each subset
    of the other's. No gain is negative, so all of those may as well be matched: only the subsets
    that can still grow to the whole are kept.
    """
    cdef int32_t fewer = min(n_rows, pack.arity), more = max(n_rows, pack.arity)
    cdef Py_ssize_t step, member, lane, part, size, rest
    cdef cell gains[MOST_BITS * LANES]
    cdef cell found[LANES]
    cdef const cell* row
    cdef const cell* smaller
    cdef const int32_t* places
    cdef const uint16_t* subset
    cdef cell* kept
    for lane in range(fewer * LANES):
        gains[lane] = 0
    for lane in range(LANES):
        best[lane] = 0
    for step in range(more):
        for member in range(fewer):
            row = table + rows[member if n_rows == fewer else step]
            places = children + (step if n_rows == fewer else member) * pack.count
            for part in range((pack.count + GATHERED - 1) // GATHERED):
                kept = gains + member * LANES + part * GATHERED
                for lane in range(GATHERED):
                    found[lane] = row[places[lane]]
                for lane in range(GATHERED):
                    kept[lane] = found[lane]
                places += GATHERED
        for size in range(min(fewer, step + 1), max(0, fewer - more + step), -1):
            subset = SUBSETS[size]
            while subset[0] < 1 << fewer:
                rest, kept = subset[0], best + subset[0] * LANES
                for lane in range(LANES):
                    found[lane] = kept[lane] if size <= step else 0
                while rest:
                    member = LOWEST_MEMBER[rest]
                    smaller, row = best + (subset[0] ^ 1 << member) * LANES, gains + member * LANES
                    for lane in range(LANES):
                        found[lane] = max(found[lane], <cell>(smaller[lane] + row[lane]))
                    rest &= rest - 1
                for lane in range(LANES):
                    kept[lane] = found[lane]
                subset += 1
    kept = best + ((1 << fewer) - 1) * LANES
    for lane in range(pack.count):
        out[lane] = max(out[lane], kept[lane])
