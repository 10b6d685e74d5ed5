"""Lists the fragments of a corpus, smallest first, and every place where each occurs.

A fragment is a connected set of nodes, known by their keys. With rules as keys, those are SST's
fragments. Each comes from one *parent* only, itself less its last node in preorder (the rightmost
expansion of Asai et al., 2002), so it takes three numbers however wide its nodes are:

    size   parent            place                   part
    1      -1                0                       the key
    2      its root          the child's position    the child, as a fragment of size 1
    more   all but the last  the last node's depth   that node and its parent, of size 2

The fragments are numbered in the order of these triples. What too few items hold is not grown, and
is no part of anything larger. So a wide node costs more than its width only if it is shared.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport INT32_MAX, int32_t, int64_t, uint32_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport lower_bound, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from ...tree.items cimport Items, Nodes
from ..numbering cimport all_nodes

import numpy as np


cdef extern from "id_map.hpp" namespace "treekern" nogil:
    cdef cppclass IdMap:
        void reset(size_t most) except +
        int32_t add(uint64_t key)


cdef struct Occurrence:
    int32_t fragment  # in a candidate: its group
    int32_t item
    int32_t root
    int32_t last      # its last node in preorder
    int32_t previous  # the occurrence that it grew from, or -1


cdef struct Group:
    # The candidates that extend one parent in one way.
    int32_t size
    int32_t n_items, last_item
    int32_t fragment  # -1 if it is not kept
    int64_t at        # where its next occurrence goes


cdef enum:
    FIRST_CHECK = 1 << 16  # so few candidates always fit in memory
    LONGEST_SERIES = 32    # a bound tells sizes apart up to this one


@cython.final
cdef class Enumeration:
    """One pass over the items. A node whose key is negative is in no fragment.

    With ``partial``, a child's position does not matter and a leaf may join. Of the occurrences
    with one root and one last node, only one is then listed.
    """

    cdef Items items
    cdef Nodes nodes
    cdef bint partial
    cdef int64_t max_size, min_df
    cdef vector[Occurrence] found     # by fragment, and then by root
    cdef vector[int32_t] parents      # per new fragment
    cdef vector[uint64_t] codes       # per new fragment: its place, and in the low half its part
    cdef const int32_t[::1] known_parents
    cdef const uint64_t[::1] known_codes
    cdef bint learning

    # Per node
    cdef vector[int32_t] parts        # what it would add to a fragment, or -1 if it cannot join
    cdef vector[int32_t] places       # its position among its siblings; later, its depth
    cdef vector[int32_t] entering     # the next node in preorder that could join after it has
    cdef vector[int32_t] passing      # the same, if it stays out
    cdef vector[int32_t] offered      # the last turn in which it was a candidate

    # The extensions of one parent
    cdef vector[Occurrence] candidates
    cdef vector[uint64_t] candidate_codes
    cdef IdMap group_ids
    cdef vector[Group] groups
    cdef vector[pair[uint64_t, int32_t]] by_code

    cdef int32_t turn                 # counts the pairs of a parent and a root
    cdef double tried, next_check
    cdef object guard

    def __init__(self, Items items not None, int64_t max_size, bint partial, guard):
        """``guard(self, tried)`` refuses the job, or says how many candidates may be tried."""
        self.items, self.nodes, self.partial = items, all_nodes(items), partial
        self.max_size, self.guard, self.next_check = max_size, guard, FIRST_CHECK

    def learn(self, const int32_t[::1] keys, int64_t min_df):
        """The occurrences of all that ``min_df`` items hold; the parents; and the codes."""
        self.learning, self.min_df = True, min_df
        self.run(keys)
        return (
            self.occurrences(),
            copied(self.parents.data(), self.parents.size(), np.int32),
            copied(self.codes.data(), self.codes.size(), np.uint64),
        )

    def find(self, const int32_t[::1] keys, parents, codes):
        """The occurrences of the fragments that were learnt before."""
        self.known_parents, self.known_codes, self.min_df = parents, codes, 1
        self.run(keys)
        return self.occurrences()

    cdef occurrences(self):
        cdef size_t width = sizeof(Occurrence) // sizeof(int32_t)
        return copied(self.found.data(), width * self.found.size(), np.int32).reshape(-1, width)

    cdef int run(self, const int32_t[::1] keys) except -1:
        cdef int32_t item, node
        cdef int64_t size = 1
        cdef size_t first = 0, end, stop
        for item in range(self.items.n):
            for node in range(self.items.offsets[item], self.items.offsets[item + 1]):
                if keys[node] >= 0:
                    self.offer(Occurrence(0, item, node, node, -1), 0, keys[node])
        self.keep_groups(-1)
        # Invariant: found[first:] are the occurrences of all the kept fragments of this size.
        while size < self.max_size and first < self.found.size():
            if size <= 2:
                self.link(first, size == 1)
            end = self.found.size()
            while first < end:
                stop = first
                while stop < end and self.found[stop].fragment == self.found[first].fragment:
                    stop += 1
                self.extend(first, stop, size == 1)
                first = stop
                PyErr_CheckSignals()
            size += 1
        return 0

    cdef int link(self, size_t first, bint by_position) except -1:
        """Let only the last nodes of found[first:] join a fragment, and chain them in preorder."""
        cdef const int32_t* sizes = self.nodes.sizes
        cdef int32_t node, child, following, position
        cdef size_t k
        self.parts.assign(self.nodes.n, -1)
        self.places.assign(self.nodes.n, 0)
        self.entering.resize(self.nodes.n)
        self.passing.assign(self.nodes.n, INT32_MAX)
        self.offered.resize(self.nodes.n)
        for k in range(first, self.found.size()):
            if self.partial or sizes[self.found[k].last] > 1:
                self.parts[self.found[k].last] = self.found[k].fragment
        for node in reversed(range(self.nodes.n)):
            child, following, position = node - 1, self.passing[node], 0
            while child > node - sizes[node]:
                self.passing[child] = following
                self.places[child] = position if by_position else self.places[node] + 1
                if self.parts[child] >= 0:
                    following = child
                position += not self.partial  # counted from the right
                child -= sizes[child]
            self.entering[node] = following
        return 0

    cdef int extend(self, size_t first, size_t stop, bint by_position) except -1:
        """Add one node in every way to one fragment, whose occurrences are found[first:stop]."""
        cdef Occurrence old
        cdef int32_t node, root_place, parent = self.found[first].fragment
        cdef size_t k
        if not self.learning and self.first_child(parent) == self.first_child(parent + 1):
            return 0
        for k in range(first, stop):
            old = self.found[k]
            self.turn += k == first or old.root != self.found[k - 1].root
            root_place = 0 if by_position else self.places[old.root]
            node = self.entering[old.last]
            # In postorder, the chain leaves the root's subtree where it passes the root.
            while node < old.root and self.offered[node] != self.turn:
                self.offered[node] = self.turn
                self.offer(Occurrence(0, old.item, old.root, node, <int32_t>k),
                           self.places[node] - root_place, self.parts[node])
                node = self.passing[node]
            if self.tried + self.candidates.size() > self.next_check:
                self.next_check = self.guard(self, self.tried + self.candidates.size())
        return self.keep_groups(parent)

    cdef inline int offer(self, Occurrence candidate, uint64_t place, uint32_t part) except -1:
        self.candidates.push_back(candidate)
        self.candidate_codes.push_back(place << 32 | part)
        return 0

    cdef int keep_groups(self, int32_t parent) except -1:
        """Group the candidates by their codes, and move the groups that count to ``found``."""
        cdef size_t k, end = self.found.size()
        cdef Occurrence* candidate
        cdef Group* group
        self.group_ids.reset(self.candidates.size())
        self.groups.clear()
        self.by_code.clear()
        for k in range(self.candidates.size()):
            candidate = &self.candidates[k]
            candidate.fragment = self.group_ids.add(self.candidate_codes[k])
            if <size_t>candidate.fragment == self.groups.size():
                self.groups.push_back(Group(0, 0, -1, -1, 0))
            group = &self.groups[candidate.fragment]
            group.size += 1
            if group.last_item != candidate.item:
                group.last_item = candidate.item
                group.n_items += 1
                if group.n_items == self.min_df:
                    self.by_code.push_back(
                        pair[uint64_t, int32_t](self.candidate_codes[k], candidate.fragment))
        sort(self.by_code.begin(), self.by_code.end())
        for k in range(self.by_code.size()):
            group = &self.groups[self.by_code[k].second]
            group.fragment, group.at = self.number(parent, self.by_code[k].first), end
            if group.fragment >= 0:
                end += group.size
        self.found.resize(end)
        for k in range(self.candidates.size()):
            group = &self.groups[self.candidates[k].fragment]
            if group.fragment >= 0:
                self.found[group.at] = self.candidates[k]
                self.found[group.at].fragment = group.fragment
                group.at += 1
        self.tried += self.candidates.size()
        self.candidates.clear()
        self.candidate_codes.clear()
        return 0

    cdef int32_t number(self, int32_t parent, uint64_t code) except -2:
        """The fragment's number, or -1 if it is unknown and none may be added."""
        if self.learning:
            self.parents.push_back(parent)
            self.codes.push_back(code)
            return <int32_t>self.codes.size() - 1
        if parent < 0:  # the keys are the known fragments' numbers
            return <int32_t>code
        cdef uint64_t* codes = <uint64_t*>&self.known_codes[0]
        cdef uint64_t* end = codes + self.first_child(parent + 1)
        cdef uint64_t* at = lower_bound(codes + self.first_child(parent), end, code)
        return <int32_t>(at - codes) if at < end and at[0] == code else -1

    cdef inline Py_ssize_t first_child(self, int32_t parent) noexcept:
        cdef int32_t* parents = <int32_t*>&self.known_parents[0]
        return lower_bound(parents, parents + self.known_parents.shape[0], parent) - parents

    def most_candidates(self):
        """A bound on all that the pass tries: the connected sets of nodes that can still join.

        A node's series counts those rooted there by their size. It is x times the product of
        (1 + the child's series). Without a near limit on the size, x is 1.
        """
        cdef const int32_t* sizes = self.nodes.sizes
        cdef int shift = self.max_size <= LONGEST_SERIES
        cdef int i, j, terms = self.max_size + 1 if shift else 1
        cdef vector[double] stack, series  # the stack holds the series of each finished subtree
        cdef double* below
        cdef double total = 0, added
        cdef int32_t node, child
        for node in range(self.nodes.n):
            series.assign(terms, 0)
            series[shift], child = 1, node - 1
            while child > node - sizes[node]:
                below = &stack[stack.size() - terms]
                for i in reversed(range(terms if self.parts[child] >= 0 else 0)):
                    added = 0
                    for j in range(i + 1):
                        added += series[i - j] * below[j]
                    series[i] = min(series[i] + added, 1e100)
                stack.resize(stack.size() - terms)
                child -= sizes[child]
            for i in range(terms):
                stack.push_back(series[i])
                total += series[i]
        return total


cdef copied(const void* values, size_t count, dtype):
    array = np.empty(count, dtype)
    cdef unsigned char[::1] memory = array.view(np.uint8)
    if count:
        memcpy(&memory[0], values, memory.shape[0])
    return array
