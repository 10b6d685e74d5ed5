"""Runs a small job at once, on the caller's thread. Planning it would take longer than it does."""

cimport cython
from cpython.object cimport Py_EQ, PyObject_RichCompareBool
from cpython.ref cimport PyObject
from cpython.tuple cimport PyTuple_GET_ITEM, PyTuple_GET_SIZE
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memset

from .._util.prefetch cimport prefetch
from ..tree.items cimport Items, nodes_of
from ..tree.node cimport Node
from .scorer cimport PairScorer, Scoring, ScratchCache
from .tiles cimport refuse_overflow

import numpy as np

from .plan import AsymmetricError

cdef enum:
    NODE_BYTES = 80  # of a Tree, with the garbage collector's header
    HOLDS_GIL = 100  # nodes for which letting it go costs more than it gives

cdef double MOST_NODE_PAIRS = 150_000  # of a matrix; past this, its lanes repay the planning
cdef Py_ssize_t most_nodes = MOST_SMALL_NODES
cdef ScratchCache spares = ScratchCache(SmallJob)


def tune(Py_ssize_t nodes):
    """Set the size of a small job and return the old one, so that tests reach the planner."""
    global most_nodes
    before, most_nodes = most_nodes, min(nodes, MOST_SMALL_NODES)
    return before


@cython.final
cdef class SmallJob(Items):
    """The items of a small job. It is the job's ``Labels`` too."""

    def __init__(self):
        self.labels, self.sizes = self.own_labels, self.own_sizes

    cdef int start(self, Py_ssize_t n_nodes) except -1:
        cdef size_t n_slots = 16
        while n_slots < 4 * <size_t>n_nodes:  # few collisions, which the CPU would mispredict
            n_slots *= 2
        memset(self.slots, -1, n_slots * sizeof(self.slots[0]))
        self.own_offsets.assign(1, 0)
        self.n_labels, self.slot_mask = 0, n_slots - 1
        self.n, self.offsets = 0, self.own_offsets.data()
        self.weights = NULL
        return 0

    cdef int32_t intern(self, PyObject* label, Py_hash_t code) except -1:
        cdef size_t slot = (<uint64_t>code * 0x9E3779B97F4A7C15ULL >> 40) & self.slot_mask
        cdef int32_t number = self.slots[slot]
        while number >= 0:
            if self.known[number] == label or (self.hashes[number] == code and (
                PyObject_RichCompareBool(<object>self.known[number], <object>label, Py_EQ)
            )):
                return number
            slot = (slot + 1) & self.slot_mask
            number = self.slots[slot]
        number = self.slots[slot] = self.n_labels
        self.known[number], self.hashes[number], self.n_labels = label, code, number + 1
        return number

    cdef Scoring scoring_for(self, measure):
        """Call this once the items are in."""
        scoring = measure._fixed_scoring
        if scoring is None:
            self.vocabulary = [<object>self.known[k] for k in range(self.n_labels)]
            scoring = measure._scoring(self)
        return scoring

    cdef int add_tree(self, item, Py_ssize_t size) except -1:
        """Visits the nodes in reverse postorder. Most of the time goes in waiting for memory."""
        cdef Py_ssize_t k, n_pending = 0, at = self.own_offsets.back() + size
        cdef PyObject* node
        roots = (item,) if isinstance(item, Node) else <tuple?>item.trees  # keeps them all alive
        cdef PyObject* children = <PyObject*>roots
        self.end_item(at)
        while True:
            for k in range(PyTuple_GET_SIZE(<object>children)):
                node = self.pending[n_pending] = PyTuple_GET_ITEM(<object>children, k)
                prefetch(node, 56)
                n_pending += 1
            if n_pending == 0:
                return 0
            n_pending, at = n_pending - 1, at - 1
            node = self.pending[n_pending]
            children = <PyObject*>(<Node>node)._children
            prefetch(children, 24)
            self.own_labels[at] = self.intern(
                <PyObject*>(<Node>node)._label, (<Node>node).label_hash
            )
            self.own_sizes[at], self.own_weights[at] = <int32_t>(<Node>node)._size, NAN
            if (<Node>node)._weight is not None:
                self.own_weights[at], self.weights = (<Node>node)._weight, self.own_weights

    cdef int add_items(self, Items items) except -1:
        cdef Py_ssize_t item, node, start = self.own_offsets.back()
        for node in range(items.offsets[items.n]):
            label = items.vocabulary[items.labels[node]]
            self.own_labels[start + node] = self.intern(<PyObject*>label, hash(label))
            self.own_sizes[start + node] = items.sizes[node]
            self.own_weights[start + node] = items.weights[node] if items.weights else NAN
        if items.weights:
            self.weights = self.own_weights
        for item in range(items.n):
            self.end_item(start + items.offsets[item + 1])
        return 0

    cdef int end_item(self, int64_t end) except -1:
        self.own_offsets.push_back(end)
        self.offsets, self.n = self.own_offsets.data(), self.n + 1
        return 0

    cdef object labels_between(self, Py_ssize_t first, Py_ssize_t end):
        cdef Py_ssize_t node, label, count = 0, n_labels = self.n_labels
        cdef char[MOST_SMALL_NODES] held
        for label in range(n_labels):
            held[label] = False
        for node in range(self.offsets[first], self.offsets[end]):
            count += not held[self.labels[node]]
            held[self.labels[node]] = True
        found = np.empty(count, np.int32)
        cdef int32_t[::1] ids = found
        for label in range(n_labels - 1, -1, -1):
            if held[label]:
                count -= 1
                ids[count] = <int32_t>label
        return found

    @property
    def row_labels(self):
        return self.labels_between(0, self.n_rows)

    @property
    def column_labels(self):
        return self.labels_between(self.first_column, self.n)

    @property
    def node_pairs(self):
        cdef Py_ssize_t k, total = 0
        for k in range(self.n_rows if self.paired else 0):
            total += nodes_of(self, k).n * nodes_of(self, self.first_column + k).n
        return total if self.paired else INFINITY

    @property
    def most_nodes(self):
        return self.offsets[self.n]

    @property
    def kept(self):
        return None

    def labels_by_item(self, columns):
        return [self.labels_between(0, self.n)]


