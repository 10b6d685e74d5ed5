"""The cells of an Excel workbook's first sheet, as text."""

from __future__ import annotations

import datetime
import io
import os
import re
import sys
import warnings
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .._util.extras import require
from .text import MAX_BYTES, FormatError, Text

_ZERO_PADDED = re.compile("0{2,}")
_CARRIAGE_RETURN = re.compile("(?:_x000[dD]_|\r)\n?")
# openpyxl shows such a cell as empty. A result that is empty text has the type "str".
_UNSAVED_FORMULA = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>')


@dataclass(frozen=True)
class Sheet(Text):
    """Its content has one line for each row, so that an error's line is the row."""

    rows: list[list[str]]  # all of one length


def load(path: str | os.PathLike[str]) -> Sheet:
    openpyxl = require("openpyxl", "ja")
    name = "standard input" if path == "-" else os.fspath(path)
    data = sys.stdin.buffer.read() if path == "-" else Path(path).read_bytes()
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # about styles and drawings that it leaves out
            _check_size(data)
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            filled = ((sheet.title, rows) for sheet in sheets if (rows := _rows(sheet)))
            title, rows = next(filled, ("", []))
            unsaved = _has_unsaved_formulas(data)
    except MemoryError:
        raise
    except Exception as error:  # openpyxl passes on whatever its ZIP and XML readers raise
        cause = f"this cannot be read as .xlsx ({error}); save it as one, with no password"
        raise FormatError(name, 1, cause) from None
    if unsaved:
        note = f"{name}: formulas with no saved value are read as empty; save it in Excel first"
        warnings.warn(note, stacklevel=1)
    if not rows:
        raise FormatError(name, 1, "every cell is empty")
    if len(sheets) > 1:
        note = f"{name}: read the sheet {title!r}; to read another, move it to the front"
        warnings.warn(note, stacklevel=1)
    content = "".join("\t".join(row).replace("\n", " ") + "\n" for row in rows)
    width = max(map(len, rows))
    return Sheet(name, content, [row + [""] * (width - len(row)) for row in rows])


def _check_size(data: bytes) -> None:
    import zipfile

    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MAX_BYTES:
        raise ValueError(f"it unpacks to over {MAX_BYTES:,} bytes")


def _has_unsaved_formulas(data: bytes) -> bool:
    """A program that writes a workbook seldom computes them."""
    import zipfile

    book = zipfile.ZipFile(io.BytesIO(data))
    sheets = (part for part in book.namelist() if part.startswith("xl/worksheets/"))
    return any(_UNSAVED_FORMULA.search(book.read(part)) for part in sheets)


def _rows(sheet: Any) -> list[list[str]]:
    """Without the empty cells and rows at the end, which formatting alone leaves in a file."""
    sheet.reset_dimensions()  # some programs record a wrong size
    rows = [_trimmed([_text(cell) for cell in row]) for row in sheet.iter_rows()]
    return _trimmed(rows)


def _trimmed(values: list[Any]) -> list[Any]:
    while values and not values[-1]:
        values.pop()
    return values


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or isinstance(value, str):
        return _CARRIAGE_RETURN.sub("\n", value or "")
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):  # a spreadsheet cannot read "1 day, 6:00:00"
        minutes, seconds = divmod(round(abs(value.total_seconds())), 60)
        return f"{'-' * (value.days < 0)}{minutes // 60}:{minutes % 60:02}:{seconds:02}"
    text = str(value).removesuffix(".0")
    if text.isdecimal() and _ZERO_PADDED.fullmatch(cell.number_format):
        return text.zfill(len(cell.number_format))  # an ID such as 00123, which a join needs whole
    return text
