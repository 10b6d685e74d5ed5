"""The scanner of CoNLL files, whatever their columns.

The ``conllu`` library, and even ``str.split``, make a string of every cell, which takes longer
than comparing the sentences. Here a cell is a span of the text, and only a new label is copied.
"""

cimport cython
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_FindChar, PyUnicode_KIND, PyUnicode_READ
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint32_t, uint64_t
from libcpp.unordered_map cimport unordered_map
from libcpp.vector cimport vector

from ..tree.builder cimport MOST_NODES, Builder
from ..tree.spans cimport SpanTable
from .heads cimport Arrangement

import re
from operator import itemgetter

from ..tree.brackets import MAX_LABEL
from .heads import HeadError

cdef enum:
    NO_NUMBER = -2_000_000_000

cdef enum Found:
    WORD, SENTENCE_END, TEXT_END

cdef struct Span:
    Py_ssize_t start, end

ctypedef fused Letter:
    uint8_t
    uint16_t
    uint32_t

cdef Py_ssize_t most_letters = MAX_LABEL
cdef object match_skipped_id = re.compile(r"[0-9]+[-.][0-9]+").fullmatch


cdef inline Py_ssize_t find_tabs(
    const Letter* letters, Span line, Py_ssize_t usual, Py_ssize_t* tabs
) noexcept:
    """Write where the tabs are, and count them. Cells are too short for a branch to pay."""
    cdef Py_ssize_t k, at = line.start, count = 0
    cdef Letter more = 0
    while at + 8 <= line.end and count != usual:
        for k in range(8):
            tabs[count] = at + k
            count += letters[at + k] == 9
        at += 8
    if count == usual:
        for k in range(at, line.end):  # the last cell is often long, and this loop is vectorised
            more |= letters[k] == 9
        if not more:
            return count
    for k in range(at, line.end):
        tabs[count] = k
        count += letters[k] == 9
    return count


@cython.final
cdef class Cells:
    """A text, and the cells of one line of it."""

    cdef str content
    cdef void* data                 # the content's own letters
    cdef int width                  # bytes in a letter
    cdef Py_ssize_t usual_tabs      # in a line; only a hint
    cdef vector[Span] spans         # per cell
    cdef vector[Py_ssize_t] tabs    # scratch

    def __cinit__(self, str content not None):
        self.content = content
        self.data, self.width = PyUnicode_DATA(content), PyUnicode_KIND(content)

    cdef inline Py_UCS4 letter(self, Py_ssize_t at) noexcept:
        return PyUnicode_READ(self.width, self.data, at)

    cdef inline str cut(self, Span span):
        return self.content[span.start:span.end]

    cdef list strings(self):
        return [self.cut(span) for span in self.spans]

    cdef inline Span stripped(self, Span span) noexcept:
        while span.start < span.end and self.letter(span.start) in " \t":
            span.start += 1
        while span.start < span.end and self.letter(span.end - 1) in " \t":
            span.end -= 1
        return span

    cdef inline bint take(self, Span* span, str word) noexcept:
        """If the span starts with this word, move its start past that and any spaces."""
        cdef Py_ssize_t k
        if span.end - span.start < len(word):
            return False
        for k in range(len(word)):
            if self.letter(span.start + k) != word[k]:
                return False
        span[0] = self.stripped(Span(span.start + len(word), span.end))
        return True

    cdef int split(self, Span line, Py_ssize_t spaces) except -1:
        """Split at tabs or, in a line that has none, at runs of at least so many spaces."""
        cdef Py_ssize_t count, k, at, start = line.start
        if <Py_ssize_t>self.tabs.size() <= line.end - line.start:
            self.tabs.resize(line.end - line.start + 1)
        if self.width == 1:
            count = find_tabs(<const uint8_t*>self.data, line, self.usual_tabs, self.tabs.data())
        elif self.width == 2:
            count = find_tabs(<const uint16_t*>self.data, line, self.usual_tabs, self.tabs.data())
        else:
            count = find_tabs(<const uint32_t*>self.data, line, self.usual_tabs, self.tabs.data())
        self.spans.resize(count)
        for k in range(count):
            self.spans[k] = Span(start, self.tabs[k])
            start = self.tabs[k] + 1
        at = line.end if count else line.start
        while at < line.end:
            k = at
            while at < line.end and self.letter(at) == " ":
                at += 1
            if at - k >= spaces:
                self.spans.push_back(Span(start, k))
                start = at
            at += 1
        self.spans.push_back(Span(start, line.end))
        return 0

    cdef inline Span cell(self, Py_ssize_t column) noexcept:
        """Without any spaces that pad it, unless they are all that it has."""
        cdef Span span = self.stripped(self.spans[column])
        return span if span.start < span.end else self.spans[column]

    cdef inline bint is_blank(self, Py_ssize_t column) noexcept:
        cdef Span span = self.cell(column)
        return span.end - span.start == 1 and self.letter(span.start) == "_"

    cdef inline int32_t number(self, Py_ssize_t column) noexcept:
        cdef Span span = self.cell(column)
        cdef bint negative = span.start < span.end and self.letter(span.start) == "-"
        cdef Py_ssize_t at
        cdef int32_t digit, value = 0
        if not 0 < span.end - span.start - negative < 10:
            return NO_NUMBER
        for at in range(span.start + negative, span.end):
            digit = <int32_t>self.letter(at) - 48
            if not 0 <= digit <= 9:
                return NO_NUMBER
            value = 10 * value + digit
        return -value if negative else value


