"""Makes ``Tree`` objects from nodes in postorder, with no call into Python.

The classes ``Tree`` and ``Forest`` are passed in, as their module imports this one.
"""

cimport cython
from cpython.object cimport Py_TPFLAGS_HAVE_GC, Py_TYPE
from cpython.ref cimport Py_INCREF, Py_XDECREF
from cpython.tuple cimport PyTuple_New, PyTuple_SET_ITEM
from libc.math cimport isnan

from .builder cimport Builder
from .items cimport Items, Nodes, nodes_of
from .node cimport Node


cdef extern from "Python.h":
    ctypedef struct TypeSlots "PyTypeObject":
        object (*tp_new)(TypeSlots* kind, object arguments, PyObject* keywords)

    void PyObject_GC_UnTrack(void* container)


cdef TreeStack new_stack(type kind, bint origins=False):
    if not issubclass(kind, Node):
        raise TypeError(f"expected the class Tree, not {kind.__name__}")
    cdef TreeStack stack = TreeStack.__new__(TreeStack)
    stack.kind, stack.tracked = kind, origins
    stack.roots.reserve(32)
    return stack


@cython.final
cdef class TreeStack:
    def __dealloc__(self):
        for root in self.roots:
            Py_XDECREF(root)

    cdef int add_parent(self, label, size_t first, weight) except -1:
        """Replace the roots from ``first`` on, which may be none, with a node over them."""
        cdef tuple children = self.take(first)
        cdef TypeSlots* kind = <TypeSlots*>self.kind
        cdef Node node = <Node>kind.tp_new(kind, (), NULL)
        node.fill(label, children, weight)
        # An immutable tree of strings and numbers is on no cycle. Left in sight of the garbage
        # collector, it would take several times longer to scan than to build.
        if Py_TYPE(label).tp_flags & Py_TPFLAGS_HAVE_GC:
            self.tracked = True
        if not self.tracked:
            PyObject_GC_UnTrack(<void*>node)
            if children:
                PyObject_GC_UnTrack(<void*>children)
        self.roots.push_back(<PyObject*>node)
        Py_INCREF(node)
        return 0

    cdef int add_sized(self, label, Py_ssize_t size, weight) except -1:
        """Add a node whose subtree has so many nodes."""
        cdef size_t first = self.roots.size()
        while size > 1 and first > 0:
            first -= 1
            size -= (<Node>self.roots[first])._size
        if size != 1:
            raise ValueError("these sizes do not describe a tree")
        return self.add_parent(label, first, weight)

    cdef int set_origin(self, origin) except -1:
        """Of the node that was added last, whose class must have a slot for it."""
        (<object>self.roots.back())._origin = origin
        return 0

    cdef tuple take(self, size_t first):
        """Remove the roots from ``first`` on. The tuple takes over their references."""
        cdef size_t k, count = self.roots.size() - first
        if count == 0:
            return ()
        cdef tuple taken = PyTuple_New(count)
        for k in range(count):
            PyTuple_SET_ITEM(taken, k, <object>self.roots[first + k])
        self.roots.resize(first)
        return taken

    cdef object finish(self, forest):
        """The only root, or else a forest of the roots."""
        cdef tuple roots = self.take(0)
        return roots[0] if len(roots) == 1 else forest(roots)


cdef object item_of_nodes(type tree, forest, vocabulary, Nodes nodes):
    cdef TreeStack stack = new_stack(tree)
    cdef Py_ssize_t k
    for k in range(nodes.n):
        weight = None
        if nodes.weights and not isnan(nodes.weights[k]):
            weight = nodes.weights[k]
        stack.add_sized(vocabulary[nodes.labels[k]], nodes.sizes[k], weight)
    return stack.finish(forest)


def item_at(type tree, forest, Items items not None, index):
    """A negative index counts from the end."""
    if not -items.n <= index < items.n:
        raise IndexError(f"no item {index} in a corpus of {items.n}")
    return item_of_nodes(tree, forest, items.vocabulary, nodes_of(items, index % items.n))


def item_of_builder(type tree, forest, Builder builder not None):
    """All the builder's nodes as one item, without weights."""
    cdef int count = <int>builder.labels.size()
    cdef Nodes nodes = Nodes(builder.labels.data(), builder.sizes.data(), count, NULL)
    return item_of_nodes(tree, forest, list(builder.ids), nodes)


def item_of_lists(type tree, forest, labels, sizes, weights, origins=None):
    """An item from each node's label, subtree size, weight and origin."""
    cdef TreeStack stack = new_stack(tree, origins is not None)
    cdef Py_ssize_t k
    for k in range(len(labels)):
        stack.add_sized(labels[k], sizes[k], None if weights is None else weights[k])
        if origins is not None:
            stack.set_origin(origins[k])
    return stack.finish(forest)
