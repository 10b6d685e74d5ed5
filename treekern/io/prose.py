"""Raw Japanese text, as lines or as a table. Its readers give rows, which ``ja`` then parses."""

from __future__ import annotations

import re

from ..tree.lookalikes import Lookalike, lookalike
from .fit import Fit
from .headers import SENTENCE_END, Row
from .table import read_columns
from .text import Text

JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_OPENING = re.compile(r'(?:([^\t\n({][^\t\n]*)\t[ \t]*)?"?(?=[({])')  # up to the first tree
_SAMPLE = 20_000  # characters


def recognise_lines(text: Text) -> Fit:
    return Fit.NO if is_table(text) else _fit(text)


def recognise_table(text: Text) -> Fit:
    return _fit(text) if is_table(text) else Fit.NO


def is_table(text: Text) -> bool:
    # Excel's "Unicode text" is a .txt file with tabs.
    lines = [line for line in text.content[:_SAMPLE].split("\n")[:200] if line.strip()]
    tabbed = sum("\t" in line.strip() for line in lines) * 2 > len(lines)
    return tabbed or text.suffix in (".csv", ".tsv")


def _fit(text: Text) -> Fit:
    """Trees may have Japanese labels, and sentences may start with a bracket."""
    if text.content.isascii() or not JAPANESE.search(text.content):
        return Fit.NO
    sample = text.content.lstrip()[:_SAMPLE]
    opening = _OPENING.match(sample)
    if not opening:
        return Fit.FAIR
    if SENTENCE_END.search(opening[1] or ""):
        return Fit.CERTAIN
    sample = sample[opening.end() :]
    outside, first_line = _outside_first_item(sample), sample.partition("\n")[0]
    other = lookalike(sample)
    in_columns = first_line.count("\t") > 2  # a bracket as a word in CoNLL
    if other == Lookalike("json") or not JAPANESE.search(outside) or outside.endswith(";"):
        return Fit.NO
    if in_columns:
        return Fit.FAIR
    if other == Lookalike("newick") and "," in first_line and not SENTENCE_END.search(outside):
        return Fit.GOOD
    return Fit.CERTAIN


def _outside_first_item(sample: str) -> str:
    """What stands beside the brackets, up to the end of the line that closes them."""
    opening, closing = "()" if sample[0] == "(" else "{}"
    depth, outside = 0, []
    for character in re.sub(r"\\[(){}\\]", "", sample):
        if character == "\n" and depth <= 0:
            break
        if depth <= 0:
            outside.append(character)
        depth += (character == opening) - (character == closing)
    return "".join(outside).rstrip()


def read_lines(text: Text) -> list[Row]:
    lines = enumerate(text.content.split("\n"), 1)
    return [(number, [line.strip()]) for number, line in lines if line.strip()]


def read_table(
    text: Text,
    column: str | int | None = None,
    groups: str | int | None = None,
    header: bool = False,
) -> list[Row]:
    """Each row's text, and its group if ``groups`` names a column."""
    return read_columns(text, [column] if groups is None else [column, groups], header)
