"""One small pair, or a few, with constant costs.

Setting up a matrix job takes far longer than these do.
"""

cimport cython
from cpython.object cimport Py_EQ, PyObject_RichCompareBool
from cpython.ref cimport PyObject
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from .items cimport Items, Nodes, nodes_of
from .node cimport Node
from .pair cimport PairSolver
from .side cimport Costs

import numpy as np

from .edit_tiles import supports

cdef int VECTOR_BYTES = 32 if supports(32) else 16

cdef enum:
    MOST_NODES = 800  # in both; that is well under a second in any shape, so no need to poll
    HOLDS_GIL = 100   # nodes for which letting it go costs more than it gives
    FEW_NODE_PAIRS = 60_000
    FEW_ITEMS = 12    # which would leave most lanes empty

cdef list idle = []  # solvers between calls; a label's __eq__ may switch threads in mid-call


@cython.final
cdef class SmallSolver:
    cdef PairSolver solver
    cdef int32_t[MOST_NODES] labels, sizes  # a label's id is the first node that has it
    cdef PyObject* nodes[MOST_NODES]
    cdef PyObject* pending[MOST_NODES]
    cdef vector[int32_t] by_hash

    cdef int flatten(self, item, int32_t end) except -1:
        """Write the item's postorder so that it ends at ``end``. The item keeps its nodes alive."""
        cdef Py_ssize_t n_pending = 0
        cdef size_t slot, mask = self.by_hash.size() - 1
        cdef Node node
        cdef int32_t known
        cdef tuple children = (item,) if isinstance(item, Node) else item._roots
        while True:
            for child in children:
                self.pending[n_pending] = <PyObject*>child
                n_pending += 1
            if n_pending == 0:
                return 0
            n_pending, end = n_pending - 1, end - 1
            node = <Node>self.pending[n_pending]
            self.nodes[end], self.sizes[end] = <PyObject*>node, <int32_t>node._size
            slot = (<size_t>node.label_hash * <size_t>0x9E3779B97F4A7C15ULL >> 20) & mask
            while self.by_hash[slot] >= 0:
                known = self.by_hash[slot]
                if (<Node>self.nodes[known]).label_hash == node.label_hash and (
                    PyObject_RichCompareBool((<Node>self.nodes[known])._label, node._label, Py_EQ)
                ):
                    break
                slot = (slot + 1) & mask
            else:
                self.by_hash[slot] = end
            self.labels[end], children = self.by_hash[slot], node._children


cdef inline Py_ssize_t size_of(item) except -1:
    return (<Node>item)._size if isinstance(item, Node) else min(item._size, MOST_NODES + 1)


@cython.final
cdef class Lease:
    """A solver that is set to constant costs, for as long as one call needs it."""

    cdef SmallSolver own
    cdef Costs costs
    cdef double remove, insert
    cdef bint normalize

    cdef int start(self, tuple prices) except -1:
        self.remove, self.insert, self.costs.rename, self.normalize = prices
        if idle:
            self.own = idle.pop()
        else:
            self.own = SmallSolver()
            self.own.solver = PairSolver()
        self.own.solver.vector_bytes = VECTOR_BYTES
        self.costs.remove, self.costs.insert, self.costs.uniform = &self.remove, &self.insert, True
        self.costs.least_rename = self.costs.most_rename = self.costs.rename
        self.costs.whole = (self.remove == floor(self.remove) and self.insert == floor(self.insert)
                            and self.costs.rename == floor(self.costs.rename))
        return 0

    cdef double distance(self, Nodes a, Nodes b, double cutoff) except -1:
        cdef double distance, total = a.n * self.remove + b.n * self.insert
        if self.normalize and total:
            cutoff *= total
        if a.n + b.n <= HOLDS_GIL:
            distance = self.own.solver.distance(a, b, &self.costs, cutoff)
        else:
            with nogil:
                distance = self.own.solver.distance(a, b, &self.costs, cutoff)
        return min(1.0, distance / total) if self.normalize and total else distance


def small_distance(a, b, tuple prices not None, double cutoff):
    """The distance between two Trees or Forests, or any value above the cutoff if it is.

    ``prices`` is (delete, insert, rename, normalize). Returns None for a pair that is not small.
    """
    cdef Py_ssize_t n = size_of(a), m = size_of(b), n_slots = 16
    if n + m > MOST_NODES:
        return None
    cdef Lease lease = Lease.__new__(Lease)
    lease.start(prices)
    cdef SmallSolver own = lease.own
    while n_slots < 2 * (n + m):
        n_slots *= 2
    own.by_hash.assign(n_slots, -1)
    own.flatten(a, <int32_t>n)
    own.flatten(b, <int32_t>(n + m))
    cdef Nodes first = Nodes(&own.labels[0], &own.sizes[0], <int32_t>n)
    distance = lease.distance(first, Nodes(first.labels + n, first.sizes + n, <int32_t>m), cutoff)
    idle.append(own)
    return distance


def few_distances(Items rows not None, Items columns not None, tuple prices not None,
                  bint above_diagonal):
    """The distance of each (row, column) in order, or None if a tile loop would be quicker."""
    cdef Py_ssize_t i, j, at = 0, n = rows.n, m = columns.n
    if rows.offsets[n] + columns.offsets[m] > MOST_NODES * (1 + (rows is columns)):
        return None
    cdef double node_pairs = (rows.offsets[n] + 5.0 * n) * (columns.offsets[m] + 5.0 * m)
    if max(n, m) > FEW_ITEMS and node_pairs > FEW_NODE_PAIRS * (1 + above_diagonal):
        return None
    cdef double[::1] values = np.empty(n * (n - 1) // 2 if above_diagonal else n * m)
    cdef Lease lease = Lease.__new__(Lease)
    lease.start(prices)
    for i in range(n):
        for j in range(i + 1 if above_diagonal else 0, m):
            values[at] = lease.distance(nodes_of(rows, i), nodes_of(columns, j), INFINITY)
            at += 1
    idle.append(lease.own)
    return values.base
