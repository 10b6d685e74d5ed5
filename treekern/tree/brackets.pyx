"""Scanners for curly and Penn brackets. Each call appends one item to a Builder."""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from .builder cimport Builder
from .node cimport Node

import re

from .backslashes import closing_after_backslash


class BracketError(ValueError):
    """args are (cause, index of the character at fault)."""


cdef struct Open:
    int32_t label
    Py_ssize_t first_node  # how many nodes had been closed when this one opened
    Py_ssize_t position    # of its bracket

MAX_DEPTH = MAX_LABEL = 1_000_000
cdef Py_ssize_t most_depth = MAX_DEPTH, most_letters = MAX_LABEL
cdef object unescape_curly = re.compile(r"\\([\\{}])").sub
cdef object unescape_round = re.compile(r"\\([()])").sub
cdef object id_word = re.compile(r"[ \t-\r]+([^ \t-\r()]+)[ \t-\r]*\)[ \t-\r]*").match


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
    Builder builder, vector[Open]& opened, int32_t label, Py_ssize_t at
) except -1:
    if <Py_ssize_t>opened.size() >= most_depth:
        raise BracketError(f"this tree is over the limit of {MAX_DEPTH:,} levels", at)
    opened.push_back(Open(label, builder.labels.size(), at))
    return 0


cdef inline int32_t intern_label(
    Builder builder, str text, Py_ssize_t start, Py_ssize_t end, unescape
) except -1:
    """``unescape`` is None where the text holds no escape."""
    if end - start > most_letters:
        raise BracketError(f"this label is over the limit of {MAX_LABEL:,} characters", start)
    if unescape is None:
        return builder.intern_span(text, start, end)
    return builder.intern(unescape(r"\1", text[start:end]))


cpdef scan_curly(Builder builder, str text, Py_ssize_t at, Py_ssize_t end):
    """Read text[at:end], which holds trees such as ``{a{b}{c}}``."""
    cdef vector[Open] opened
    cdef Py_ssize_t start
    cdef Py_UCS4 c
    cdef bint escaped
    cdef int32_t label
    cdef void* letters = PyUnicode_DATA(text)
    cdef int width = PyUnicode_KIND(text)
    opened.reserve(32)
    end = min(end, len(text))
    while at < end:
        c = text[at]
        if c == "{":
            start = at
            at += 1
            escaped = False
            while at < end and (c := PyUnicode_READ(width, letters, at)) != "{" and c != "}":
                if c == "\\" and at + 1 < end and text[at + 1] in "\\{}":
                    escaped = True
                    at += 1
                at += 1
            label = intern_label(builder, text, start + 1, at, unescape_curly if escaped else None)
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


cpdef tuple scan_penn(Builder builder, str text, Py_ssize_t at, bint to_line_end):
    """Read trees such as ``(S (NP it) (VP rains))``. Returns where they end, and their name.

    They end with the text, or with ``to_line_end`` at the first line end outside a bracket.
    The name is the word of an ``(ID word)`` beside the trees in an unlabelled bracket, or None.
    """
    cdef vector[Open] opened  # the unlabelled outer bracket has label -1
    cdef Py_ssize_t start, word, end = len(text), first_node = builder.labels.size()
    cdef Py_ssize_t failed_parse = -1  # where its empty brackets are
    cdef Py_UCS4 c
    cdef Words words = Words.__new__(Words)
    words.text, words.item_start, words.to_line_end = text, at, to_line_end
    opened.reserve(32)
    name = None
    while at < end:
        c = text[at]
        start = at
        at += 1
        if c == "(":
            word = skip_spaces(text, at)
            at = words.end(word)
            if at > word:
                if in_outer_bracket(opened) and name is None and text[word:at] == "ID":
                    found = id_word(text, at)
                    if found and (
                        <Py_ssize_t>builder.labels.size() > opened.back().first_node
                        or text.startswith("(", found.end())
                    ):
                        name, at = found[1], found.end()
                        continue
                open_node(builder, opened, words.label(builder, word, at), start)
            elif at < end and text[at] == ")":
                if failed_parse >= 0 or not (opened.empty() or in_outer_bracket(opened)):
                    raise BracketError("empty brackets", start)
                failed_parse = start
                at += 1
            elif opened.empty():
                opened.push_back(Open(-1, builder.labels.size(), start))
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
            at = words.end(start)
            # Tokenisers join the parts of one word, such as "1 1/2", with a no-break space.
            while at < end and text[at] == "\xa0" and words.end(at + 1) > at + 1:
                at = words.end(at + 1)
            if opened.empty() or opened.back().label < 0:
                raise BracketError(f"text after a tree: {text[start:min(at, start + 20)]!r}", start)
            add_node(builder, words.label(builder, start, at), 1, start)
        elif c == "\n" and to_line_end and opened.empty():
            break
    if not opened.empty():
        raise BracketError("unbalanced brackets: this '(' is never closed", opened.front().position)
    if failed_parse >= 0 and <Py_ssize_t>builder.labels.size() > first_node:
        raise BracketError("empty brackets beside a tree", failed_parse)
    builder.end_item()
    return at, name