def cells_of(str line not None, Py_ssize_t spaces):
    """The cells of a line. Without a tab in it, so many spaces or more part them."""
    cdef Cells cells = Cells(line)
    cells.split(cells.stripped(Span(0, len(line))), spaces)
    return [cell.strip(" ") for cell in cells.strings()]


@cython.final
cdef class Labels:
    """The builder's id for the label that some cells of a word make, found with no string."""

    cdef Builder builder
    cdef Cells cells
    cdef vector[Py_ssize_t] columns
    cdef object make         # the label, from a list of the cells' strings
    cdef SpanTable strings   # numbers the cells
    cdef unordered_map[uint64_t, size_t] pairs  # numbers (the cells so far, the next cell)
    cdef vector[int32_t] ids  # by the number of all a word's cells: the builder's id, or -1
    cdef set filled           # the columns that have held something other than "_"

    def __cinit__(self, Builder builder, Cells cells, columns, make):
        self.builder, self.cells, self.columns, self.make = builder, cells, columns, make
        self.strings, self.filled = SpanTable(), set()

    cdef int32_t of_word(self) except -1:
        cdef size_t k, key = 0, number
        cdef uint64_t both
        cdef Span span
        for k in range(self.columns.size()):
            span = self.cells.cell(self.columns[k])
            number = self.strings.number(self.cells.content, span.start, span.end)
            if k > 0:
                both = <uint64_t>key << 32 | number
                if not self.pairs.count(both):
                    number = self.pairs.size()
                    self.pairs[both] = 2 * number + 1
                key = self.pairs[both]
            else:
                key = 2 * number  # even, and so unlike the number of any pair
        if key >= self.ids.size():
            self.ids.resize(2 * key + 1, -1)
        if self.ids[key] < 0:
            self.ids[key] = self.add_label()
        return self.ids[key]

    cdef int32_t add_label(self) except -1:
        strings = []
        for column in self.columns:
            strings.append(self.cells.cut(self.cells.cell(column)))
            if not self.cells.is_blank(column):
                self.filled.add(column)
        return self.builder.intern(self.make(strings))


