"""The depth-first walk that turns any linked objects into a ``Tree``, without recursion."""

cimport cython
from cpython.object cimport PyObject
from cpython.ref cimport Py_INCREF, Py_XDECREF
from libcpp.vector cimport vector

from .builder cimport MOST_NODES
from .stack cimport TreeStack, new_stack

cdef enum:
    SHALLOW = 32  # levels at which comparing with each ancestor is quicker than a set

cdef object no_more = object()


cdef struct Open:
    # A node whose children are being converted. The Path owns these three references.
    PyObject* node
    PyObject* label
    PyObject* remaining  # an iterator over its children
    size_t first         # where they start on the TreeStack


@cython.final
cdef class Path:
    """The nodes that are open, from the root down."""

    cdef vector[Open] opened
    cdef set deep  # the ids of the nodes below the shallow levels

    def __cinit__(self):
        self.opened.reserve(16)
        self.deep = set()

    def __dealloc__(self):
        while not self.opened.empty():
            self.drop()

    cdef inline bint holds(self, node) except -1:
        cdef size_t level
        for level in range(min(self.opened.size(), <size_t>SHALLOW)):
            if self.opened[level].node == <PyObject*>node:
                return True
        return self.opened.size() > SHALLOW and <size_t><PyObject*>node in self.deep

    cdef inline int push(self, node, label, remaining, size_t first) except -1:
        if self.opened.size() >= MOST_NODES:  # a cycle through wrappers that are new each time
            raise ValueError(f"this tree is over the limit of {MOST_NODES:,} nodes")
        if self.opened.size() >= SHALLOW:
            self.deep.add(<size_t><PyObject*>node)
        self.opened.push_back(Open(<PyObject*>node, <PyObject*>label, <PyObject*>remaining, first))
        Py_INCREF(node)
        Py_INCREF(label)
        Py_INCREF(remaining)
        return 0

    cdef inline int close(self, TreeStack stack) except -1:
        stack.add_parent(<object>self.opened.back().label, self.opened.back().first, None)
        if self.opened.size() > SHALLOW:
            self.deep.remove(<size_t>self.opened.back().node)
        self.drop()
        return 0

    cdef inline void drop(self) noexcept:
        cdef Open last = self.opened.back()
        self.opened.pop_back()
        Py_XDECREF(last.node)
        Py_XDECREF(last.label)
        Py_XDECREF(last.remaining)


cdef class Walk:
    """A subclass says what the label and the children of one kind of object are."""

    cdef object visit(self, node):
        """Set ``label``, and return the children: an iterable, or None."""
        raise NotImplementedError

    cdef object origin_of(self, node, holder):
        """Of the node just visited. ``holder`` is its parent's, for one that has no object."""
        return node

    cdef object convert(self, type kind, root, bint origins):
        cdef TreeStack stack = new_stack(kind, origins)
        cdef list sources = [root] if origins else None  # then the origin of each open node
        cdef Path path = Path.__new__(Path)
        node = root
        while True:
            children = self.visit(node)
            if origins:
                sources.append(self.origin_of(node, sources[len(sources) - 1]))
            if children is None:
                stack.add_parent(self.label, stack.roots.size(), None)
                if origins:
                    stack.set_origin(sources.pop())
            elif path.holds(node):
                raise ValueError(f"not a tree: the node {self.label!r} is its own descendant")
            else:
                path.push(node, self.label, iter(children), stack.roots.size())
            while not path.opened.empty():
                node = next(<object>path.opened.back().remaining, no_more)
                if node is not no_more:
                    break
                path.close(stack)
                if origins:
                    stack.set_origin(sources.pop())
            else:
                return stack.take(0)[0]


cdef class CallbackWalk(Walk):
    cdef object label_of, children_of

    cdef object visit(self, node):
        self.label = self.label_of(node)
        return self.children_of(node)


def walk_objects(type kind, root, label, children, bint origins):
    cdef CallbackWalk walk = CallbackWalk()
    walk.label_of, walk.children_of = label, children
    return walk.convert(kind, root, origins)
