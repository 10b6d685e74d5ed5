"""An index of a panel of columns: each distinct subtree once, and the columns that hold it.

A row node is compared only with the distinct subtrees of its own group, and its children only with
those that the edge lists name. The postings then spread the results over the columns.
"""

cimport cython
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t
from libcpp.algorithm cimport sort

from .formula cimport Keyed

import numpy as np

cdef enum:
    RUN = 128  # columns


@cython.final
cdef class Postings:
    cdef int reserve(self, Py_ssize_t room) except -1:
        self.room = room
        (
            self.group_start, self.slot_label, self.group_anchor, self.child_start,
            self.child_slot, self.list_start, self.edge_parent, self.edge_child,
            self.posting_start, self.posting_column, self.posting_slot, self.node_posting,
            self.node_subtree, self.subtree_group, self.subtree_slot, self.slot_example,
            self.latest, self.arrival, self.found_parent, self.found_child, self.slot_column,
        ) = np.empty((21, room), np.int32)
        self.example_node, self.sort_keys = np.empty((2, room), np.int64)
        self.root_bits, self.weights = np.empty((2, room))
        self.preterminal = np.empty(room, np.uint8)

    cdef int build(
        self, const Keyed* nodes, const int64_t* columns, Py_ssize_t n_columns, bint partial
    ) except -1 nogil:
        """Index the given documents."""
        cdef Py_ssize_t c, n = 0
        self.nodes, self.columns, self.n_columns = nodes[0], columns, n_columns
        self.partial, self.tiny_scales = partial, False
        for c in range(n_columns):
            n += first_node(nodes, columns[c] + 1) - first_node(nodes, columns[c])
            self.tiny_scales |= has_tiny_scale(nodes, columns[c])
        self.n_nodes = n
        if n + 2 > self.room:
            with gil:
                self.reserve(n + n // 8 + 100)
        self.group_ids.reset(n)
        self.subtree_ids.reset(n)
        self.list_ids.reset(n)
        self.find_subtrees(columns, n_columns)
        if self.partial and n_columns >= RUN:
            self.order_by_arity()
        self.list_edges()
        self.list_postings(columns, n_columns)
        weigh_postings(self, &self.weights[0])
        return 0

    cdef int keep(self, owner) except -1:
        """Drop all that only building needs. It can then be read by any thread, but not rebuilt."""
        self.owner = owner
        self.group_ids.shrink()
        self.list_ids.shrink()
        self.subtree_ids.reset(0)
        cdef Py_ssize_t groups = self.n_groups + 1, slots = self.n_slots + 1
        cdef Py_ssize_t edges = self.n_children + 1, postings = self.n_postings + 1
        self.group_start = self.group_start[:groups].copy()
        self.group_anchor = self.group_anchor[:groups].copy()
        self.posting_start = self.posting_start[:groups].copy()
        self.slot_column = self.slot_column[:slots].copy()
        self.slot_label = self.slot_label[:slots].copy()
        self.child_start = self.child_start[:slots].copy()
        self.root_bits = self.root_bits[:slots].copy()
        self.preterminal = self.preterminal[:slots].copy()
        self.child_slot = self.child_slot[:edges].copy()
        self.list_start = self.list_start[:edges].copy()
        self.edge_parent = self.edge_parent[:edges].copy()
        self.edge_child = self.edge_child[:edges].copy()
        self.posting_column = self.posting_column[:postings].copy()
        self.posting_slot = self.posting_slot[:postings].copy()
        self.weights = self.weights[:postings].copy()
        self.node_posting = self.node_posting[:self.n_nodes + 1].copy()
        self.node_subtree = self.subtree_group = self.subtree_slot = self.slot_example = None
        self.latest = self.arrival = self.found_parent = self.found_child = None
        self.example_node = self.sort_keys = None
        return 0

    cdef void find_subtrees(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil:
        cdef int64_t c, node
        cdef int32_t subtree, slot, at = 0
        self.n_slots = 0
        for c in range(n_columns):
            for node in range(first_node(&self.nodes, columns[c]),
                              first_node(&self.nodes, columns[c] + 1)):
                subtree = -1
                if self.nodes.keys[node] >= 0:
                    subtree = self.subtree_ids.add(self.nodes.subtrees[node])
                if subtree == self.n_slots:
                    self.subtree_group[subtree] = self.group_ids.add(self.nodes.keys[node])
                    self.example_node[subtree] = node
                    self.latest[subtree] = at
                    self.arrival[subtree] = <int32_t>c
                    self.n_slots += 1
                self.node_subtree[at] = subtree
                at += 1
        self.n_groups = self.group_ids.size()
        sort_by_bucket(
            self.subtree_group, self.n_slots, self.n_groups, self.group_start, self.subtree_slot
        )
        for subtree in range(self.n_slots):
            slot = self.subtree_slot[subtree]
            self.slot_example[slot], self.slot_column[slot] = subtree, self.arrival[subtree]

    cdef void order_by_arity(self) noexcept nogil:
        """Sort a group's slots from each run of columns, so that loops over children end alike."""
        cdef int32_t group, slot, subtree
        cdef int64_t key
        cdef int64_t* keys = &self.sort_keys[0]
        for slot in range(self.n_slots):
            subtree = self.slot_example[slot]
            key = min(self.nodes.arities[self.example_node[subtree]], 255)
            key += self.slot_column[slot] // RUN * 256
            keys[slot] = key << 32 | subtree
            self.slot_column[slot] -= self.slot_column[slot] % RUN
        for group in range(self.n_groups):
            sort(keys + self.group_start[group], keys + self.group_start[group + 1])
        for slot in range(self.n_slots):
            subtree = <int32_t>keys[slot]
            self.slot_example[slot], self.subtree_slot[subtree] = subtree, slot

    cdef void list_edges(self) noexcept nogil:
        cdef int32_t group, slot, rank, j, child, at, edges, arity = 0, n_edges = 0, n_anchors = 0
        cdef int64_t node, child_node
        self.n_children = 0
        for group in range(self.n_groups):
            self.group_anchor[group] = n_anchors
            for slot in range(self.group_start[group], self.group_start[group + 1]):
                rank = slot - self.group_start[group]
                node = self.example_node[self.slot_example[slot]]
                at = self.latest[self.slot_example[slot]]  # the same node, counted in the panel
                arity = self.nodes.arities[node]
                self.slot_label[slot] = self.nodes.labels[node]
                if self.nodes.bits:
                    self.root_bits[slot] = sqrt(self.nodes.bits[node])
                self.preterminal[slot] = self.nodes.sizes[node] == arity + 1
                self.child_start[slot] = <int32_t>self.n_children
                child_node = node - 1
                for j in range(arity - 1, -1, -1):
                    child = self.node_subtree[at - (node - child_node)]
                    if self.nodes.sizes[child_node] == 1 and not self.partial:
                        child = -1
                    self.child_slot[self.n_children + j] = (
                        self.subtree_slot[child] if child >= 0 else -1
                    )
                    child_node -= self.nodes.sizes[child_node]
                    if child < 0:
                        continue
                    edges = self.list_ids.size()
                    self.arrival[n_edges] = self.list_ids.add(IdMap.pair(
                        n_anchors + (0 if self.partial else j), self.subtree_group[child]
                    ))
                    # list_start holds each list's latest parent for now: list a parent once.
                    if self.arrival[n_edges] < edges:
                        if self.list_start[self.arrival[n_edges]] == rank:
                            continue
                    self.list_start[self.arrival[n_edges]] = rank
                    self.found_parent[n_edges] = rank
                    self.found_child[n_edges] = (
                        self.subtree_slot[child] - self.group_start[self.subtree_group[child]]
                    )
                    n_edges += 1
                self.n_children += arity
            n_anchors += 1 if self.partial else arity
        self.child_start[self.n_slots] = <int32_t>self.n_children

        sort_by_bucket(self.arrival, n_edges, self.list_ids.size(), self.list_start, self.arrival)
        for at in range(n_edges):
            self.edge_parent[self.arrival[at]] = self.found_parent[at]
            self.edge_child[self.arrival[at]] = self.found_child[at]

    cdef void list_postings(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil:
        cdef int32_t c, subtree, posting, at, end = 0, n = 0
        for subtree in range(self.n_slots):
            self.latest[subtree] = -1  # its latest posting
        for c in range(n_columns):
            at = end
            end += first_node(&self.nodes, columns[c] + 1) - first_node(&self.nodes, columns[c])
            for at in range(at, end):
                subtree = self.node_subtree[at]
                if subtree < 0:
                    self.node_posting[at] = -1
                    continue
                if self.latest[subtree] < 0 or self.found_parent[self.latest[subtree]] != c:
                    self.latest[subtree] = n
                    self.arrival[n] = self.subtree_group[subtree]
                    self.found_parent[n] = c
                    self.found_child[n] = self.subtree_slot[subtree]
                    n += 1
                self.node_posting[at] = self.latest[subtree]
        self.n_postings = n

        sort_by_bucket(self.arrival, n, self.n_groups, self.posting_start, self.arrival)
        for posting in range(n):
            self.posting_column[self.arrival[posting]] = self.found_parent[posting]
            self.posting_slot[self.arrival[posting]] = self.found_child[posting]
        for at in range(end):
            if self.node_posting[at] >= 0:
                self.node_posting[at] = self.arrival[self.node_posting[at]]


cdef inline int64_t first_node(const Keyed* nodes, int64_t document) noexcept nogil:
    return nodes.offsets[nodes.documents[document]]


cdef void sort_by_bucket(
    const int32_t[::1] buckets, Py_ssize_t n, Py_ssize_t n_buckets,
    int32_t[::1] starts, int32_t[::1] places,
) noexcept nogil:
    """A stable counting sort: where each bucket starts, and where each entry goes.

    ``places`` may be ``buckets`` itself.
    """
    cdef Py_ssize_t k
    cdef int32_t bucket
    for k in range(n_buckets + 2):
        starts[k] = 0
    for k in range(n):
        starts[buckets[k] + 2] += 1
    for k in range(n_buckets):
        starts[k + 2] += starts[k + 1]
    for k in range(n):
        bucket = buckets[k]
        places[k] = starts[bucket + 1]
        starts[bucket + 1] += 1
