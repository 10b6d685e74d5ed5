"""Records from the rows of a CSV or TSV file, whose cells may be long and hold line breaks."""

from __future__ import annotations

import csv
import sys
from collections import deque
from collections.abc import Iterator, Sequence
from itertools import islice

from ..headers import about_columns, folded
from ..stream import BLOCK, TextStream
from ..table import _LONGEST_CELL, unreadable
from ..text import Text
from .record import Record

_MOST_TITLE_LINES = 30


def table_records(stream: TextStream, fields: Sequence[str], advice: str) -> Iterator[Record]:
    header_line, separator, header = _find_header(stream, fields, advice)
    rows = _Rows(stream, header_line, separator, len(header))
    for line, cells in rows:
        if any(cell.strip() for cell in cells[len(header) :]):
            raise stream.error(line, "this row has more cells than the header; is a quote missing?")
        if any(cell.strip() for cell in cells) and cells != header:  # joined files repeat it
            named = _named(header, cells)
            yield Record(stream.name, line, sum(map(len, cells)), named)


def _named(header: list[str], cells: list[str]) -> dict[str, str]:
    """A column with no name, or with the name of an earlier one, is told apart by its number."""
    named: dict[str, str] = {}
    for number, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        name = name.strip()
        if name or cell:
            named[name if name and name not in named else f"{name or 'column'} {number}"] = cell
    return named


def _find_header(
    stream: TextStream, fields: Sequence[str], advice: str
) -> tuple[int, str, list[str]]:
    """The first line that names all the fields, with the separator by which it does so."""
    wanted, tried = set(map(folded, fields)), []
    for line, text in enumerate(stream.peek(BLOCK)[:BLOCK].split("\n")[:_MOST_TITLE_LINES], 1):
        text = text.replace("\0", "")
        splits = {mark: next(csv.reader([text], delimiter=mark), []) for mark in ",\t;|"}
        for separator, cells in splits.items():
            names = [folded(cell) for cell in cells]
            if wanted <= set(names):
                for name in sorted(name for name in wanted if names.count(name) > 1):
                    raise stream.error(line, f"two columns are named {name!r}; rename one")
                return line, separator, cells
        if text.strip():
            tried.append((line, max(splits.values(), key=len)))
    cause = f"no row names the columns {' and '.join(map(repr, fields))}{advice}"
    raise about_columns(Text(stream.name, ""), tried[:1] or [(1, [])], cause)


class _Rows:
    """The rows below the header, each with the line that it starts on."""

    def __init__(self, stream: TextStream, header_line: int, separator: str, width: int) -> None:
        self._stream, self._separator, self._width = stream, separator, width
        self._lines, self._line = islice(stream.lines(), header_line, None), header_line + 1
        self._taken: list[str] = []  # the lines of the current row
        self._put_back: deque[str] = deque()

    def __iter__(self) -> Iterator[tuple[int, list[str]]]:
        while (cells := self._row()) is not None:
            yield self._line, cells
            self._line += len(self._taken)
            self._taken.clear()

    def _take(self) -> Iterator[str]:
        while line := self._put_back.popleft() if self._put_back else next(self._lines, ""):
            self._taken.append(line)
            # Until Python 3.11, the csv module stops at a NUL.
            yield line if sys.version_info >= (3, 11) else line.replace("\0", "\ufffd")

    def _row(self) -> list[str] | None:
        limit = csv.field_size_limit(_LONGEST_CELL)
        try:
            cells = next(csv.reader(self._take(), delimiter=self._separator, strict=True), None)
        except csv.Error as error:
            if not self._is_whole_row(self._taken[0]):
                raise self._stream.error(self._line, unreadable(error)) from None
            # A TSV file need not quote, and then a quotation mark that starts a cell is text.
            self._put_back.extendleft(reversed(self._taken[1:]))
            del self._taken[1:]
            return self._taken[0].removesuffix("\n").split("\t")
        finally:
            csv.field_size_limit(limit)
        if len(self._taken) > 1 and all(map(self._is_whole_row, self._taken)):
            cause = "a quotation mark here may join several rows into one cell"
            raise self._stream.error(self._line, f"{cause}; save the table as CSV or JSON lines")
        return cells

    def _is_whole_row(self, line: str) -> bool:
        return self._separator == "\t" and line.count("\t") == self._width - 1
