"""Each item's postorder and preorder as strings of bytes, packed so that a vector holds one
position of many items.

A tree operation is one string operation on either traversal. So the Levenshtein distance of two
items' strings is a lower bound on the number of operations between them. Labels that share a
letter only weaken that bound.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from ..tree.items cimport Items, Nodes, nodes_of
from ..edit.pair.rows cimport aligned
from ..edit.shapes cimport mirror
from ..edit.simd cimport MOST_LANE_NODES

import numpy as np

cdef enum:
    OWN_LETTERS = 127  # for the commonest labels; the others share the next 128
    UNSEEN = 255


@cython.final
cdef class Traversals:
    def __init__(self, Items items not None, order, kinds):
        """``order`` sorts the items by size. Labels of one kind get one letter."""
        labels = items.arrays.labels
        counts = np.bincount(labels if kinds is None else kinds[labels],
                             minlength=0 if kinds is None else len(kinds))
        ranks = np.empty(len(counts), np.int64)
        ranks[np.argsort(-counts, kind="stable")] = np.arange(len(counts))
        letters = np.where(ranks < OWN_LETTERS, ranks, OWN_LETTERS + ranks % 128).astype(np.uint8)
        self.letter_of = letters if kinds is None else letters[kinds]
        self.items, self.order = items, order
        self.sizes = np.diff(items.arrays.offsets)[order].astype(np.int32)
        self.n_encoded = np.searchsorted(self.sizes, MOST_LANE_NODES, "right")

        cdef Py_ssize_t rank, pack
        self.starts.push_back(0)
        for pack in range((self.n_encoded + PACK - 1) // PACK):
            rank = min((pack + 1) * PACK, self.n_encoded) - 1
            self.starts.push_back(self.starts.back() + self.sizes[rank])
        cdef uint8_t[::1] memory = np.zeros(2 * PACK * self.starts.back() + 64, np.uint8)
        self.memory, self.letters = memory, <uint8_t*>aligned(&memory[0])
        cdef vector[int32_t] scratch
        with nogil:
            for rank in range(self.n_encoded):
                self.encode(nodes_of(items, self.order[rank]),
                            self.letters + 2 * PACK * self.starts[rank // PACK] + rank % PACK,
                            PACK, scratch)

    cdef int encode(
        self, Nodes tree, uint8_t* out, Py_ssize_t step, vector[int32_t]& scratch
    ) except -1 nogil:
        """Write out[step * (2 * position + traversal)]. The preorder is written backwards."""
        scratch.resize(max(scratch.size(), 3 * <size_t>tree.n))
        cdef int32_t* places = scratch.data()
        cdef int32_t node, label
        cdef uint8_t letter
        mirror(tree, places + tree.n, places + 2 * tree.n, places)
        for node in range(tree.n):
            label = tree.labels[node]
            letter = self.letter_of[label] if label < self.letter_of.shape[0] else UNSEEN
            out[step * 2 * node] = out[step * (2 * places[node] + 1)] = letter
        return 0

    cdef int encode_query(
        self, Nodes tree, vector[uint8_t]& tables, vector[int32_t]& scratch
    ) except -1 nogil:
        """Fill the tables of ``StringRows.query``. The letters themselves are left after them."""
        cdef size_t position, traversal, size = 64 * (tree.n // ROWS + 1)
        cdef uint8_t letter
        cdef uint8_t* table
        tables.assign(size + 2 * tree.n, 0)
        self.encode(tree, tables.data() + size, 1, scratch)
        for position in range(<size_t>tree.n):
            for traversal in range(2):
                letter = tables[size + 2 * position + traversal]
                table = &tables[64 * (position // ROWS) + 32 * traversal]
                table[letter & 15] |= 1 << position % ROWS
                table[16 + (letter >> 4)] |= 1 << position % ROWS
        return 0
