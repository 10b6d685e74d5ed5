"""Files of curly or Penn brackets, with or without ``class<TAB>`` before each tree."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator

from ..corpus import Corpus
from ..tree import Forest, Tree, from_brackets
from ..tree.brackets import BracketError, is_plain, scan_curly, scan_penn
from ..tree.builder import Builder
from ..tree.flat import Flat
from ..tree.lookalikes import lookalike
from .blank_lines import find_gaps
from .fit import Fit
from .table import row_at, unreadable
from .text import FormatError, Text

_CONTENT = re.compile(r"\S")
# (class, a spreadsheet's quote, opening bracket)
_START = re.compile(r'(?:((?!"?[({])[^\t\n]+)\t[ \t]*)?("?)([({])')
_CLASSED_LINE = re.compile(r"\n[^\s()][^\t\n()]*\t *\(")
_MORE_COLUMNS = re.compile(r"[^\t\n]*(?:\t[^\t\n]+){2}")
_QUOTED_CELL = re.compile(r'"(?:[^"]|"")*"')


def recognise(text: Text, bracket: str) -> Fit:
    content = text.content
    start = _START.match(content, first_character(text))
    if not start or start[3] != bracket:
        return Fit.NO
    if _MORE_COLUMNS.match(content, start.end()) or content[-200:].rstrip().endswith(";"):
        return Fit.FAINT  # a bracket as a word in CoNLL, or Newick
    if start[1] or start[2] or is_plain(content, start.start(3)):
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
    classes: list[str] = []
    names: list[str | None] = []
    starts: list[int] = []
    at = 0
    while following := _CONTENT.search(content, at):
        start = _START.match(content, following.start())
        if not start:
            raise no_tree(text, following.start())
        group, quote, opening = start.groups()
        if opening != bracket:
            raise text.error_at(start.start(), f"expected a tree in {bracket!r}, not {opening!r}")
        if starts and (group is not None) != bool(classes):
            has = (
                "has no class, but those above do" if classes else "has a class, unlike those above"
            )
            raise text.error_at(start.start(), f"this tree {has}")
        try:
            at, name = (_scan_quoted if quote else _scan)(builder, text, start)
        except BracketError as error:
            raise text.error_at(error.args[1], error.args[0]) from None
        names.append(name)
        starts.append(start.start())
        if group is not None:
            classes.append(_unquoted(group.strip()))
    flat = Flat(*builder.finish())
    corpus = Corpus._from_flat(flat, classes or None, names if any(names) else None)
    corpus._gaps = find_gaps(text, len(corpus), _lines_of(content, starts))
    return corpus


def _lines_of(content: str, positions: list[int]) -> Iterator[int]:
    line, previous = 1, 0
    for position in positions:
        line, previous = line + content.count("\n", previous, position), position
        yield line


def _scan(builder: Builder, text: Text, start: re.Match[str]) -> tuple[int, str | None]:
    """Append one item. Returns its end and its name."""
    content = text.content
    if start[3] == "{":
        end = content.find("\n", start.end()) % (len(content) + 1)
        scan_curly(builder, content, start.start(3), end)
        return end, None
    end, name = scan_penn(builder, content, start.start(3), True)
    # A bracket missing here and one too many further down must not merge two rows.
    if start[1] is not None and _CLASSED_LINE.search(content, start.end(), end):
        raise BracketError("unbalanced brackets: this '(' is never closed", start.end())
    return end, name


def _scan_quoted(builder: Builder, text: Text, start: re.Match[str]) -> tuple[int, str | None]:
    try:
        (cell, *others), end = row_at(text, start.start(2), "\t")
        if extra := "".join(others).strip():
            raise BracketError(f"text after a tree: {extra[:20]!r}")
        if start[3] == "(":
            return end, scan_penn(builder, cell, 0, False)[1]
        scan_curly(builder, cell, 0, len(cell))
        return end, None
    except csv.Error as error:
        raise BracketError(unreadable(error), start.start()) from None
    except BracketError as error:  # its position is in the cell
        raise BracketError(error.args[0], start.start()) from None


def _unquoted(cell: str) -> str:
    quoted = cell.startswith('"') and _QUOTED_CELL.fullmatch(cell)
    return row_at(Text("", cell), 0, "\t")[0][0].strip() if quoted else cell


def no_tree(text: Text, at: int, advice: str = "") -> FormatError:
    found = text.content[at : at + 40].partition("\n")[0]
    if found.startswith((")", "}")):
        return text.error_at(at, f"unbalanced brackets: this {found[0]!r} closes nothing")
    expected = "expected a tree such as {a{b}} or (a b), alone or after a tab"
    return text.error_at(at, f"{expected}, not {found!r}{advice}")
