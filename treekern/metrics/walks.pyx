"""Lists the nodes of a table or a JSON value in postorder, with labels of (kind, string).

Each walk returns the labels, the subtree sizes, and the extent that its metric divides by.
"""

cimport cython

import re

import numpy as np

cdef int DEEPEST = 500  # keeps the recursion within a thread's stack
cdef object SPAN = re.compile(r"\s*\+?(\d{1,9})")
cdef tuple PLAIN_CELL = (1, 1)
cdef str LEAF_MARK = "<leaf>"
cdef type ARRAY = np.ndarray
cdef tuple NUMPY_SCALARS = (np.number, np.str_)


cdef class Walk:
    cdef list labels, sizes
    cdef Py_ssize_t extent

    def __cinit__(self):
        self.labels, self.sizes = [], []

    cdef int add(self, kind, string, Py_ssize_t first) except -1:
        """Add a node above all those from ``first`` on."""
        self.labels.append((kind, string))
        self.sizes.append(len(self.labels) - first)
        return 0


cdef int check_depth(int depth) except -1:
    if depth > DEEPEST:
        raise ValueError(f"its tree is over {DEEPEST} levels deep")
    return 0


def walk_table(root, tuple cell_tags, bint structure_only):
    """A cell is a leaf, whose kind is its (colspan, rowspan). Any other element's kind is its tag.

    The extent counts the elements below the root, and those within cells too.
    """
    cdef TableWalk walk = TableWalk(cell_tags, structure_only)
    walk.add_element(root, 0)
    return walk.labels, walk.sizes, walk.extent + len(walk.labels) - 1


def markup_of(element, tuple cell_tags):
    """The element as it would appear within a cell: runs of text, with a tag between each two."""
    cdef list pieces = [""]
    TableWalk(cell_tags, False).add_markup(element, pieces, 0)
    return pieces


@cython.final
cdef class TableWalk(Walk):
    cdef tuple cell_tags
    cdef bint structure_only
    cdef dict tokens  # per tag: its opening and closing token, which are then hashed only once

    def __init__(self, tuple cell_tags, bint structure_only):
        self.cell_tags, self.structure_only, self.tokens = cell_tags, structure_only, {}

    cdef int add_element(self, element, int depth) except -1:
        cdef Py_ssize_t first = len(self.labels)
        cdef list pieces
        check_depth(depth)
        cdef str tag = element.tag
        if not self.is_cell(tag):
            for child in children_of(element):
                self.add_element(child, depth + 1)
            return self.add(tag, "", first)
        kind = PLAIN_CELL
        if element.keys():
            kind = span_of(element.get("colspan")), span_of(element.get("rowspan"))
        content = element.text or ""
        if len(element):
            pieces = [content]
            for child in children_of(element):
                self.add_markup(child, pieces, depth + 1)
            content = tuple(pieces)
        return self.add(kind, "" if self.structure_only else content, first)

    cdef int add_markup(self, element, list pieces, int depth) except -1:
        check_depth(depth)
        self.extent += 1
        cdef str tag = element.tag
        if tag not in self.tokens:
            self.tokens[tag] = f"<{tag}>", f"</{tag}>"
        opening, closing = <tuple>self.tokens[tag]
        pieces.append(opening)
        pieces.append(element.text or "")
        if len(element):
            for child in children_of(element):
                self.add_markup(child, pieces, depth + 1)
        # The published metric drops what follows a cell, and gives <unk> no closing token.
        tail = "" if self.is_cell(tag) else element.tail or ""
        if tag == "unk":
            pieces.append(pieces.pop() + tail)
        else:
            pieces.append(closing)
            pieces.append(tail)
        return 0

    cdef bint is_cell(self, str tag) except -1:
        for cell_tag in self.cell_tags:
            if tag == <str>cell_tag:
                return True
        return False


cdef inline list children_of(element):
    return element.getchildren()  # quicker than lxml's iterator


cdef object span_of(value):
    number = SPAN.match(value) if value else None
    return int(number[1]) if number else 1


def walk_record(value):
    """Donut's tree. A value is a leaf of the kind None, and any other node's kind is its name.

    The extent is the cost of inserting all but the root. A fourth result says whether Donut's
    rules left out a value that is not null or empty.
    """
    cdef RecordWalk walk = RecordWalk()
    walk.add_content(value, 0)
    walk.add("<root>", "", 0)
    return walk.labels, walk.sizes, walk.extent, walk.partial


@cython.final
cdef class RecordWalk(Walk):
    cdef bint partial

    cdef int add_content(self, value, int depth) except -1:
        check_depth(depth)
        if isinstance(value, ARRAY):  # as a list column of a data frame gives
            value = list(value) if value.ndim else value[()]
        if not value:
            return self.leave_out(value)
        if isinstance(value, dict):
            for key in sorted_keys(value):
                item = value[key]  # an object counts as a list of one
                self.add_branch(str(key), [item] if isinstance(item, dict) else item, depth)
        elif not isinstance(value, list):
            self.add_leaf(str(value).strip(), len(self.labels))
        elif all_objects(value):
            for item in value:
                self.add_branch("<subtree>", item, depth)
        else:
            for item in value:
                if is_text_or_number(item):
                    text = str(item).strip()
                    if text:
                        self.add_leaf(text, len(self.labels))
                else:
                    self.leave_out(item)
        return 0

    cdef int leave_out(self, value) except -1:
        if isinstance(value, (str, list, dict)):
            self.partial |= len(value) > 0
        else:
            self.partial |= value is not None
        return 0

    cdef int add_branch(self, str name, value, int depth) except -1:
        """A branch with nothing below it is left out."""
        cdef Py_ssize_t first = len(self.labels)
        self.add_content(value, depth + 1)
        if len(self.labels) == first:
            return 0
        if LEAF_MARK in name:  # Donut tells a value from a key by this mark alone
            return self.add_leaf(name, first)
        self.extent += 1
        return self.add(name, "", first)

    cdef int add_leaf(self, str text, Py_ssize_t first) except -1:
        text = text.replace(LEAF_MARK, "")
        self.extent += len(text)
        return self.add(None, text, first)


cdef list sorted_keys(record):
    """The shortest first, and then by the alphabet."""
    cdef list keys = list(record)
    for key in keys:
        if not isinstance(key, str):
            return sorted(keys, key=length_and_text)
    keys.sort()
    keys.sort(key=len)
    return keys


def length_and_text(key):
    return len(str(key)), str(key)


cdef bint is_text_or_number(item) except -1:
    if type(item) is str or type(item) is int or type(item) is float:
        return True
    return isinstance(item, NUMPY_SCALARS)


cdef bint all_objects(items) except -1:
    for item in items:
        if not isinstance(item, dict):
            return False
    return True
