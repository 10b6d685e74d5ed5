"""Finds a table's header and its column of text. Where either is in doubt, it raises an error."""

from __future__ import annotations

import re
import unicodedata

from .text import FormatError, Text

Row = tuple[int, list[str]]  # (line, cells)

TEXT_HEADERS = ("sentence", "text", "question", "文", "文章", "本文", "テキスト", "質問", "質問文")
SENTENCE_END = re.compile(r"[。｡？?！!]")


def text_column(text: Text, rows: list[Row], header: bool) -> str | int:
    for at, (_, cells) in enumerate(rows[:20]):
        known = [place for place, cell in enumerate(cells) if folded(cell) in TEXT_HEADERS]
        if len(known) == 1 and _holds_text(rows[at + 1 : at + 200], known[0]):
            return cells[known[0]]
    if max(map(_width, rows)) > 1:
        cause = "choose the column of text, by name or by number"
        if text.suffix not in (".csv", ".tsv", ".xlsx"):
            cause += ' (or the format "lines", if this is no table)'
        raise about_columns(text, rows, cause)
    if not header and stands_out(rows, 0):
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


def header_row(text: Text, rows: list[Row], place: int) -> int:
    """The first row with something in the column. Where a title may mislead, this asks."""
    at = next((k for k, row in enumerate(rows) if _filled([row], place)), 0)
    below = rows[at + 1 :]
    narrow = below and _width(rows[at]) == 1 < _width(below[0]) and not _is_data(below[0])
    if narrow or (at and _is_data(rows[at])) or stands_out(below, place):
        raise text.error(rows[at][0], "this row may or may not be the header; name the column")
    return at


def stands_out(rows: list[Row], place: int) -> bool:
    """Whether the first cell looks like a header: a usual name, or the only non-sentence."""
    first, *others = _filled(rows[:50], place) or [""]
    odd = len(others) > 2 and all(map(SENTENCE_END.search, others))
    return folded(first) in TEXT_HEADERS or (odd and not SENTENCE_END.search(first))


def _is_data(row: Row) -> bool:
    return any(SENTENCE_END.search(cell) or cell.strip().isdecimal() for cell in row[1])


def _filled(rows: list[Row], place: int) -> list[str]:
    return [cell for _, cells in rows if 0 <= place < len(cells) and (cell := cells[place].strip())]


def _width(row: Row) -> int:
    return max(k for k, cell in enumerate(row[1], 1) if cell.strip())


def folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def about_columns(text: Text, rows: list[Row], cause: str) -> FormatError:
    """Shows the fullest of the first rows, as a title may stand above the header."""
    line, cells = max(rows[:5], key=lambda row: sum(bool(cell.strip()) for cell in row[1]))
    return text.error(line, f"{cause}: this one has {', '.join(repr(c[:15]) for c in cells[:8])}")