@cython.final
cdef class Scanner:
    """Reads a text once, given its columns' names. ``more_columns`` allows unnamed ones after."""

    cdef object text
    cdef Cells cells
    cdef list columns
    cdef bint more_columns
    cdef Py_ssize_t id_column, head_column  # the first is -1 if words are not numbered
    cdef Py_ssize_t at, line                # where the next line starts, and the last one's number
    # The sentence so far:
    cdef vector[int32_t] heads              # per word, counted from 0
    cdef vector[Py_ssize_t] lines           # per word
    cdef object name
    cdef Py_ssize_t announced               # the line of its sent_id or text, or 0

    def __cinit__(self, text, columns, bint more_columns):
        self.text, self.cells = text, Cells(text.content)
        self.columns, self.more_columns = list(columns), more_columns
        self.cells.usual_tabs = len(columns) - 1
        self.id_column = columns.index("id") if "id" in columns else -1
        self.head_column = columns.index("head")

    def sentences(self):
        """Each sentence, as its words' cells and their lines."""
        words = []
        while (found := self.advance()) != TEXT_END:
            if found == WORD:
                words.append([self.cells.cut(self.cells.cell(k)) for k in range(len(self.columns))])
            else:
                yield words, self.lines
                words = []
                self.start_sentence()

    def add_trees(self, Builder builder not None, label, str scheme):
        """Append each sentence. Return their names, and the label columns that were not all "_"."""
        cdef Labels words = self.labels(builder, label, self.label_maker(label))
        cdef Labels tags = None, relations = None
        cdef bint plain = scheme == "plain", relation_centred = scheme == "grct"
        if not plain:
            # The prefixes keep the word "case" apart from the relation.
            tag_columns = [name for name in ("upos", "xpos") if name in self.columns]
            tags = self.labels(builder, tag_columns, tag_label)
            relations = self.labels(builder, ["deprel"], lambda cells: "rel:" + cells[0])

        cdef Arrangement arrangement = Arrangement()
        cdef vector[int32_t] labels, parents
        cdef Found found
        names = []
        while (found := self.advance()) != TEXT_END:
            if found == WORD:
                labels.push_back(words.of_word())
                if not plain:
                    labels.push_back(tags.of_word())
                    labels.push_back(relations.of_word())
                if labels.size() > MOST_NODES:
                    raise self.error(f"this sentence is over the limit of {MOST_NODES:,} nodes")
                continue
            try:
                arrangement.arrange(self.heads)
            except HeadError as error:
                cause, word = error.args
                cause = f"the head of word {word + 1}, {self.heads[word] + 1}, {cause}"
                raise self.text.error(self.lines[word], cause) from None
            if not plain:
                if relation_centred:
                    centre_on_relations(self.heads, parents)
                else:
                    centre_on_words(self.heads, parents, labels)
                arrangement.arrange(parents)
            arrangement.add_to(builder, labels)
            names.append(self.name)
            labels.clear()
            self.start_sentence()
        return names, {self.columns[column] for column in words.filled}

    cdef Labels labels(self, Builder builder, names, make):
        return Labels(builder, self.cells, [self.columns.index(name) for name in names], make)

    def label_maker(self, names):
        kinds = [int if name in ("id", "head") else str for name in names]
        if kinds == [str]:
            return itemgetter(0)
        if len(kinds) == 1:
            return lambda cells: int(cells[0])
        return lambda cells: tuple([kind(cell) for kind, cell in zip(kinds, cells)])

    cdef void start_sentence(self) noexcept:
        self.heads.clear()
        self.lines.clear()
        self.name, self.announced = None, 0

    cdef error(self, cause):
        return self.text.error(self.line, cause)

    cdef Found advance(self) except *:
        """Go to the next syntactic word or blank line. The text's end counts as a blank line."""
        cdef str content = self.cells.content
        cdef Py_ssize_t end, length = len(content)
        cdef Span line
        while self.at < length:
            end = PyUnicode_FindChar(content, "\n", self.at, length, 1)
            end = length if end < 0 else end
            line = self.cells.stripped(Span(self.at, end))
            self.at, self.line = end + 1, self.line + 1
            if line.start == line.end or (
                self.cells.letter(line.start).isspace() and self.cells.cut(line).isspace()
            ):
                if self.ends_sentence():
                    return SENTENCE_END
            elif self.cells.letter(line.start) == "#" and not self.is_hash_word(line):
                self.comment(line)
            elif self.word(line):
                return WORD
        return SENTENCE_END if self.ends_sentence() else TEXT_END

    cdef bint ends_sentence(self) except -1:
        if self.heads.empty() and self.announced:
            raise self.text.error(self.announced, "this sentence has no words")
        return not self.heads.empty()

    cdef bint is_hash_word(self, Span line) except -1:
        """Where the word itself comes first, it may be "#" or a hashtag."""
        if self.id_column == 0 or line.end - line.start > most_letters or not self.split(line):
            return False
        return self.cells.number(self.head_column) != NO_NUMBER

    cdef int comment(self, Span line) except -1:
        cdef Cells cells = self.cells
        cells.take(&line, "#")
        if cells.take(&line, "sent_id"):
            # The first version of CoNLL-U had no "=".
            if cells.take(&line, "=") or cells.letter(line.start - 1) in " \t":
                self.name, self.announced = cells.cut(line) or None, self.line
        elif cells.take(&line, "text"):
            if cells.take(&line, "="):
                self.announced = self.line
        elif cells.take(&line, "global.columns") and cells.take(&line, "="):
            if cells.cut(line).lower().split() != self.columns:
                raise self.error("these columns differ from those above; read the two parts apart")
        return 0

    cdef bint split(self, Span line) except -1:
        """Whether the line has the right columns. Lined up with spaces, a cell may hold one."""
        cdef Py_ssize_t spaces, surplus
        for spaces in range(2, 0, -1):
            self.cells.split(line, spaces)
            surplus = self.cells.spans.size() - len(self.columns)
            if surplus == 0 or (surplus > 0 and self.more_columns):
                return True
        return False

    cdef bint word(self, Span line) except -1:
        """Take in a line. It is no word if it is a multiword range or an empty node."""
        cdef int32_t head, given, expected = <int32_t>self.heads.size() + 1
        if line.end - line.start > most_letters:
            raise self.error(f"this line is over the limit of {MAX_LABEL:,} characters")
        if not self.split(line):
            raise self.error(
                f"not a CoNLL-U word: this file has {len(self.columns)} columns between tabs, "
                f"but this line has {self.cells.spans.size()}"
            )
        given = expected if self.id_column < 0 else self.cells.number(self.id_column)
        if given == NO_NUMBER:
            cell = self.cells.cut(self.cells.cell(self.id_column))
            if match_skipped_id(cell):
                return False
            raise self.error(f"not a CoNLL-U word: its id is {cell[:40]!r}, not a number")
        if given != expected:
            raise self.error(
                f"expected word {expected}, not {given}; a blank line goes between sentences only"
            )
        head = self.cells.number(self.head_column)
        if head == NO_NUMBER:
            if self.cells.is_blank(self.head_column):
                raise self.error(f"word {expected} has no head; is the file parsed?")
            cell = self.cells.cut(self.cells.cell(self.head_column))
            raise self.error(f"not a CoNLL-U word: its head is {cell[:40]!r}, not a word's number")
        self.heads.push_back(head - 1)
        self.lines.push_back(self.line)
        return True


def tag_label(cells):
    return "pos:" + next((cell for cell in cells if cell != "_"), "_")


# Each word comes as three nodes in a row: itself, its tag and its relation.

cdef int centre_on_relations(const vector[int32_t]& heads, vector[int32_t]& parents) except -1:
    """A word hangs from its tag, and that from its relation, in its place among the dependents."""
    cdef int32_t word
    parents.clear()
    for word in range(<int32_t>heads.size()):
        parents.push_back(3 * word + 1)
        parents.push_back(3 * word + 2)
        parents.push_back(3 * heads[word] + 2)  # -1 stays -1
    return 0


cdef int centre_on_words(
    const vector[int32_t]& heads, vector[int32_t]& parents, vector[int32_t]& labels
) except -1:
    """Tags and relations hang from their words. They are renumbered, to follow the dependents."""
    cdef vector[int32_t] in_threes = labels
    cdef int32_t word, n = <int32_t>heads.size()
    parents.resize(3 * n)
    for word in range(n):
        parents[word], parents[n + word], parents[2 * n + word] = heads[word], word, word
        labels[word] = in_threes[3 * word]
        labels[n + word] = in_threes[3 * word + 1]
        labels[2 * n + word] = in_threes[3 * word + 2]
    return 0
