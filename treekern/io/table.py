"""Columns of a CSV or TSV file, as spreadsheets save them, or of a workbook's sheet."""

from __future__ import annotations

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass

from .headers import Row, about_columns, folded, header_row, stands_out, text_column
from .text import Text
from .xlsx import Sheet

_LINE = re.compile(r".*\n|.+")
_SPACES_AFTER_QUOTE = re.compile(r'" +$')
_QUOTATION = re.compile(r'"[^"]*"[^"]')
_QUOTED_CELL = re.compile(r'(?<![^\t;,\n])"[^"]*(?:""[^"]*)*"(?![^\t;,\n])')
_LONGEST_CELL = 2**31 - 1


@dataclass(frozen=True)
class Table:
    """A whole table. Rows are numbered from 1 as a spreadsheet shows them, blank ones included."""

    rows: list[list[str]]  # with their cells as they are
    header: int  # its number, or 0 if there is none
    places: list[int]  # of the chosen columns, from 0
    chosen: list[Row]  # those columns of each row of data that holds something
    numbers: dict[int, int]  # of the row that starts at each line; a cell may span several

    @property
    def header_as_data(self) -> bool:
        """Whether the first text looks like a header, though it was read as data."""
        return not self.header and stands_out(self.chosen, 0)


def whole_table(
    text: Text,
    column: str | int | None = None,
    groups: str | int | None = None,
    header: bool = False,
) -> Table:
    """With the column of text chosen, and then that of the groups if ``groups`` names one.

    A column is a name, or a number from 1. None is the column of text, if the file shows which it
    is. Rows down to the header are no data. A row's text may be blank, and then so may its group.
    """
    every_row = list(enumerate(text.rows, 1)) if isinstance(text, Sheet) else _rows(text)
    numbers = {line: number for number, (line, _) in enumerate(every_row, 1)}
    rows = [row for row in every_row if any(cell.strip() for cell in row[1])]
    if not rows:
        raise text.error(1, "every cell is empty")
    columns = [column] if groups is None else [column, groups]
    columns = [int(c) if isinstance(c, str) and c.isdecimal() else c for c in columns]
    if None in columns:
        default = text_column(text, rows, header)
        columns = [default if column is None else column for column in columns]
    names = {folded(column) for column in columns if isinstance(column, str)}
    heading: list[str] = []
    header_line = header_number = 0
    if names or header:
        found = (k for k, (_, cells) in enumerate(rows) if names <= set(map(folded, cells)))
        at = next(found, None) if names else header_row(text, rows, int(columns[0] or 0) - 1)
        if at is None:
            wanted = " and ".join(repr(c) for c in columns if isinstance(c, str))
            raise about_columns(text, rows, f"no row names the column {wanted}")
        header_line = rows[at][0]
        header_number = numbers[header_line]
        heading, rows = [folded(cell) for cell in rows[at][1]], rows[at + 1 :]
    for name in names:
        if heading.count(name) > 1:
            cause = f"two columns are named {name!r}; give its number, with the option header"
            raise text.error(header_line, cause)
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
    chosen = [(line, [cells[place].strip() for place in places]) for line, cells in rows]
    return Table([cells for _, cells in every_row], header_number, places, chosen, numbers)


def _separator(text: Text) -> str:
    """The one that most rows have. The lines and marks inside a quoted cell do not count."""
    if text.suffix == ".tsv" and "\t" in text.content:
        return "\t"
    lines = _QUOTED_CELL.sub("cell", text.content).split("\n")
    separator = max("\t;,", key=lambda mark: sum(mark in line for line in lines[:1000]))
    if sum(separator in line for line in lines) * 2 < sum(bool(line.strip()) for line in lines):
        return "\t" if text.suffix == ".tsv" else ","  # one column
    return separator


def _rows(text: Text) -> list[Row]:
    lines, separator = text.content.removesuffix("\n").split("\n"), _separator(text)
    rows, at, line = [], 0, 1
    stray_quotes = needs_quotes = False
    while at < len(text.content):
        try:
            cells, end = row_at(text, at, separator)
            needs_quotes |= any("\t" in cell or "\n" in cell for cell in cells)
            needs_quotes |= text.content.find('""', at, end) >= 0
        except csv.Error as error:
            if separator != "\t" or not _has_stray_quotes(lines[line - 1]):
                raise text.error(line, unreadable(error)) from None
            cells, end = lines[line - 1].split("\t"), at + len(lines[line - 1]) + 1
            stray_quotes = True
        if separator == "\t" and _joins_rows(text.content[at:end], len(cells)):
            cause = "a quotation mark here joins several rows into one cell"
            raise text.error(line, f"{cause}; remove it, or save the table as CSV")
        rows.append((line, cells))
        at, line = end, line + text.content.count("\n", at, end)
    if stray_quotes and not needs_quotes:  # this file quotes nothing, so every quote is text
        rows = [(number, cells.split("\t")) for number, cells in enumerate(lines, 1)]
    return rows


def row_at(text: Text, at: int, separator: str) -> tuple[list[str], int]:
    """The cells of the row that starts here, and where it ends."""
    end = at

    def lines(trim: bool) -> Iterator[str]:
        nonlocal end
        for line in _LINE.finditer(text.content, at):
            end = line.end()
            yield _SPACES_AFTER_QUOTE.sub('"', line[0]) if trim else line[0]

    limit = csv.field_size_limit(_LONGEST_CELL)  # a cell may hold a large tree
    try:
        return next(csv.reader(lines(trim=False), delimiter=separator, strict=True)), end
    except csv.Error:  # spaces may follow the closing quote
        return next(csv.reader(lines(trim=True), delimiter=separator, strict=True)), end
    finally:
        csv.field_size_limit(limit)


def unreadable(error: csv.Error) -> str:
    return f"this row cannot be read ({error}); check its quotes"


def _joins_rows(row: str, n_cells: int) -> bool:
    """Whether the first and the last line of a row each have the tabs of a whole row."""
    first, *others = row.removesuffix("\n").split("\n")
    return bool(others) and min(first.count("\t"), others[-1].count("\t")) >= n_cells - 1 > 0


def _has_stray_quotes(line: str) -> bool:
    """Whether a cell only starts with a quotation, which a TSV file need not escape."""
    return any(_QUOTATION.match(cell) for cell in line.split("\t"))
