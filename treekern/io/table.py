"""Columns of a CSV or TSV file, as spreadsheets save them."""

from __future__ import annotations

import csv
import io
from collections.abc import Sequence

from .headers import Row, about_columns, folded, header_row, text_column
from .text import Text


def read_columns(text: Text, columns: Sequence[str | int | None], header: bool) -> list[Row]:
    """The given columns of each row. None is the column of text, if the file shows which it is.

    A column is a name, or a number from 1. Rows down to the header are no data. The first column's
    cell may be blank, and then so may the others.
    """
    rows = _rows(text)
    columns = [int(c) if isinstance(c, str) and c.isdecimal() else c for c in columns]
    if None in columns:
        default = text_column(text, rows, header)
        columns = [default if column is None else column for column in columns]
    names = {folded(column) for column in columns if isinstance(column, str)}
    heading: list[str] = []
    if names or header:
        found = (k for k, (_, cells) in enumerate(rows) if names <= set(map(folded, cells)))
        at = next(found, None) if names else header_row(text, rows, int(columns[0] or 0) - 1)
        if at is None:
            wanted = " and ".join(repr(c) for c in columns if isinstance(c, str))
            raise about_columns(text, rows, f"no row names the column {wanted}")
        heading, rows = [folded(cell) for cell in rows[at][1]], rows[at + 1 :]
    for name in names:
        if heading.count(name) > 1:
            raise text.error(1, f"two columns are named {name!r}; give its number")
    places = [heading.index(folded(c)) if isinstance(c, str) else (c or 0) - 1 for c in columns]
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
