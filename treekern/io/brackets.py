"""Files of curly or Penn brackets, with or without ``class<TAB>`` before each tree."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from functools import partial

from ..corpus import Corpus
from ..tree import Forest, Tree, from_brackets
from ..tree.brackets import BracketError, is_plain, scan_curly, scan_penn
from ..tree.builder import Builder
from ..tree.flat import Flat
from ..tree.lookalikes import lookalike
from .blank_lines import find_gaps
from .brackets_scanner import Row, Scanner, find_row
from .fit import Fit
from .table import row_at, unreadable
from .text import FormatError, Text

_CONTENT = re.compile(r"\S")
_MORE_COLUMNS = re.compile(r"[^\t\n]{0,1000}(?:\t[^\t\n]+){2}")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


def recognise(text: Text, bracket: str) -> Fit:
    content = text.content
    row = find_row(content, first_character(text))
    if not row or row.bracket != bracket:
        return Fit.NO
    if _MORE_COLUMNS.match(content, row.opening) or content[-200:].rstrip().endswith(";"):
        return Fit.FAINT  # a bracket as a word in CoNLL, or Newick
    if row.group or row.is_quoted or is_plain(content, row.opening):
        return Fit.STRONG
    other = lookalike(content.strip())
    return Fit.STRONG if other is None else Fit.GOOD if other.tied else Fit.NO


def first_character(text: Text) -> int:
    found = _CONTENT.search(text.content)
    return found.start() if found else 0


def parse(text: Text, bracket: str) -> Tree | Forest:
    """The whole text is one item, whatever lines it has."""
    if not text.content.lstrip().startswith(bracket):
        raise text.error(1, f"a tree in this format starts with {bracket!r}")
    try:
        return from_brackets(text.content, trusted=True)
    except ValueError as error:
        raise text.error(1, str(error)) from None


def read(text: Text, bracket: str) -> Corpus:
    """A curly item is one line. A Penn item ends with the first line that closes its brackets."""
    content, builder = text.content, Builder()
    scanner = Scanner(content, bracket)
    try:
        end = scanner.scan(builder, partial(_scan_quoted, builder, text))
    except BracketError as error:
        raise text.error_at(error.args[1], error.args[0]) from None
    if end < len(content):
        raise no_tree(text, end)
    unquoted = {group: _unquoted(group) for group in set(scanner.classes)}
    classes, names = [unquoted[group] for group in scanner.classes], scanner.names
    flat = Flat(*builder.finish())
    corpus = Corpus._from_flat(flat, classes or None, names if any(names) else None)
    corpus._gaps = find_gaps(text, len(corpus), _lines_of(content, scanner.starts))
    return corpus


def _lines_of(content: str, positions: list[int]) -> Iterator[int]:
    line, previous = 1, 0
    for position in positions:
        line, previous = line + content.count("\n", previous, position), position
        yield line


def _scan_quoted(builder: Builder, text: Text, row: Row) -> tuple[int, str | None]:
    try:
        (cell, *others), end = row_at(text, row.opening - 1, "\t")
        if extra := "".join(others).strip():
            raise BracketError(f"text after a tree: {extra[:20]!r}")
        if row.bracket == "(":
            return end, scan_penn(builder, cell, 0, False)[1]
        scan_curly(builder, cell, 0, len(cell))
        return end, None
    except csv.Error as error:
        raise BracketError(unreadable(error), row.start) from None
    except BracketError as error:  # its position is in the cell
        raise BracketError(error.args[0], row.start) from None


def _unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and _QUOTED_CELL.fullmatch(cell)
    return row_at(Text("", cell), 0, "\t")[0][0].strip() if quoted else cell


def no_tree(text: Text, at: int, advice: str = "") -> FormatError:
    found = text.content[at : at + 40].partition("\n")[0]
    if found.startswith((")", "}")):
        return text.error_at(at, f"unbalanced brackets: this {found[0]!r} closes nothing")
    expected = "expected a tree such as {a{b}} or (a b), alone or after a tab"
    return text.error_at(at, f"{expected}, not {found!r}{advice}")
