"""Columns of a CSV or TSV file, as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Sequence
from itertools import takewhile

from .text import Text

Row = tuple[int, list[str]]  # (line, cells)

TEXT_HEADERS = ("sentence", "text", "question", "文", "文章", "本文", "テキスト", "質問", "質問文")
_SENTENCE_END = re.compile(r"[。｡？?！!]")


def read_columns(text: Text, columns: Sequence[str | int | None], header: bool) -> list[Row]:
    """The given columns of each row. None is the column of text, if the file shows which it is.

    A column is a name, or a number from 1. Rows down to the header are no data. The first column's
    cell may be blank, and then so may the others.
    """
    rows = _rows(text)
    top = _first_full_row(rows)
    columns = [int(c) if isinstance(c, str) and c.isdecimal() else c for c in columns]
    if None in columns:
        default = _text_column(text, rows, top, header)
        columns = [default if column is None else column for column in columns]
    names = {_folded(column) for column in columns if isinstance(column, str)}
    heading: list[str] = []
    if names or header:
        at = top - 1 if top and _has_sentence(rows[top]) else top
        found = (k for k, (_, cells) in enumerate(rows) if names <= set(map(_folded, cells)))
        if names and (at := next(found, -1)) < 0:
            wanted = " and ".join(repr(c) for c in columns if isinstance(c, str))
            raise text.error(rows[top][0], f"no row names the column {wanted}: {_shown(rows[top])}")
        heading, rows = [_folded(cell) for cell in rows[at][1]], rows[at + 1 :]
    for name in names:
        if heading.count(name) > 1:
            raise text.error(1, f"two columns are named {name!r}; give its number")
    places = [heading.index(_folded(c)) if isinstance(c, str) else (c or 0) - 1 for c in columns]
    for line, cells in rows:
        if heading and any(cell.strip() for cell in cells[len(heading) :]):
            raise text.error(line, "this row has more cells than the header; is a quote missing?")
        for column, place in zip(columns, places, strict=True):
            if not 0 <= place < len(cells) or (
                cells[places[0]].strip() and not cells[place].strip()
            ):
                raise text.error(line, f"this row has nothing in the column {column!r}")
    if not rows:
        raise text.error(1, "the table has a header but no rows")
    if not any(cells[places[0]].strip() for _, cells in rows):
        raise text.error(rows[0][0], f"every row has nothing in the column {columns[0]!r}")
    return [(line, [cells[place].strip() for place in places]) for line, cells in rows]


def _rows(text: Text) -> list[Row]:
    """The rows that hold something, by the separator that most lines have."""
    lines = text.content.split("\n")
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines[:1000]))
    if text.suffix == ".tsv" and "\t" in text.content:
        separator = "\t"
    elif sum(separator in line for line in lines) * 2 < sum(bool(line.strip()) for line in lines):
        separator = "\t" if text.suffix == ".tsv" else ","  # one column
    reader = csv.reader(io.StringIO(text.content), delimiter=separator, strict=True)
    rows, line = [], 1
    try:
        for cells in reader:
            if any(cell.strip() for cell in cells):
                rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise text.error(line, f"this row cannot be read ({error}); check its quotes") from None
    if not rows:
        raise text.error(1, "every cell is empty")
    return rows


def _first_full_row(rows: list[Row]) -> int:
    """The header's place, if there is one: a title above it is narrower than the table."""
    widths = [max(k for k, c in enumerate(cells) if c.strip()) for _, cells in rows[:1000]]
    usual = sorted(widths)[len(widths) // 2]
    return next(k for k, width in enumerate(widths) if width >= usual)


def _has_sentence(row: Row) -> bool:
    return any(map(_SENTENCE_END.search, row[1]))


def _text_column(text: Text, rows: list[Row], top: int, header: bool) -> str | int:
    """A header such as 質問 is also a likely category, so it counts only above all the data."""
    lone = not any(cell.strip() for _, cells in rows for cell in cells[1:])
    for row in takewhile(lambda row: not _has_sentence(row), rows[:5] if lone else [rows[top]]):
        if len(known := [cell for cell in row[1] if _folded(cell) in TEXT_HEADERS]) == 1:
            return known[0]
    if not lone:
        cause = f"choose the column of text, by name or by number: {_shown(rows[top])}"
        raise text.error(rows[top][0], cause)
    if (
        not header
        and not _has_sentence(rows[0])
        and len(rows) > 3
        and all(map(_has_sentence, rows[1:50]))
    ):
        cause = f"is {rows[0][1][0][:15]!r} a header? Then name the column, or else choose 1"
        raise text.error(rows[0][0], cause)
    return 1


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _shown(row: Row) -> str:
    return "this one has " + ", ".join(repr(cell[:15]) for cell in row[1][:8])
