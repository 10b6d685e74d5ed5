"""Goes through the rows of a file of brackets. A row is a tree, alone or after a class and tab."""

cimport cython

import re

from ..tree.brackets import BracketError, scan_curly, scan_penn

cdef object find_classed_line = re.compile(r"\n[^\s()][^\t\n()]*\t *\(").search


@cython.final
cdef class Row:
    """What comes before a row's tree."""

    cdef readonly Py_ssize_t start
    cdef readonly str group           # the class, or None
    cdef readonly bint is_quoted      # whether a spreadsheet's quote stands before the bracket
    cdef readonly Py_ssize_t opening  # where the first bracket is
    cdef readonly str bracket


cdef inline Py_ssize_t opening_at(str content, Py_ssize_t at) noexcept:
    """Where the bracket is that stands here, perhaps after a quote; or -1."""
    if at < len(content) and content[at] == '"':
        at += 1
    return at if at < len(content) and content[at] in "({" else -1


cpdef Row find_row(str content, Py_ssize_t start):
    """The row that starts here, or None."""
    cdef Row row = Row.__new__(Row)
    cdef Py_ssize_t at = start, length = len(content)
    if opening_at(content, at) < 0:
        while at < length and content[at] not in "\t\n":
            at += 1
        if at == start or at == length or content[at] != "\t":
            return None
        row.group = content[start:at]
        while at < length and content[at] in " \t":
            at += 1
    row.start, row.opening = start, opening_at(content, at)
    if row.opening < 0:
        return None
    row.is_quoted, row.bracket = row.opening > at, content[row.opening]
    return row


@cython.final
cdef class Scanner:
    cdef str content, bracket
    cdef readonly list classes, names, starts  # per row; the first stays empty if rows have none

    def __init__(self, str content not None, str bracket not None):
        self.content, self.bracket = content, bracket
        self.classes, self.names, self.starts = [], [], []

    def scan(self, builder, scan_quoted):
        """Append each row's item. Returns where the rows end: short of the end, no row starts.

        ``scan_quoted`` appends the item of a quoted row, and returns its end and its name.
        """
        cdef Py_ssize_t at = 0, length = len(self.content)
        cdef Row row
        while True:
            while at < length and self.content[at].isspace():
                at += 1
            row = find_row(self.content, at)
            if row is None:
                return at
            self.check(row)
            at, name = scan_quoted(row) if row.is_quoted else self.scan_bare(builder, row)
            self.names.append(name)
            self.starts.append(row.start)
            if row.group is not None:
                self.classes.append(row.group.strip())

    cdef int check(self, Row row) except -1:
        if row.bracket != self.bracket:
            cause = f"expected a tree in {self.bracket!r}, not {row.bracket!r}"
            raise BracketError(cause, row.start)
        if self.classes and row.group is None:
            raise BracketError("this tree has no class, but those above do", row.start)
        if self.starts and not self.classes and row.group is not None:
            raise BracketError("this tree has a class, unlike those above", row.start)
        return 0

    cdef tuple scan_bare(self, builder, Row row):
        cdef Py_ssize_t end
        if row.bracket == "{":
            end = self.content.find("\n", row.opening)
            end = len(self.content) if end < 0 else end
            scan_curly(builder, self.content, row.opening, end)
            return end, None
        end, name = scan_penn(builder, self.content, row.opening, True)
        # A bracket missing here and one too many further down must not merge two rows.
        if row.group is not None and self.content.find("\n", row.opening, end - 1) >= 0:
            if find_classed_line(self.content, row.opening, end):
                raise BracketError("unbalanced brackets: this '(' is never closed", row.opening)
        return end, name
