"""Columns of a CSV or TSV file, as spreadsheets save them."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Sequence

from .text import FormatError, Text

Row = tuple[int, list[str]]  # (line, cells)

TEXT_HEADERS = ("sentence", "text", "question", "文", "文章", "本文", "テキスト", "質問", "質問文")
SENTENCE_END = re.compile(r"[。｡？?！!]")


def read_columns(text: Text, columns: Sequence[str | int | None], header: bool) -> list[Row]:
    """The given columns of each row. None is the column of text, if the file shows which it is.

    A column is a name, or a number from 1. Rows down to the header are no data. The first column's
    cell may be blank, and then so may the others.
    """
    rows = _rows(text)
    columns = [int(c) if isinstance(c, str) and c.isdecimal() else c for c in columns]
    if None in columns:
        default = _text_column(text, rows, header)
        columns = [default if column is None else column for column in columns]
    names = {_folded(column) for column in columns if isinstance(column, str)}
    heading: list[str] = []
    if names or header:
        found = (k for k, (_, cells) in enumerate(rows) if names <= set(map(_folded, cells)))
        at = next(found, None) if names else _header_row(text, rows, int(columns[0] or 0) - 1)
        if at is None:
            wanted = " and ".join(repr(c) for c in columns if isinstance(c, str))
            raise _about_columns(text, rows, f"no row names the column {wanted}")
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


def _text_column(text: Text, rows: list[Row], header: bool) -> str | int:
    for at, (_, cells) in enumerate(rows[:20]):
        known = [place for place, cell in enumerate(cells) if _folded(cell) in TEXT_HEADERS]
        if len(known) == 1 and _holds_text(rows[at + 1 : at + 200], known[0]):
            return cells[known[0]]
    if max(map(_width, rows)) > 1:
        raise _about_columns(text, rows, "choose the column of text, by name or by number")
    if not header and _stands_out(rows, 0):
        cause = f"is {rows[0][1][0][:15]!r} a header? Then name the column, or else choose 1"
        raise text.error(rows[0][0], cause)
    return 1


def _holds_text(rows: list[Row], place: int) -> bool:
    """A name such as 質問 may also be one value in a column of categories."""
    cells = _filled(rows, place)
    lengths = [sum(map(len, _filled(rows, k))) for k in range(max(map(_width, rows), default=0))]
    length = sum(map(len, cells))
    wordy = length >= 6 * len(cells) or any(map(SENTENCE_END.search, cells))
    return not rows or length == max(lengths) or (bool(cells) and wordy)


def _header_row(text: Text, rows: list[Row], place: int) -> int:
    """The first row with something in the column. Where a title may mislead, this asks."""
    at = next((k for k, row in enumerate(rows) if _filled([row], place)), 0)
    below = rows[at + 1 :]
    narrow = below and _width(rows[at]) == 1 < _width(below[0]) and not _is_data(below[0])
    if narrow or (at and _is_data(rows[at])) or _stands_out(below, place):
        raise text.error(rows[at][0], "this row may or may not be the header; name the column")
    return at


def _stands_out(rows: list[Row], place: int) -> bool:
    """Whether the first cell looks like a header: a usual name, or the only non-sentence."""
    first, *others = _filled(rows[:50], place) or [""]
    odd = len(others) > 2 and all(map(SENTENCE_END.search, others))
    return _folded(first) in TEXT_HEADERS or (odd and not SENTENCE_END.search(first))


def _is_data(row: Row) -> bool:
    return any(SENTENCE_END.search(cell) or cell.strip().isdecimal() for cell in row[1])


def _filled(rows: list[Row], place: int) -> list[str]:
    return [cell for _, cells in rows if 0 <= place < len(cells) and (cell := cells[place].strip())]


def _width(row: Row) -> int:
    return max(k for k, cell in enumerate(row[1], 1) if cell.strip())


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _about_columns(text: Text, rows: list[Row], cause: str) -> FormatError:
    """Shows the fullest of the first rows, as a title may stand above the header."""
    line, cells = max(rows[:5], key=lambda row: sum(bool(cell.strip()) for cell in row[1]))
    return text.error(line, f"{cause}: this one has {', '.join(repr(c[:15]) for c in cells[:8])}")
