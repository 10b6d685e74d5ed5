"""Scanners for curly and Penn brackets. Each call appends one item to a Builder."""

from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from .flat cimport Builder

import re


class BracketError(ValueError):
    """args are (cause, index of the character at fault)."""


cdef struct Open:
    int32_t label
    Py_ssize_t first_node  # how many nodes had been closed when this one opened
    Py_ssize_t position    # of its bracket

MAX_DEPTH = MAX_LABEL = 1_000_000
cdef Py_ssize_t most_depth = MAX_DEPTH, most_letters = MAX_LABEL
cdef object unescape = re.compile(r"\\([\\{}])").sub


cdef inline bint is_space(Py_UCS4 c) noexcept:
    # Not the ideographic space, which is a token in Japanese treebanks.
    return c == " " or "\t" <= c <= "\r" or c == "\xa0"


cdef inline int close_node(Builder builder, vector[Open]& opened) except -1:
    cdef Open node = opened.back()
    opened.pop_back()
    return add_node(builder, node.label, builder.labels.size() - node.first_node + 1, node.position)


cdef inline int add_node(Builder builder, int32_t label, Py_ssize_t size, Py_ssize_t at) except -1:
    try:
        return builder.add_node(label, size)
    except ValueError as error:
        raise BracketError(str(error), at) from None


cdef inline int open_node(
    Builder builder, vector[Open]& opened, str label, Py_ssize_t at
) except -1:
    if <Py_ssize_t>opened.size() >= most_depth:
        raise BracketError(f"this tree is over the limit of {MAX_DEPTH:,} levels", at)
    opened.push_back(Open(builder.intern(label), builder.labels.size(), at))
    return 0


cdef inline str cut_label(str text, Py_ssize_t start, Py_ssize_t end):
    if end - start > most_letters:
        raise BracketError(f"this label is over the limit of {MAX_LABEL:,} characters", start)
    return text[start:end]


def scan_curly(Builder builder not None, str text not None, Py_ssize_t at, Py_ssize_t end):
    """Read text[at:end], which holds trees such as ``{a{b}{c}}``."""
    cdef vector[Open] opened
    cdef Py_ssize_t start
    cdef Py_UCS4 c
    cdef bint escaped
    end = min(end, len(text))
    while at < end:
        c = text[at]
        if c == "{":
            start = at
            at += 1
            escaped = False
            while at < end and text[at] not in "{}":
                if text[at] == "\\" and at + 1 < end and text[at + 1] in "\\{}":
                    escaped = True
                    at += 1
                at += 1
            label = cut_label(text, start + 1, at)
            if escaped:
                label = unescape(r"\1", label)
            open_node(builder, opened, label, start)
            continue
        if c == "}":
            if opened.empty():
                raise BracketError("unbalanced brackets: this '}' closes nothing", at)
            close_node(builder, opened)
        elif not is_space(c):
            where = "after a tree" if opened.empty() else "between children"
            raise BracketError(f"text {where}: {text[at:min(end, at + 20)]!r}", at)
        at += 1
    if not opened.empty():
        raise BracketError("unbalanced brackets: this '{' is never closed", opened.back().position)
    builder.end_item()


def scan_penn(Builder builder not None, str text not None, Py_ssize_t at, bint to_line_end):
    """Read trees such as ``(S (NP it) (VP rains))``, and return where they end.

    That is the end of the text, or with ``to_line_end`` the first line end outside a bracket.
    """
    cdef vector[Open] opened  # the unlabelled outer bracket has label -1
    cdef Py_ssize_t start, word, end = len(text)
    cdef Py_UCS4 c
    while at < end:
        c = text[at]
        start = at
        at += 1
        if c == "(":
            while at < end and is_space(text[at]):
                at += 1
            word = at
            at = word_end(text, at)
            if at > word:
                open_node(builder, opened, cut_label(text, word, at), start)
            elif at < end and text[at] == ")":
                raise BracketError("empty brackets", start)
            elif opened.empty():
                opened.push_back(Open(-1, 0, start))
            else:
                raise BracketError(
                    "unbalanced brackets: this '(' is still open at a bracket without a label",
                    opened.front().position,
                )
        elif c == ")":
            if opened.empty():
                raise BracketError("unbalanced brackets: this ')' closes nothing", start)
            if opened.back().label < 0:
                opened.pop_back()
            else:
                close_node(builder, opened)
        elif not is_space(c):
            at = word_end(text, at)
            # Tokenisers join the parts of one word, such as "1 1/2", with a no-break space.
            while at < end and text[at] == "\xa0" and word_end(text, at + 1) > at + 1:
                at = word_end(text, at + 1)
            if opened.empty() or opened.back().label < 0:
                raise BracketError(f"text after a tree: {text[start:min(at, start + 20)]!r}", start)
            add_node(builder, builder.intern(cut_label(text, start, at)), 1, start)
        elif c == "\n" and to_line_end and opened.empty():
            break
    if not opened.empty():
        raise BracketError("unbalanced brackets: this '(' is never closed", opened.front().position)
    builder.end_item()
    return at


cdef inline Py_ssize_t word_end(str text, Py_ssize_t at) noexcept:
    while at < len(text) and text[at] not in "()" and not is_space(text[at]):
        at += 1
    return at
