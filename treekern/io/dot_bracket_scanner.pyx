"""The scanner of one RNA structure.

ViennaRNA has one, but it makes a string for its own distance, and its licence restricts who may
pass it on.
"""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..tree.builder cimport Builder

from ..tree.brackets import MAX_DEPTH


def add_structure(Builder builder not None, str structure not None):
    """Append a tree with the root R, a P for each pair and a U for each unpaired base."""
    cdef vector[size_t] opened  # per open pair: how many nodes had been closed before it
    cdef size_t first = builder.labels.size(), most_depth = MAX_DEPTH
    cdef int32_t pair = builder.intern("P") if "(" in structure else -1
    cdef int32_t unpaired = builder.intern("U") if "." in structure else -1
    cdef Py_ssize_t at
    cdef Py_UCS4 c
    for at, c in enumerate(structure):
        if c == ".":
            builder.add_node(unpaired, 1)
        elif c == "(":
            if opened.size() >= most_depth:
                raise ValueError(f"this structure is over the limit of {MAX_DEPTH:,} levels")
            opened.push_back(builder.labels.size())
        elif c == ")":
            if opened.empty():
                raise ValueError(f"unbalanced brackets: the ')' at base {at + 1} closes nothing")
            builder.add_node(pair, builder.labels.size() - opened.back() + 1)
            opened.pop_back()
        elif c in "[]{}<>":
            raise ValueError(
                f"the {structure[at]!r} at base {at + 1} marks a pseudoknot, whose crossing pairs "
                "make no tree; write pairs that nest as '(' and ')', and the others as dots"
            )
        elif c != "&":  # joins two strands
            raise ValueError(f"expected '.', '(' or ')' at base {at + 1}, not {structure[at]!r}")
    if not opened.empty():
        raise ValueError("unbalanced brackets: a '(' is never closed")
    builder.add_node(builder.intern("R"), builder.labels.size() - first + 1)
    builder.end_item()
