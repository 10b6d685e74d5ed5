"""One small pair with constant costs, straight from the Tree objects.

Setting up a matrix job takes far longer than such a pair does.
"""

cimport cython
from cpython.object cimport Py_EQ, PyObject_RichCompareBool
from cpython.ref cimport PyObject
from libc.float cimport DBL_MAX
from libc.math cimport floor
from libc.stdint cimport int32_t
from libc.string cimport memset
from libcpp.vector cimport vector

from .node cimport Node
from .pair cimport PairSolver
from .side cimport Costs, Nodes

cdef enum:
    MOST_NODES = 800  # in both; that is well under a second in any shape, so no need to poll
    HOLDS_GIL = 100   # nodes for which letting it go costs more than it gives

cdef list idle = []  # solvers between calls; a label's __eq__ may switch threads in mid-call


@cython.final
cdef class SmallSolver:
    cdef PairSolver solver
    cdef int32_t[MOST_NODES] labels, sizes  # a label's id is the first node that has it
    cdef PyObject* nodes[MOST_NODES]
    cdef PyObject* pending[MOST_NODES]
    cdef vector[int32_t] by_hash
    cdef double[MOST_NODES] removes, inserts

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


def small_distance(a, b, tuple prices not None, double cutoff):
    """The distance between two Trees or Forests, or any value above the cutoff if it is.

    ``prices`` is (delete, insert, rename, normalize). Returns None for a pair that is not small.
    """
    cdef Py_ssize_t k, n = size_of(a), m = size_of(b), n_slots = 16
    cdef double remove, insert, rename, distance
    cdef bint normalize
    remove, insert, rename, normalize = prices
    cdef double total = n * remove + m * insert
    if n + m > MOST_NODES or total > DBL_MAX:
        return None
    cdef SmallSolver own
    if idle:
        own = idle.pop()
    else:
        own = SmallSolver()
        own.solver = PairSolver()
    while n_slots < 2 * (n + m):
        n_slots *= 2
    own.by_hash.assign(n_slots, -1)
    own.flatten(a, <int32_t>n)
    own.flatten(b, <int32_t>(n + m))
    for k in range(n + m):
        own.removes[k], own.inserts[k] = remove, insert

    cdef Nodes first = Nodes(&own.labels[0], &own.sizes[0], <int32_t>n)
    cdef Nodes second = Nodes(first.labels + n, first.sizes + n, <int32_t>m)
    cdef Costs costs
    memset(&costs, 0, sizeof(Costs))
    costs.remove, costs.insert, costs.rename = &own.removes[0], &own.inserts[0], rename
    costs.least_rename = costs.most_rename = rename
    costs.whole = remove == floor(remove) and insert == floor(insert) and rename == floor(rename)
    cdef int never = 0
    if normalize and total:
        cutoff *= total
    if n + m <= HOLDS_GIL:
        distance = own.solver.distance(first, second, &costs, cutoff, &never)
    else:
        with nogil:
            distance = own.solver.distance(first, second, &costs, cutoff, &never)
    idle.append(own)
    return min(1.0, distance / total) if normalize and total else distance
