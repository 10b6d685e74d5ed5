"""Lists the nodes of a table or a JSON value in postorder, with labels of (kind, string).

Each walk returns the labels, the subtree sizes, and the extent that its metric divides by.
"""

cimport cython

import re

cdef int DEEPEST = 500  # keeps the recursion within a thread's stack
cdef object SPAN = re.compile(r"\s*\+?(\d{1,9})")
cdef tuple PLAIN_CELL = (1, 1)
cdef str LEAF_MARK = "<leaf>"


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
        raise ValueError(f"it is nested more than {DEEPEST} deep")
    return 0


def walk_table(root, tuple cell_tags, bint structure_only):
    """A cell is a leaf, whose kind is its (colspan, rowspan). Any other element's kind is its tag.

    The extent counts the elements below the root, and those within cells too.
    """
    cdef TableWalk walk = TableWalk()
    walk.cell_tags, walk.structure_only = cell_tags, structure_only
    walk.add_element(root, 0)
    return walk.labels, walk.sizes, walk.extent + len(walk.labels) - 1


@cython.final
cdef class TableWalk(Walk):
    cdef tuple cell_tags
    cdef bint structure_only

    cdef int add_element(self, element, int depth) except -1:
        cdef Py_ssize_t first = len(self.labels)
        check_depth(depth)
        tag = element.tag
        if tag not in self.cell_tags:
            for child in element.getchildren():
                self.add_element(child, depth + 1)
            return self.add(tag, "", first)
        kind = PLAIN_CELL
        if element.keys():
            kind = span_of(element.get("colspan")), span_of(element.get("rowspan"))
        content = element.text or ""
        if len(element):
            content = tuple(self.add_markup(element, [content], depth))
        return self.add(kind, "" if self.structure_only else content, first)

    cdef list add_markup(self, element, list pieces, int depth):
        """Append each tag within the element, and the text that follows that tag."""
        check_depth(depth)
        for child in element.getchildren():
            self.extent += 1
            tag = child.tag
            pieces += f"<{tag}>", child.text or ""
            if len(child):
                self.add_markup(child, pieces, depth + 1)
            # The published metric gives <unk> no closing token, and drops what follows a cell.
            if tag != "unk":
                pieces += f"</{tag}>", ""
            if tag not in self.cell_tags:
                pieces[len(pieces) - 1] += child.tail or ""
        return pieces


cdef object span_of(value):
    number = SPAN.match(value) if value else None
    return int(number[1]) if number else 1


def walk_record(value):
    """Donut's tree. A value is a leaf of the kind None, and any other node's kind is its name.

    The extent is the cost of inserting all but the root.
    """
    cdef RecordWalk walk = RecordWalk()
    walk.add_content(value, 0)
    walk.add("<root>", "", 0)
    return walk.labels, walk.sizes, walk.extent


@cython.final
cdef class RecordWalk(Walk):
    cdef int add_content(self, value, int depth) except -1:
        check_depth(depth)
        if not value:
            return 0
        if isinstance(value, dict):
            for key in sorted_keys(value):
                self.add_branch(str(key), value[key], depth)
        elif not isinstance(value, list):
            self.add_leaf(str(value).strip(), len(self.labels))
        elif all_objects(value):
            for item in value:
                self.add_branch("<subtree>", item, depth)
        else:
            for item in value:
                if type(item) is str or type(item) is int or type(item) is float:
                    text = str(item).strip()
                    if text:
                        self.add_leaf(text, len(self.labels))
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


cdef bint all_objects(items) except -1:
    for item in items:
        if not isinstance(item, dict):
            return False
    return True
