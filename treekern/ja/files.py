"""Reads Japanese sentences from a file: raw text, a table, or another parser's output."""

from __future__ import annotations

import os
from dataclasses import dataclass
from typing import Any

from .._util.docstrings import fill_docstring
from ..backend import Sentence, Source, as_table_for, check_options, from_file, given
from .parser import parse


@dataclass(frozen=True)
class Entries:
    sentences: list[Sentence]
    lines: list[int]  # where each starts in the file
    groups: list[str] | None = None


@fill_docstring
def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    column: str | int | None = None,
    header: bool = False,
    encoding: str | None = None,
) -> list[Sentence]:
    r"""Read Japanese sentences from a file of raw text, a table, or another parser's output.

    Parameters
    ----------
    path : str or path
        The file.
    format : {"lines", "table", "cabocha", "knp", "conllu"}, optional
        ``"lines"`` has one text a line, and ``"table"`` is CSV or TSV. By default the file's name
        and content tell.
    column : str or int, optional
        A table's column of text, by name or by number from 1. A name is safer where a title
        stands above the header.
    header : bool, default False
        Skip the header row, when ``column`` is a number.
    $file encoding

    Returns
    -------
    list of Sentence
        One for each line, row or record. Blank lines and rows are skipped. A row that lacks only
        its text gives a ``Sentence`` with no chunks, so that the list lines up with the table.

    Raises
    ------
    ValueError
        If an option does not apply to the file's format.
    $file errors

    Examples
    --------
    >>> from pathlib import Path
    >>> from treekern import ja
    >>> _ = Path("notes.csv").write_text("id,note\n1,雨が降った。\n", encoding="utf-8")
    >>> ja.read("notes.csv", column="note")
    [<Sentence 雨が|降った。>]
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
