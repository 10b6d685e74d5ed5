"""apted's trees in curly brackets, read and written without Python's loops."""

from .._bridge import walk


def read_plain(str text not None, make):
    """The tree of ``make(name, *children)``, or None unless the text is one tree and no more."""
    cdef list path = [], node
    cdef Py_ssize_t at, start = 0  # of the label being read; 0 if none is
    cdef Py_UCS4 letter
    for at in range(len(text)):
        letter = text[at]
        if letter != "{" and letter != "}":
            if not start:
                return None
            continue
        if start:
            path.append([text[start:at]])
        start = at + 1 if letter == "{" else 0
        if letter == "}":
            if not path:
                return None
            node = path.pop()
            if not path:
                return make(*node) if at + 1 == len(text) else None
            (<list>path[len(path) - 1]).append(make(*node))
    return None


def write(root):
    cdef list nodes, sizes, parts = [], opening
    cdef Py_ssize_t place, first
    if not root.children:
        return f"{{{root.name!s}}}"
    nodes, sizes = walk([root], children_of)
    for place in range(len(nodes)):  # a node opens just before its leftmost leaf does
        parts.append(["}"])
        first = place + 1 - <Py_ssize_t>sizes[place]
        (<list>parts[first]).append(f"{{{nodes[place].name!s}")
    for opening in parts:
        opening.reverse()
    return "".join([part for opening in parts for part in opening])


def children_of(node):
    return node.children
