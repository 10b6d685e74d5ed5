"""Writes the commands' results."""

from __future__ import annotations

import codecs
import csv
import json
import os
import re
import stat
import sys
import tempfile
from collections import UserString
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TextIO

from numpy.typing import NDArray

from .._util.atomic import atomic_file
from ..draw.layout import plain

RECORD_SUFFIXES = (".csv", ".tsv", ".json")
_NEGATIVE = re.compile(r"-[0-9]+([.,][0-9]+)*([eE][-+]?[0-9]+)?%?")


def check_output(path: Path | None, suffixes: Iterable[str], inputs: Iterable[str | None]) -> str:
    """Refuse an output before any work is done. Returns its suffix in lower case."""
    if path is not None and path.suffix.lower() not in suffixes:
        raise ValueError(f"{path}: the output's name must end in one of {', '.join(suffixes)}")
    sources = {_identity(sys.stdin if name == "-" else name) for name in inputs if name} - {None}
    if _identity(sys.stdout) in sources:
        raise ValueError("standard output goes to a file that is an input; choose another name")
    if path is None:
        return ""
    if _identity(path) in sources:
        raise ValueError(f"{path}: the output would replace an input; choose another name")
    return path.suffix.lower()


def _identity(file: str | Path | TextIO) -> tuple[int, int] | None:
    """What all the names of a file on a disk share. None for a pipe, a terminal or no file."""
    try:
        status = os.stat(file if isinstance(file, str | Path) else file.fileno())
    except (OSError, ValueError):
        return None
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


def destination(path: Path | None) -> AbstractContextManager[BinaryIO]:
    """A file that appears whole or not at all, or standard output for None."""
    return nullcontext(sys.stdout.buffer) if path is None else atomic_file(path)


def write_table(path: Path | None, rows: Iterable[Iterable[object]]) -> None:
    """A .csv or .tsv file for a spreadsheet, in which text stays text."""
    separator = "," if path and path.suffix.lower() == ".csv" else "\t"
    with destination(path) as file:
        # Excel needs the BOM to see UTF-8.
        text = codecs.getwriter("utf-8-sig")(file, "backslashreplace")
        csv.writer(text, delimiter=separator).writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    if isinstance(value, str) and value.lstrip().startswith(tuple("=+-@＝＋－＠")):
        return "'" + value
    return number(value) if isinstance(value, float) else value


def write_records(path: Path | None, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """To a .json, .csv or .tsv file, or as lines on standard output."""
    if path is None:
        for row in chain([header], rows):
            sys.stdout.buffer.write("\t".join(plain(str(_cell(c))) for c in row).encode() + b"\n")
    elif path.suffix.lower() == ".json":
        write_json(path, {"version": 1, "rows": [dict(zip(header, r, strict=True)) for r in rows]})
    else:
        write_table(path, chain([header], rows))


def write_json(path: Path | None, value: object) -> None:
    with destination(path) as file:
        file.write(_json(value, indent=1) + b"\n")


def _json(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode(errors="backslashreplace")


def stream_records(path: Path, records: Iterable[dict[str, Any]], last: Sequence[str]) -> None:
    """To a .jsonl, .json, .csv or .tsv file, one at a time. The columns in ``last`` end a table."""
    suffix = path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        write_table(path, _under_one_header(records, last))
        return
    with destination(path) as file:
        if suffix == ".jsonl":
            file.writelines(_json(record) + b"\n" for record in records)
        else:
            file.write(b'{"version": 1, "rows": [')
            file.writelines((b",\n" if k else b"\n") + _json(r) for k, r in enumerate(records))
            file.write(b"\n]}\n")


def _under_one_header(
    records: Iterable[dict[str, Any]], last: Sequence[str]
) -> Iterator[list[object]]:
    """Any record may bring a new column, so they wait on the disk until all are known."""
    columns: dict[str, None] = {}
    with tempfile.TemporaryFile() as waiting:
        for record in records:
            columns |= dict.fromkeys(record)
            waiting.write(_json(record) + b"\n")
        header = sorted(columns, key=lambda column: column in last)
        yield [*header]
        waiting.seek(0)
        for record in map(json.loads, waiting):
            yield [_flat(record.get(column)) for column in header]


def _flat(value: object) -> object:
    if isinstance(value, str):
        return input_cell(value)
    return _json(value).decode() if isinstance(value, dict | list | bool) else value


def input_cell(text: str) -> str | UserString:
    """A cell of an input table, to write back. A negative number needs no guarding quote."""
    return UserString(text) if _NEGATIVE.fullmatch(text) else text


def number(value: float) -> str:
    """The shortest text that reads back as the same value."""
    return str(value).removesuffix(".0")


def write_numbers(file: BinaryIO, values: NDArray[Any], separator: str) -> None:
    """One line a row, or a value."""
    for row in values if values.ndim == 2 else values.reshape(-1, 1):
        cells = row if row.dtype.char == "f" else row.tolist()  # float32 prints shorter as itself
        file.write(f"{separator.join(map(number, cells))}\n".encode())
