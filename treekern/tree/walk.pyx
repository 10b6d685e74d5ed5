"""The depth-first walk that turns any linked objects into a ``Tree``, without recursion."""

cimport cython
from cpython.object cimport PyObject
from libcpp.vector cimport vector

from .builder cimport MOST_NODES
from .stack cimport TreeStack, new_stack

cdef enum:
    SHALLOW = 32  # levels at which comparing with each ancestor is quicker than a set

cdef object no_more = object()


@cython.final
cdef class Path:
    """The nodes that are open, from the root down."""

    cdef list nodes, labels
    cdef list remaining        # per node: an iterator over its children
    cdef vector[size_t] first  # per node: where its children start on the TreeStack
    cdef set deep              # the ids of the nodes below the shallow levels

    def __cinit__(self):
        self.nodes, self.labels, self.remaining, self.deep = [], [], [], set()

    cdef inline bint holds(self, node) except -1:
        cdef Py_ssize_t level
        for level in range(min(len(self.nodes), SHALLOW)):
            if <PyObject*>self.nodes[level] == <PyObject*>node:
                return True
        return len(self.nodes) > SHALLOW and <size_t><PyObject*>node in self.deep

    cdef inline int push(self, node, label, children, size_t first) except -1:
        if len(self.nodes) >= MOST_NODES:  # a cycle through wrappers that are new each time
            raise ValueError(f"this tree is over the limit of {MOST_NODES:,} nodes")
        if len(self.nodes) >= SHALLOW:
            self.deep.add(<size_t><PyObject*>node)
        self.remaining.append(iter(children))
        self.nodes.append(node)
        self.labels.append(label)
        self.first.push_back(first)
        return 0

    cdef inline int close(self, TreeStack stack) except -1:
        node = self.nodes.pop()
        if len(self.nodes) >= SHALLOW:
            self.deep.remove(<size_t><PyObject*>node)
        self.remaining.pop()
        stack.add_parent(self.labels.pop(), self.first.back(), None)
        self.first.pop_back()
        return 0


cdef class Walk:
    """A subclass says what the label and the children of one kind of object are."""

    cdef object visit(self, node):
        """Set ``label``, and return the children: an iterable, or None."""
        raise NotImplementedError

    cdef object convert(self, type kind, root):
        cdef TreeStack stack = new_stack(kind)
        cdef Path path = Path.__new__(Path)
        node = root
        while True:
            children = self.visit(node)
            if children is None:
                stack.add_parent(self.label, stack.roots.size(), None)
            elif path.holds(node):
                raise ValueError(f"not a tree: the node {self.label!r} is its own descendant")
            else:
                path.push(node, self.label, children, stack.roots.size())
            while path.nodes:
                node = next(path.remaining[len(path.remaining) - 1], no_more)
                if node is not no_more:
                    break
                path.close(stack)
            else:
                return stack.take(0)[0]


cdef class CallbackWalk(Walk):
    cdef object label_of, children_of

    cdef object visit(self, node):
        self.label = self.label_of(node)
        return self.children_of(node)


def walk_objects(type kind, root, label, children):
    cdef CallbackWalk walk = CallbackWalk()
    walk.label_of, walk.children_of = label, children
    return walk.convert(kind, root)
