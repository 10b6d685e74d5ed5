"""Reads Japanese sentences from a file: raw text, a table, or another parser's output."""

from __future__ import annotations

import os
from dataclasses import dataclass

from ..io import bunsetsu_conllu, cabocha, knp
from ..io.bunsetsu import Sentence
from ..io.table import read_columns
from ..io.text import Text
from ..measure import check_choice
from .parser import parse

PARSED = {"cabocha": cabocha.read, "knp": knp.read, "conllu": bunsetsu_conllu.read}
FORMATS = ("lines", "table", *PARSED)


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
    return read_entries(Text.load(path, encoding), format, column, None, header).sentences


def read_entries(
    text: Text,
    format: str | None = None,
    column: str | int | None = None,
    groups: str | int | None = None,
    header: bool = False,
) -> Entries:
    tabular = column is not None or groups is not None or header
    format = format or ("table" if tabular else recognise(text))
    check_choice("format", format, FORMATS)
    if format in PARSED:
        if not (records := PARSED[format](text)):
            raise text.error(1, "the file holds no sentence")
        return Entries([sentence for _, sentence in records], [line for line, _ in records])
    if format == "table":
        rows = read_columns(text, [column] if groups is None else [column, groups], header)
    else:
        lines = enumerate(text.content.split("\n"), 1)
        rows = [(number, [line.strip()]) for number, line in lines if line.strip()]
    return Entries(
        parse([cells[0] for _, cells in rows]),
        [line for line, _ in rows],
        [cells[1] for _, cells in rows] if format == "table" and groups is not None else None,
    )


def recognise(text: Text) -> str:
    if text.suffix == ".knp" or knp.recognise(text):
        return "knp"
    if text.suffix == ".cabocha" or cabocha.recognise(text):
        return "cabocha"
    if text.suffix == ".conllu" or bunsetsu_conllu.recognise(text):
        return "conllu"
    # Excel's "Unicode text" is a .txt file with tabs.
    lines = [line.strip() for line in text.content.split("\n", 200)[:200] if line.strip()]
    tabbed = sum("\t" in line for line in lines) * 2 > len(lines)
    return "table" if tabbed or text.suffix in (".csv", ".tsv") else "lines"
