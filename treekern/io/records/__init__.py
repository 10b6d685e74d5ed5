"""Reads records one at a time, so that memory does not grow with the file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from ..stream import BLOCK, open_stream
from ..text import FormatError
from .json import json_records
from .record import Record
from .table import table_records

__all__ = ["Record", "Records", "folder_files", "open_records"]

_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_SYSTEM_FILES = ("thumbs.db", "desktop.ini", "__pycache__", "__macosx")


class Records(NamedTuple):
    name: str
    items: Iterator[Record]
    share_read: Callable[[], float | None]  # from 0 to 1, or None for a pipe


@contextmanager
def open_records(
    path: str, fields: Sequence[str], encoding: str | None, advice: str = ""
) -> Iterator[Records]:
    """Those of a folder, a table, JSON or JSON lines.

    A table's header is known by ``fields``, and ``advice`` goes into the error if there is none.
    """
    if path != "-" and os.path.isdir(path):
        yield _folder(path, encoding)
        return
    with open_stream(path, encoding) as stream:
        head = stream.peek(BLOCK)
        if not head.strip():
            raise stream.error(1, "the file is empty")
        is_json = stream.suffix in (".json", ".jsonl", ".ndjson") or _JSON_START.match(head)
        items = json_records(stream, fields) if is_json else table_records(stream, fields, advice)
        yield Records(stream.name, items, stream.share_read)


def folder_files(folder: str) -> list[str]:
    """The paths from the folder to each file at any depth, without those that systems leave."""

    def visible(names: list[str]) -> list[str]:
        return sorted(n for n in names if not n.startswith(".") and n.lower() not in _SYSTEM_FILES)

    def refuse(error: OSError) -> None:
        raise error

    found = []
    for parent, folders, files in os.walk(folder, onerror=refuse):
        folders[:] = visible(folders)
        below = Path(parent).relative_to(folder)
        found += [(below / name).as_posix() for name in visible(files)]
    return found


def _folder(folder: str, encoding: str | None) -> Records:
    names, done = folder_files(folder), 0
    if not names:
        raise ValueError(f"{folder}: the folder has no files")

    def records() -> Iterator[Record]:
        nonlocal done
        for name in names:
            done += 1
            yield _file(os.path.join(folder, name), name, encoding)

    return Records(folder, records(), lambda: done / len(names))


def _file(path: str, name: str, encoding: str | None) -> Record:
    try:
        with open_stream(path, encoding) as stream:
            text = "".join(iter(stream.read, ""))
    except FormatError as error:
        return Record(path, error.line, 0, name=name, fault=error.cause)
    return Record(path, 1, len(text), text, name)
