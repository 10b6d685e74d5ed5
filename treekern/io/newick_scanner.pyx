"""The scanner of Newick trees, and of the NEXUS commands around them, which share their tokens.

No library does the job. ``newick`` (which ``commonnexus`` uses) and DendroPy recurse, so they
refuse deep trees. Biopython and TreeSwift refuse an apostrophe in a name, and silently merge two
trees that only a line end parts.
"""

cimport cython
from libcpp.vector cimport vector

from ..tree.builder cimport Builder

import re

from ..tree.brackets import MAX_DEPTH, MAX_LABEL

cdef Py_ssize_t most_depth = MAX_DEPTH, most_letters = MAX_LABEL
cdef Py_UCS4 END = 0  # no text holds it

# PAML's branch and clade labels, ages and calibrations, and the tags of jplace and HyPhy.
NUMBER = r"[-+]?[.0-9][-+.0-9eE]*"
MARK = rf"[#$@<>][ \t]*{NUMBER}"
CALIBRATION = rf"'(?:(?:[ \t]*{MARK}){{1,4}}|(?:[BLUG]|S[NT]|S2N)\([-+.,0-9eE \t]*\))[ \t]*'"
cdef object match_mark = re.compile(
    rf"(?:(?:{MARK}){{1,4}}|{CALIBRATION}|\{{[^{{}}(),;]*\}})(?![^\s,():;\[#$@<>{{'])"
).match
cdef object match_missing_length = re.compile(r"[-+]?(?:nan?|inf(?:inity)?)", re.IGNORECASE).match
# Several tests' values are parted by slashes, and one may be missing.
SUPPORT = r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?"
cdef object is_support = re.compile(rf"(?:-?/)*{SUPPORT}(?:/(?:{SUPPORT}|-)?)*").fullmatch
cdef object search_paml_mark = re.compile(r"(?<=.)[#$][.0-9]+$").search


cdef struct Open:
    size_t first_node    # how many nodes had been closed when this one opened
    Py_ssize_t position  # of its bracket


cdef inline bint is_space(Py_UCS4 c) noexcept:
    return c == " " or "\t" <= c <= "\r" or (c > 127 and c.isspace())


cdef inline bint ends_word(Py_UCS4 c) noexcept:
    return c in "(),:;[]" or c == END or is_space(c)


