"""Where each node of a converted tree stands in its source."""

from cpython.object cimport PyObject
from libcpp.vector cimport vector

from .node cimport Node

from collections import namedtuple

from ..draw.marks import preorder
from .trees import Item, TreeWithOrigin

Place = namedtuple("Place", ["origin", "line"])


def origins_and_lines(item):
    """Each node's origin and line, in preorder. Empty for anything but a tree with origins.

    A node with no line of its own, such as an operator or an ``orelse`` of ``ast``, takes that of
    its first child, or else of its parent.
    """
    if not (isinstance(item, Item) and has_origins(item.trees)):
        return []
    nodes, parents = preorder(item.trees)
    origins = [node._origin for node in nodes]
    lines = [
        None if parent >= 0 and origin is origins[parent] else line_of(origin)
        for origin, parent in zip(origins, parents)
    ]
    for k in reversed(range(len(nodes))):
        if lines[k] is None and origins[k] is not None and nodes[k]._children:
            lines[k] = lines[k + 1]
    for k, parent in enumerate(parents):
        if lines[k] is None and origins[k] is not None and parent >= 0:
            lines[k] = lines[parent]
    return list(map(Place, origins, lines))


cdef bint has_origins(tuple roots) except -1:
    """Every edit script asks this, so it makes no call into Python."""
    cdef vector[PyObject*] pending
    cdef type wanted = TreeWithOrigin
    pending.push_back(<PyObject*>roots)
    while not pending.empty():
        siblings = <tuple>pending.back()
        pending.pop_back()
        for node in siblings:
            if type(node) is wanted:
                return True
            pending.push_back(<PyObject*>(<Node>node)._children)
    return False


cdef object line_of(origin):
    """From 1, as ``ast``, lxml or tree-sitter gives it."""
    for name in ("lineno", "sourceline"):
        line = getattr(origin, name, None)
        if type(line) is int:
            return line
    point = getattr(origin, "start_point", None)
    return point[0] + 1 if isinstance(point, tuple) else None