cpdef scan_string(Builder builder, str text):
    """Read a whole string, which starts with a bracket of either kind."""
    try:
        if text.startswith("{"):
            scan_curly(builder, text, 0, len(text))
        else:
            scan_penn(builder, text, 0, False)
    except BracketError as error:
        cause, position = error.args
        raise ValueError(f"{cause} (character {position + 1} of {text[:40]!r})") from None


def add_items(Builder builder not None, items, as_item):
    """Append Trees and strings of plain brackets. ``as_item`` converts or refuses the rest."""
    cdef Py_ssize_t index
    for index, item in enumerate(items):
        try:
            if isinstance(item, Node):
                builder.add(item)
            elif isinstance(item, str) and is_plain(text := str(item).strip(), 0):
                scan_string(builder, text)
            else:
                builder.add(as_item(item))
        except (TypeError, ValueError) as error:
            kind = TypeError if isinstance(error, TypeError) else ValueError
            raise kind(f"item {index}: {error}") from None


cdef inline bint in_outer_bracket(vector[Open]& opened) noexcept:
    return opened.size() == 1 and opened.back().label < 0


cdef inline Py_ssize_t skip_spaces(str text, Py_ssize_t at) noexcept:
    while at < len(text) and is_space(text[at]):
        at += 1
    return at


@cython.final
@cython.freelist(1)
cdef class Words:
    """Cuts the words out of one Penn item, whose brackets a backslash may escape."""

    cdef str text
    cdef Py_ssize_t item_start
    cdef bint to_line_end
    cdef set closing  # the brackets that a backslash does not escape; None until one is met

    cdef inline Py_ssize_t end(self, Py_ssize_t at) except -1:
        cdef Py_ssize_t start = at, length = len(self.text)
        cdef void* letters = PyUnicode_DATA(self.text)
        cdef int width = PyUnicode_KIND(self.text)
        cdef Py_UCS4 c
        while at < length:
            c = PyUnicode_READ(width, letters, at)
            if c > ")" and c != "\xa0":  # nearly every letter, told by one test
                pass
            elif c in "()":
                if at == start or self.text[at - 1] != "\\" or not self.is_escaped(at):
                    break
            elif is_space(c):
                break
            at += 1
        return at

    cdef bint is_escaped(self, Py_ssize_t at) except -1:
        if self.closing is None:
            self.closing = closing_after_backslash(self.text, self.item_start, self.to_line_end)
        if self.closing is None:
            raise BracketError(
                "it is unclear which backslashes of this tree escape a bracket; "
                "put a space after those that do not",
                at,
            )
        return at not in self.closing

    cdef inline int32_t label(self, Builder builder, Py_ssize_t start, Py_ssize_t end) except -1:
        unescape = None if self.closing is None else unescape_round
        return intern_label(builder, self.text, start, end, unescape)


cpdef bint is_plain(str text, Py_ssize_t at) except -1:
    """Whether a few characters show that curly or Penn brackets start here, and no lookalike."""
    cdef Py_ssize_t word, end = len(text)
    if not 0 <= at < end or text[at] not in "{(":
        return False
    if text[at] == "{":
        at = skip_spaces(text, at + 1)
        return at < end and text[at] not in '"}'
    while at < end and (text[at] == "(" or is_space(text[at])):
        at += 1
    if at == end or not text[at].isalnum():
        return False
    word = at
    while at < end and text[at] not in "(),[" and not is_space(text[at]):
        at += 1
    if at == end - 1 and text[at] == ")":  # a lone leaf
        return ":" not in text[word:at]
    if text[at - 1] == ":":
        return False
    at = skip_spaces(text, at)
    if at == end or text[at] in "):[#$":
        return False
    while at < end and text[at] not in "(),":  # Newick's names may hold spaces
        at += 1
    return at < end and text[at] != ","