cdef inline Py_ssize_t size_of(item) except -1:
    return (<Node>item)._size if isinstance(item, Node) else min(item._size, MOST_SMALL_NODES + 1)


cdef inline void prefetch_nodes(item, Py_ssize_t size) noexcept:
    """The nodes of a tree that was built in one go lie just below its root, as a rule."""
    cdef Py_ssize_t back
    for back in range(0, min(size, 40) * NODE_BYTES, 128):
        prefetch(<void*>(<size_t><void*>item - back - 64), 64)


cdef SmallJob borrow_pair(a, b):
    """A job of two Trees or Forests, or None if they are too large."""
    cdef Py_ssize_t n = size_of(a), m = size_of(b)
    if n + m > most_nodes:
        return None
    prefetch_nodes(a, n)
    prefetch_nodes(b, m)
    cdef SmallJob job = <SmallJob>spares.borrow()
    job.start(n + m)
    job.add_tree(a, n)
    job.add_tree(b, m)
    job.n_rows, job.first_column, job.paired = 1, 1, True
    return job


cdef void give_back(SmallJob job) noexcept:
    job.vocabulary = job.weight_array = None
    spares.give_back(job)


cdef inline double score(
    PairScorer scorer, SmallJob job, Py_ssize_t row, Py_ssize_t column, double cutoff
) except -1 nogil:
    cdef double value = scorer.score(
        nodes_of(job, row), nodes_of(job, job.first_column + column), cutoff
    )
    return value if value <= DBL_MAX else refuse_overflow()


def score_pair(measure, a, b, double cutoff):
    """The measure's value for two of its items, or None if the pair is not small."""
    a = a if isinstance(a, Node) else measure._item(a)
    b = b if isinstance(b, Node) else measure._item(b)
    cdef SmallJob job = borrow_pair(a, b)
    if job is None:
        return None
    cdef Scoring scoring = job.scoring_for(measure)
    if scoring is None:
        give_back(job)
        return None
    cdef PairScorer scorer = scoring.borrow()
    cdef double value
    if job.offsets[2] <= HOLDS_GIL:
        value = score(scorer, job, 0, 0, cutoff)
    else:
        with nogil:
            value = score(scorer, job, 0, 0, cutoff)
    scoring.give_back(scorer)
    give_back(job)
    return value


def score_all(measure, Items rows not None, Items columns not None, bint paired, bint condensed):
    """The values in the result's own order, or None if the job is not small."""
    cdef bint square = rows is columns
    cdef Py_ssize_t n = rows.n, m = columns.n
    cdef double n_nodes = rows.offsets[n] + (0 if square else columns.offsets[m])
    cdef double node_pairs = (rows.offsets[n] + 5.0 * n) * (columns.offsets[m] + 5.0 * m)
    if max(n_nodes, n, m) > most_nodes or not (
        paired or n * m <= 16 or node_pairs <= MOST_NODE_PAIRS * (1 + square)
    ):
        return None
    cdef SmallJob job = <SmallJob>spares.borrow()
    job.start(<Py_ssize_t>n_nodes)
    job.add_items(rows)
    job.n_rows, job.first_column, job.paired = n, 0 if square else n, paired
    if not square:
        job.add_items(columns)
    cdef Scoring scoring = job.scoring_for(measure)
    if scoring is None:
        give_back(job)
        return None
    cdef bint symmetric = square and not paired
    try:
        if symmetric:
            scoring.require_symmetric()
    except AsymmetricError:
        if condensed:
            raise
        symmetric = False

    result = np.empty(n if paired else n * (n - 1) // 2 if condensed else n * m)
    cdef double[::1] values = result
    cdef PairScorer scorer = scoring.borrow()
    cdef Py_ssize_t i, j, at = 0
    with nogil:
        for i in range(n):
            for j in range(i + condensed if paired or condensed else 0, i + 1 if paired else m):
                if symmetric and j < i:
                    values[at] = values[j * m + i]
                else:
                    values[at] = score(scorer, job, i, j, INFINITY)
                at += 1
    scoring.give_back(scorer)
    give_back(job)
    return result
