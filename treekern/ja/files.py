"""Reads Japanese sentences from a file: raw text, a table, or another parser's output."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from ..io.bunsetsu import Sentence
from ..io.formats import Source, as_table_for, check_options, from_file, given
from .parser import parse


@dataclass(frozen=True)
class Entries:
    sentences: list[Sentence]
    lines: list[int]  # where each starts in the file
    groups: list[str] | None = None


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    column: str | int | None = None,
    header: bool = False,
    encoding: str | None = None,
) -> list[Sentence]:
    """One ``Sentence`` for each line, row or parsed record of a file.

    Blank lines and rows are skipped. A row that lacks only its text gives a ``Sentence`` with no
    chunks, so that the result lines up with the other columns.

    format
        ``"lines"``, ``"table"`` (CSV or TSV), ``"cabocha"``, ``"knp"`` or ``"conllu"``.
        By default the name and the content tell.
    column, header
        A table's column of text, by name or by number from 1. With a number, ``header`` skips the
        header row. A name is safer where a title stands above it.
    """
    options = given(column=column, header=header)
    source = as_table_for(options, from_file(path, format, encoding, expect_prose=True))
    return read_entries(source, **options).sentences


def read_entries(source: Source, **options: Any) -> Entries:
    check_options(options, [source])
    if not source.format.rows:
        records = source.parses()
        return Entries([sentence for _, sentence in records], [line for line, _ in records])
    rows = source.format.rows(source.text, **options)
    return Entries(
        parse([cells[0] for _, cells in rows]),
        [line for line, _ in rows],
        [cells[1] for _, cells in rows] if "groups" in options else None,
    )
