"""Two texts, trees or tables side by side, as plain data with their differences marked."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import Any, NamedTuple

from .fold import fold_unchanged
from .marks import Marked, preorder, rows

MOST_ROWS, MOST_CELLS, _MOST_LINES = 300, 3000, 3000
_LONGEST_LINE = 1000  # characters
_WIDEST_SPAN, _DEEPEST_INDENT = 100, 20
_CONTEXT = 3  # unchanged lines that are shown around a change
_TAG = re.compile(r"(</?[a-z]+>)")
_WORD = re.compile(r"</?[a-z]+>|[A-Za-z_]+|.", re.DOTALL)
_FIRST_WORD = re.compile(r"\w+")


class Piece(NamedTuple):
    text: str
    differs: bool = False
    is_tag: bool = False  # inside a cell, where it is shown faintly


class Line(NamedTuple):
    number: int | None
    pieces: list[Piece]


class LinePair(NamedTuple):
    kind: str | None  # "delete", "insert", "rename" or None
    a: Line | None = None
    b: Line | None = None
    note: str = ""  # in place of lines that are left out


class Cell(NamedTuple):
    kind: str | None
    pieces: list[Piece]
    heading: bool
    colspan: int
    rowspan: int
    note: str  # a difference that the text does not show


class TableRow(NamedTuple):
    kind: str | None
    cells: list[Cell]


class Table(NamedTuple):
    sections: list[list[TableRow]]  # such as the head and the body, which no cell spans across
    notes: list[str]


def shortened(text: str, length: int = _LONGEST_LINE) -> str:
    return text if len(text) <= length else f"{text[:length]}… ({len(text) - length:,} more)"


def compare_words(a: str, b: str) -> tuple[list[Piece], list[Piece]]:
    first, second = _WORD.findall(shortened(a)), _WORD.findall(shortened(b))
    left, right = [], []
    for kind, i, i_end, j, j_end in SequenceMatcher(None, first, second).get_opcodes():
        left.append(Piece("".join(first[i:i_end]), kind != "equal"))
        right.append(Piece("".join(second[j:j_end]), kind != "equal"))
    return [piece for piece in left if piece.text], [piece for piece in right if piece.text]


def compare_lines(a: str, b: str) -> list[LinePair]:
    """The lines of two texts, with long unchanged stretches folded."""
    first, second = (re.split(r"\r?\n", text.rstrip()) for text in (a, b))
    pairs = _limited(_line_pairs(first[:_MOST_LINES], second[:_MOST_LINES]))
    if max(len(first), len(second)) > _MOST_LINES:
        pairs.append(LinePair(None, note=f"only the first {_MOST_LINES:,} lines are compared"))
    return pairs


def _line_pairs(first: list[str], second: list[str]) -> Iterator[LinePair]:
    for kind, i, i_end, j, j_end in SequenceMatcher(None, first, second).get_opcodes():
        places = list(_partners(first, second, range(i, i_end), range(j, j_end)))
        folded = range(0)
        if kind == "equal" and len(places) > 3 * _CONTEXT:
            folded = range(_CONTEXT, len(places) - _CONTEXT)
        for k, (x, y) in enumerate(places):
            if k not in folded:
                left = None if x is None else (x + 1, first[x])
                yield _line_pair(left, None if y is None else (y + 1, second[y]), kind != "equal")
            elif k == folded.start:
                yield LinePair(None, note=f"{len(folded):,} equal lines")


def _partners(
    first: list[str], second: list[str], xs: range, ys: range
) -> Iterator[tuple[int | None, int | None]]:
    """Lines that start with the same key or keyword go side by side."""
    a, b = (
        [tuple(_FIRST_WORD.findall(lines[k][:_LONGEST_LINE])[:1]) for k in places]
        for lines, places in ((first, xs), (second, ys))
    )
    for _, i, i_end, j, j_end in SequenceMatcher(None, a, b).get_opcodes():
        yield from zip_longest(xs[i:i_end], ys[j:j_end])


def _line_pair(
    a: tuple[int | None, str] | None, b: tuple[int | None, str] | None, changed: bool
) -> LinePair:
    if a and b and changed:
        left, right = compare_words(a[1], b[1])
        return LinePair("rename", Line(a[0], left), Line(b[0], right))
    x, y = (Line(side[0], [Piece(shortened(side[1]))]) if side else None for side in (a, b))
    return LinePair(None if a and b else "delete" if a else "insert", x, y)


def _limited(pairs: Iterator[LinePair]) -> list[LinePair]:
    shown = [pair for _, pair in zip(range(MOST_ROWS), pairs, strict=False)]
    return shown + [LinePair(None, note="the rest is left out")] * (next(pairs, None) is not None)


def compare_trees(a: Marked, b: Marked) -> list[LinePair]:
    """An indented line for each node, with what is unchanged folded."""
    a, b, _ = fold_unchanged(a, b, ((), ()))
    left, right = _outline(a), _outline(b)
    return _limited(
        _line_pair(
            None if row.a is None else (None, left[row.a]),
            None if row.b is None else (None, right[row.b]),
            row.kind is not None,
        )
        for row in rows(a, b)
    )


def _outline(side: Marked) -> list[str]:
    nodes, parents = preorder(side.roots)
    depths: list[int] = []
    for parent in parents:
        depths.append(0 if parent < 0 else min(depths[parent] + 1, _DEEPEST_INDENT))
    return ["  " * depth + str(node.label) for node, depth in zip(nodes, depths, strict=True)]


def compare_tables(a: Marked, b: Marked) -> tuple[Table, Table]:
    """From trees whose labels have a ``tag``, a ``colspan``, a ``rowspan`` and a ``text``."""
    first, second = ([node.label for node in preorder(side.roots)[0]] for side in (a, b))
    left: dict[int, tuple[list[Piece], str]] = {}
    right: dict[int, tuple[list[Piece], str]] = {}
    for kind, i, j in rows(a, b):
        if kind == "rename" and i is not None and j is not None and min(i, j) < 2 * MOST_CELLS:
            old, new = first[i], second[j]
            pieces = compare_words(old.text, new.text)
            left[i], right[j] = (pieces[0], _note(old, new)), (pieces[1], _note(new, old))
    return _table(a, left), _table(b, right)


def _note(label: Any, other: Any) -> str:
    if (label.rowspan, label.colspan) != (other.rowspan, other.colspan):
        return f"spans {label.rowspan}×{label.colspan}"
    if label.tag != other.tag:
        return f"<{label.tag}>"
    return "other markup" if label.text == other.text else ""


def _table(side: Marked, renamed: dict[int, tuple[list[Piece], str]]) -> Table:
    nodes, parents = preorder(side.roots)
    sections: list[list[TableRow]] = []
    edited: list[str] = []  # the tags that are drawn as neither a row nor a cell
    row_node = section_node = -2
    n_cells = 0
    for k, (node, kind) in enumerate(zip(nodes, side.kinds, strict=True)):
        label, is_cell = node.label, node.label.tag in ("td", "th")
        if label.tag == "tr" or (is_cell and parents[k] != row_node):  # a cell may lack its row
            row_node = parents[k] if is_cell else k
            if parents[row_node] != section_node:
                section_node = parents[row_node]
                sections.append([])
            sections[-1].append(TableRow(None if is_cell else kind, []))
        if is_cell:
            pieces, note = renamed.get(k, ([Piece(shortened(label.text))], ""))
            in_head = section_node >= 0 and nodes[section_node].label.tag == "thead"
            spans = (min(max(span, 1), _WIDEST_SPAN) for span in (label.colspan, label.rowspan))
            heading = in_head or label.tag == "th"
            cell = Cell(kind, _with_tags_apart(pieces), heading, next(spans), next(spans), note)
            sections[-1][-1].cells.append(cell)
        elif kind and label.tag != "tr":
            edited.append(f"<{shortened(str(label.tag), 30)}>")
        n_cells += is_cell or label.tag == "tr"
        if n_cells >= MOST_CELLS:
            return Table(sections, [*_tag_notes(edited), "The rest is left out."])
    return Table(sections, _tag_notes(edited))


def _with_tags_apart(pieces: list[Piece]) -> list[Piece]:
    return [
        Piece(text, piece.differs, is_tag=k % 2 == 1)
        for piece in pieces
        for k, text in enumerate(_TAG.split(piece.text))
        if text
    ]


def _tag_notes(tags: Sequence[str]) -> list[str]:
    return [f"Tags that differ: {shortened(', '.join(dict.fromkeys(tags)), 200)}"] if tags else []
