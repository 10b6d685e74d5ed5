"""The worker of kernel matrices, and the arrays that it reads for each side."""

cimport cython
from libc.stdint cimport int32_t, int64_t

from ..engine.scorer cimport ScratchCache
from ..engine.tiles cimport PAIRED, Tile, Worker, columns_needed
from ..tree.items cimport Items, Nodes
from .formula cimport PARTIAL, Keyed, find_keys, is_weighted
from .numbering cimport Numbering, all_nodes, count_children
from .pair cimport KernelScoring
from .postings cimport Postings
from .sums cimport RowSums, snapped
from .wide cimport Wide, inverse_root, times, wide

import numpy as np

from .sums import WIDE

cdef Py_ssize_t MOST_KEPT = 150_000  # nodes whose scratch a spare may hold on to
cdef ScratchCache spare_sums = ScratchCache(RowSums)


def to_wide(const double[::1] values):
    cdef Wide[::1] result = np.empty(values.shape[0], WIDE)
    cdef Py_ssize_t k
    for k in range(values.shape[0]):
        result[k] = wide(values[k], 0)
    return result.base


def divide_by_roots(const Wide[::1] scales, const Wide[::1] squares):
    """scales / sqrt(squares), and 0 where a square is 0."""
    cdef Wide[::1] result = np.empty(scales.shape[0], WIDE)
    cdef Py_ssize_t k
    for k in range(scales.shape[0]):
        result[k] = times(scales[k], inverse_root(squares[k]))
    return result.base


@cython.final
cdef class KeyedNodes:
    """The nodes of one side, with keys of their own, or with those that another side has."""

    cdef Keyed nodes
    cdef Items items
    cdef Numbering numbering
    cdef int32_t[:, ::1] memory
    cdef readonly object keys, documents, scales

    def __init__(self, KernelScoring scoring not None, Items items not None, documents, scales,
                 KeyedNodes keys_from=None):
        cdef Nodes nodes = all_nodes(items)
        nodes.weights = nodes.weights if is_weighted(&scoring.formula) else NULL
        self.items, self.memory = items, np.empty((4, nodes.n + 1), np.int32)
        self.keys = self.memory.base[1, :nodes.n]
        self.nodes.offsets, self.nodes.bits = items.offsets, nodes.weights
        self.nodes.labels, self.nodes.sizes = nodes.labels, nodes.sizes
        self.nodes.arities, self.nodes.keys = &self.memory[0, 0], &self.memory[1, 0]
        self.nodes.subtrees = &self.memory[3, 0]
        self.regroup(documents, scales)
        cdef bint known = keys_from is not None
        cdef Numbering subtrees = Numbering()
        self.numbering = keys_from.numbering if known else Numbering()
        with nogil:
            count_children(nodes, &self.memory[0, 0], &self.memory[2, 0])
            find_keys(&scoring.formula, nodes, self.numbering, known, &self.memory[2, 0],
                      &self.memory[1, 0])
            if not known:  # else these are rows, which are never indexed
                subtrees.number(nodes, True, &self.memory[3, 0])

    def regroup(self, const int64_t[::1] documents, const Wide[::1] scales):
        """Set each document's first item, and each item's scale."""
        self.documents, self.scales = documents.base, scales.base
        self.nodes.documents = &documents[0]
        self.nodes.scales = &scales[0] if scales.shape[0] else NULL

    def index(self, KernelScoring scoring not None, const int64_t[::1] columns):
        """The postings of some documents, to be kept for many jobs."""
        cdef Postings postings = Postings()
        with nogil:
            postings.build(&self.nodes, &columns[0], columns.shape[0],
                           scoring.formula.recursion == PARTIAL)
        postings.keep((self, columns.base))
        return postings


@cython.final
cdef class KernelWorker(Worker):
    """A paired job is for the documents' own kernels, which go to ``squares`` with their unbounded
    exponents. ``kept`` has the postings of each panel by its first column, or is None."""

    cdef KernelScoring scoring
    cdef KeyedNodes row_nodes, column_nodes
    cdef const int64_t[::1] rows, columns  # documents
    cdef RowSums sums
    cdef dict kept
    cdef Wide[::1] squares
    cdef bint normalized
    cdef Py_ssize_t indexed                # the first column of the panel in the index

    def __init__(self, scoring, row_nodes, column_nodes, rows, columns, *, normalized=False,
                 kept=None, squares=None):
        self.scoring, self.row_nodes, self.column_nodes = scoring, row_nodes, column_nodes
        self.rows, self.columns, self.normalized, self.kept = rows, columns, normalized, kept
        self.squares, self.indexed = squares, -1
        self.sums = <RowSums>spare_sums.borrow()
        self.sums.index = Postings()

    def finish(self):
        self.sums.index = None
        if self.sums.room <= MOST_KEPT:
            spare_sums.give_back(self.sums)

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, c, needed, width = tile.column_stop - tile.column_start
        cdef const Keyed* nodes = &self.row_nodes.nodes
        cdef double* line
        self.sums.use(&self.scoring.formula, self.stop)
        if tile.shape != PAIRED and self.indexed != tile.column_start:
            self.index_columns(tile.column_start, width)
        for row in range(tile.row_start, tile.row_stop):
            if self.stop[0]:
                return 0
            if tile.shape == PAIRED:
                self.index_columns(row, 1)
                self.sums.one_value(nodes, self.rows[row], &self.squares[row])
                continue
            needed, line = columns_needed(tile, row), &values[(row - tile.row_start) * width]
            if needed:
                self.sums.fill_row(nodes, self.rows[row], needed, line)
            for c in range(needed if self.normalized else 0):
                line[c] = snapped(line[c])
        return 0

    cdef int index_columns(self, Py_ssize_t first, Py_ssize_t n) except -1 nogil:
        if self.kept is None:
            self.sums.index.build(&self.column_nodes.nodes, &self.columns[first], n,
                                  self.scoring.formula.recursion == PARTIAL)
        else:
            with gil:
                self.sums.index = self.kept[first]
        self.indexed = first
        return self.sums.index_changed()
