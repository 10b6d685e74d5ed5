"""Finds the few items that can be within a small radius, without looking at the others.

Each item's postorder is cut into one segment more than the string operations allowed. A near query
then holds one of those segments unchanged, close to the same place (Li and others' Pass-Join), so a
hash table of the segments gives every candidate. Items of one size share their cuts, which are
placed so that each segment tells about as many items apart.

With ``with_arities`` a symbol also holds the node's number of children. That tells shapes apart,
but one tree operation can then change two symbols.
"""

cimport cython
from libc.math cimport exp2, log2
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libcpp.algorithm cimport lower_bound, sort, unique
from libcpp.vector cimport vector

from ..edit.pair.bounds cimport string_distance
from ..tree.items cimport Nodes, nodes_of
from .traversals cimport Traversals

import numpy as np

cdef uint64_t MIXER = 0x9E3779B97F4A7C15ULL

cdef enum:
    MOST_SEGMENTS = 24
    SAMPLE = 256  # items of one size that show how much each position varies
    # Estimated nanoseconds
    LOOKUP_TIME = 25
    POSTING_TIME = 2
    CANDIDATE_TIME = 150


@cython.final
cdef class Segments:
    """Creating it only chooses the cuts. ``fill`` then makes the table."""

    def __init__(self, Traversals index not None, kinds, const int64_t[::1] starts,
                 const double[::1] operations, bint with_arities):
        """``starts`` has the first rank of each size, then the end; ``operations`` is by size."""
        self.index, self.with_arities = index, with_arities
        self.kinds = np.empty(0, np.int32) if kinds is None else kinds
        cdef SizeClass size_class
        cdef Py_ssize_t k
        cdef double n_segments
        for k in range(operations.shape[0]):
            size_class = SizeClass(index.sizes[starts[k]], 0, 0, 0, starts[k], starts[k + 1])
            n_segments, shared = operations[k] * (1 + with_arities) + 1, 1.0
            if n_segments <= MOST_SEGMENTS:
                size_class.operations = <int32_t>operations[k]
                size_class.n_segments = <int32_t>n_segments
                shared = min(1.0, self.cut_class(&size_class) * n_segments)
            self.expected += shared * (<double>size_class.end - size_class.first) ** 2
            self.classes.push_back(size_class)

    cdef int encode(self, Nodes tree, Encoded* out) except -1 nogil:
        cdef int32_t node, before
        cdef uint64_t symbol, previous = 0
        out.symbols.resize(tree.n)
        out.prefixes.resize(tree.n + 1)
        out.roots.resize(tree.n + 1)
        out.bigrams = out.kinds = out.prefixes[0] = out.roots[0] = 0
        for node in range(tree.n):
            symbol = self.kinds[tree.labels[node]] if self.kinds.shape[0] else tree.labels[node]
            symbol = (symbol + 1) * MIXER
            out.kinds ^= <uint32_t>1 << (symbol >> 59)
            before = out.roots[node + 1 - tree.sizes[node]]
            out.roots[node + 1] = before + 1
            symbol = (symbol >> 33) ^ (self.with_arities * (out.roots[node] - before))
            out.symbols[node] = <int32_t>symbol
            out.prefixes[node + 1] = (out.prefixes[node] + symbol) * MIXER
            out.bigrams ^= <uint64_t>1 << ((previous + symbol) * MIXER >> 58)
            previous = symbol * MIXER >> 20
        return 0

    cdef double cut_class(self, SizeClass* size_class) except -1 nogil:
        """Returns the estimated share of its pairs that have a segment in common."""
        cdef int64_t k, count = size_class.end - size_class.first, n_sampled = min(count, SAMPLE)
        cdef int32_t place, segment, size = size_class.size
        cdef vector[double] bits = vector[double](size, 0.5)
        cdef vector[int32_t] previous
        cdef Encoded sampled
        for k in range(n_sampled):
            place = <int32_t>(size_class.first + ((k + 1) * MIXER >> 32) % count)
            self.encode(nodes_of(self.index.items, self.index.order[place]), &sampled)
            for place in range(size if k else 0):
                bits[place] += sampled.symbols[place] == previous[place]
            previous.swap(sampled.symbols)
        cdef double low = 0, high = 0, least, own, shared = 0
        for place in range(size):
            bits[place] = log2((n_sampled - 0.5) / bits[place])
            high += bits[place]

        for _ in range(12):  # bisect for the most bits that every segment can have
            least, own, segment = (low + high) / 2, 0, 0
            for place in range(size):
                own += bits[place]
                if own >= least:
                    own, segment = 0, segment + 1
            low, high = (least, high) if segment >= size_class.n_segments else (low, least)
        size_class.first_cut, place = self.cuts.size(), 0
        for segment in range(size_class.n_segments):
            self.cuts.push_back(place)
            own = 0
            while place < size and (own < low or own == 0 or segment == size_class.n_segments - 1):
                own, place = own + bits[place], place + 1
            shared += exp2(-own)
        self.cuts.push_back(size)
        return shared

    cdef size_t bucket(
        self, const Encoded* tree, int32_t start, int32_t length, int32_t size, int32_t segment
    ) noexcept nogil:
        cdef uint64_t code = tree.prefixes[start + length]
        code -= tree.prefixes[start] * self.powers[length]
        code += <uint64_t>size * MOST_SEGMENTS + segment
        return (code ^ (code >> 32)) * MIXER >> self.shift

    def fill(self):
        cdef SizeClass size_class
        cdef Encoded tree
        cdef int64_t rank, total = 0
        cdef int32_t segment, second_pass
        cdef size_t k
        cdef const int32_t* cuts
        with nogil:
            self.powers.assign(1, 1)
            for size_class in self.classes:
                total += size_class.n_segments * (size_class.end - size_class.first)
                while size_class.n_segments and self.powers.size() <= <size_t>size_class.size:
                    self.powers.push_back(self.powers.back() * MIXER)
            self.shift = 63 - <int>log2(total + 1)
            self.buckets.assign((<size_t>1 << (64 - self.shift)) + 2, 0)
            self.postings.resize(total)
            for second_pass in range(2):  # of a counting sort
                for size_class in self.classes:
                    cuts = self.cuts.data() + size_class.first_cut
                    for rank in range(size_class.first, size_class.end):
                        self.encode(nodes_of(self.index.items, self.index.order[rank]), &tree)
                        for segment in range(size_class.n_segments):
                            k = self.bucket(&tree, cuts[segment], cuts[segment + 1] - cuts[segment],
                                            size_class.size, segment)
                            if second_pass:
                                self.postings[self.buckets[k + 1]] = Posting(
                                    tree.bigrams, tree.kinds, rank
                                )
                            self.buckets[k + 2 - second_pass] += 1
                for k in range(0 if second_pass else self.buckets.size() - 1):
                    self.buckets[k + 1] += self.buckets[k]
        return self

    cdef int find(
        self, Nodes query, int32_t smallest, int32_t largest, int64_t end, double budget,
        Scratch* scratch, vector[int32_t]& ranks,
    ) except -1 nogil:
        """List the candidates of the given sizes among the ranks below ``end``.

        Returns 0 if that is impossible, or would take more nanoseconds than the budget.
        """
        cdef const SizeClass* size_class = lower_bound(
            self.classes.data(), self.classes.data() + self.classes.size(), smallest, is_smaller
        )
        cdef const int32_t* cuts
        cdef int32_t segment, start, length, longer, after, most = 0
        cdef int64_t at
        cdef const Posting* posting
        cdef size_t k
        self.encode(query, &scratch.query)
        ranks.clear()
        budget *= 10 if self.with_arities else 1  # a scan sees only labels, and would leave more
        while size_class != self.classes.data() + self.classes.size() and (
            size_class.size <= largest
        ):
            if not size_class.n_segments:
                return 0
            cuts, longer = self.cuts.data() + size_class.first_cut, query.n - size_class.size
            for segment in range(size_class.n_segments):
                # Some segment is unchanged, with at most one operation for each on either side.
                length = cuts[segment + 1] - cuts[segment]
                after = size_class.n_segments - 1 - segment
                for start in range(
                    max(0, cuts[segment] + max(-segment, longer - after)),
                    min(query.n - length, cuts[segment] + min(segment, longer + after)) + 1,
                ):
                    k = self.bucket(&scratch.query, start, length, size_class.size, segment)
                    budget -= LOOKUP_TIME + POSTING_TIME * (self.buckets[k + 1] - self.buckets[k])
                    if budget < CANDIDATE_TIME * <double>ranks.size():
                        return 0
                    for at in range(self.buckets[k], self.buckets[k + 1]):
                        posting = &self.postings[at]
                        if posting.rank >= end:
                            break
                        if may_be_near(posting, &scratch.query, size_class):
                            ranks.push_back(posting.rank)
            most = max(most, size_class.n_segments - 1)
            size_class += 1
        sort(ranks.begin(), ranks.end())
        ranks.erase(unique(ranks.begin(), ranks.end()), ranks.end())

        at = 0
        for k in range(ranks.size()):
            self.encode(nodes_of(self.index.items, self.index.order[ranks[k]]), &scratch.item)
            ranks[at] = ranks[k]
            at += most >= string_distance(
                scratch.query.symbols.data(), query.n, scratch.item.symbols.data(),
                scratch.item.symbols.size(), most, scratch.diagonals,
            )
        ranks.resize(at)
        return 1


cdef inline bint may_be_near(
    const Posting* item, const Encoded* query, const SizeClass* size_class
) noexcept nogil:
    """A string operation changes the counts of four bigrams, and a tree's those of two kinds."""
    return (count_bits(item.bigrams ^ query.bigrams) <= 4 * (size_class.n_segments - 1)
            and count_bits(item.kinds ^ query.kinds) <= 2 * size_class.operations)


cdef inline bint is_smaller(const SizeClass& size_class, int32_t size) noexcept nogil:
    return size_class.size < size


cdef inline int count_bits(uint64_t x) noexcept nogil:
    x -= (x >> 1) & 0x5555555555555555ULL
    x = (x & 0x3333333333333333ULL) + ((x >> 2) & 0x3333333333333333ULL)
    return ((x + (x >> 4)) & 0x0F0F0F0F0F0F0F0FULL) * 0x0101010101010101ULL >> 56