@cython.final
cdef class Scanner:
    """A place in a text. With ``paml``, a branch label may touch the name before it."""

    cdef object text
    cdef str content
    cdef bint paml
    cdef public Py_ssize_t at

    def __cinit__(self, text, Py_ssize_t at=0, bint paml=False):
        self.text, self.content, self.at, self.paml = text, text.content, at, paml

    def peek(self):
        """The next character that is neither space nor comment, or "" at the end."""
        self.skip()
        return self.content[self.at:self.at + 1]

    def take(self, str mark):
        """Pass this character if it is next, and say whether it was."""
        found = self.peek() == mark
        self.at += found
        return found

    def word(self, bint underscores=False):
        """The next NEXUS word, or "" if there is none. Underscores are blanks, unless kept."""
        cdef Py_ssize_t start
        if self.skip() == "'":
            return self.quoted()
        start = self.at
        while not (is_space(self.here()) or self.here() in ",;=[" or self.here() == END):
            self.at += 1
        word = self.cut(start, self.at)
        return word if underscores else word.replace("_", " ")

    def skip_command(self):
        """Pass the next ';' that is in no quotes or comment."""
        cdef Py_UCS4 c
        while (c := self.skip()) != ";":
            if c == END:
                return
            if c == "'":
                self.pass_quotes()
                continue
            self.at += 1
            while c not in "=,(" and not ends_word(self.here()):
                c = self.here()
                self.at += 1
        self.at += 1

    def add_tree(self, Builder builder not None, taxa=None):
        """Append the next tree. In NEXUS, ``taxa`` gives the names that tokens stand for."""
        cdef vector[Open] opened
        cdef Py_ssize_t size, closed
        cdef Py_UCS4 c
        if self.skip() == ";":
            raise self.error("this ';' ends no tree")
        while True:
            while self.skip() == "(":
                if <Py_ssize_t>opened.size() >= most_depth:
                    raise self.error(f"this tree is over the limit of {MAX_DEPTH:,} levels")
                opened.push_back(Open(builder.labels.size(), self.at))
                self.at += 1
            closed = self.at
            size = 1
            c = self.add_node(builder, size, taxa)
            while c == ")" and not opened.empty():
                size = builder.labels.size() - opened.back().first_node + 1
                opened.pop_back()
                self.at = closed = self.at + 1
                if opened.empty():
                    return self.add_root(builder, size, taxa)
                c = self.add_node(builder, size, taxa)
            if opened.empty():
                if c != ";":
                    self.at = closed if c == "(" or c == END else self.at
                    raise self.unexpected(c, ";")
                self.at += 1
                builder.end_item()
                return
            if c == ";" or c == END:
                raise self.text.error_at(
                    opened.back().position, "unbalanced brackets: this '(' is never closed"
                )
            if c != ",":
                raise self.unexpected(c, ",")
            self.at += 1

    cdef add_root(self, Builder builder, Py_ssize_t size, taxa):
        """After the last bracket, a tree ends with a ';' or else with its line."""
        cdef Py_ssize_t closed = self.at
        cdef Py_UCS4 c = self.skip()
        cdef bint named_below = not ends_word(c) and "\n" in self.content[closed:self.at]
        if named_below and taxa is not None:  # that is the next NEXUS command
            raise self.text.error_at(closed, "this tree does not end in ';'")
        if self.paml and (named_below or c == "/"):  # that is a remark
            self.add_named(builder, "", size)
            builder.end_item()
            return
        c = self.add_node(builder, size, taxa)
        line_ended = (c == "(" or self.paml) and "\n" in self.content[closed:self.at]
        if c == ";":
            self.at += 1
        elif named_below or not (c == END or line_ended):
            raise self.unexpected(c, ";")
        builder.end_item()

    cdef Py_UCS4 add_node(self, Builder builder, Py_ssize_t size, taxa) except? 1:
        """Read a node's name, lengths and marks, and return the character after them."""
        cdef Py_UCS4 c = self.skip()
        cdef str name = ""
        if size == 1 or not self.pass_mark(c):
            name = self.quoted() if c == "'" else self.unquoted()
            if size > 1 and c in "-+./0123456789" and is_support(name):
                name = ""
        # A number on an inner node is no taxon, even in quotes.
        if taxa and (size == 1 or not name.isdigit()):
            if name not in taxa and name.isdigit():
                raise self.error(f"taxon {name} has no name; give it one in TRANSLATE or TAXA")
            name = taxa.get(name, name)
        self.add_named(builder, name, size)
        while True:
            c = self.skip()
            if c == ":":
                self.at += 1
                self.pass_length()
            elif not self.pass_mark(c):
                return c

    cdef int add_named(self, Builder builder, str name, Py_ssize_t size) except -1:
        try:
            return builder.add_node(builder.intern(name), size)
        except ValueError as error:
            raise self.error(str(error)) from None

    cdef int pass_length(self) except -1:
        cdef Py_UCS4 c = self.skip()
        if c in "+-":
            c = self.letter(self.at + 1)
        if "0" <= c <= "9" or c == ".":
            while "0" <= self.here() <= "9" or self.here() in "+-.eE":
                self.at += 1
        elif found := match_missing_length(self.content, self.at):
            self.at = found.end()
        return 0

    cdef inline bint pass_mark(self, Py_UCS4 c) except -1:
        found = match_mark(self.content, self.at) if c in "#$@<>{'" else None
        if found is not None:
            self.at = found.end()
        return found is not None

    cdef str unquoted(self):
        cdef Py_ssize_t start = self.at
        cdef bint blanks = False
        while not ends_word(self.here()):
            blanks |= self.here() == "_"
            self.at += 1
        name = self.cut(start, self.at)
        if self.paml and (mark := search_paml_mark(name)):
            name = name[:mark.start()]
        return name.replace("_", " ") if blanks else name

    cdef str quoted(self):
        cdef Py_ssize_t start = self.at
        self.pass_quotes()
        return self.cut(start + 1, self.at - 1).replace("''", "'").replace("\\'", "'")

    cdef int pass_quotes(self) except -1:
        """A quote inside is doubled, or has a backslash before it and more of the name after."""
        cdef Py_ssize_t start = self.at
        cdef Py_UCS4 c, following
        self.at += 1
        while (c := self.here()) != END:
            self.at += 1
            if c == "'":
                if self.here() != "'":
                    return 0
                self.at += 1
            elif c == "\\" and self.here() == "'":
                following = self.letter(self.at + 1)
                if following != "'" and not ends_word(following):
                    self.at += 1
        raise self.text.error_at(start, "this quotation mark is never closed")

    cdef inline Py_UCS4 skip(self) except? 1:
        """Pass spaces and comments, which may nest, and return the next character."""
        cdef Py_ssize_t start = 0, depth = 0
        cdef Py_UCS4 c
        while (c := self.here()) != END:
            if c == "[":
                start = start if depth else self.at
                depth += 1
            elif depth:
                depth -= c == "]"
            elif not is_space(c):
                return c
            self.at += 1
        if depth:
            raise self.text.error_at(start, "this comment's '[' is never closed")
        return END

    cdef inline Py_UCS4 letter(self, Py_ssize_t at) noexcept:
        return self.content[at] if 0 <= at < len(self.content) else END

    cdef inline Py_UCS4 here(self) noexcept:
        return self.letter(self.at)

    cdef inline str cut(self, Py_ssize_t start, Py_ssize_t end):
        if end - start > most_letters:
            cause = f"this label is over the limit of {MAX_LABEL:,} characters"
            raise self.text.error_at(start, cause)
        return self.content[start:end]

    cdef error(self, cause):
        return self.text.error_at(self.at, cause)

    cdef unexpected(self, Py_UCS4 c, str wanted):
        found = self.content[self.at:self.at + 30].partition("\n")[0]
        if c in "),":
            return self.error(f"unbalanced brackets: no '(' is open at {found!r}")
        if found.startswith('"'):
            return self.error("this tree is in double quotes, as spreadsheets save it; remove them")
        if wanted == ";":
            return self.error(f"text before or after a tree: {found!r}; is a ';' missing?")
        return self.error(
            f"unexpected {found!r}; is a ',' missing? A name with blanks goes in single quotes"
        )
