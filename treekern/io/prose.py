"""Raw Japanese text, as lines or as a table. Its readers give rows, which ``ja`` then parses."""

from __future__ import annotations

import csv
import re
from collections import Counter

from ..tree.lookalikes import Lookalike, lookalike
from .fit import Fit
from .headers import SENTENCE_END, TEXT_HEADERS, Row, folded
from .table import whole_table
from .text import Text

JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_OPENING = re.compile(r'(?:([^\t\n({][^\t\n]*)\t[ \t]*)?"?(?=[({])')  # up to the first tree
# A line or a cell in brackets that hold more than a word, as (特になし) does not.
_TREE_START = re.compile(r'(?:^|[\t,;]) ?"?[({][^\s(){},;]*(?:[ ({,]|$)')
_TREE_END = re.compile(r'[)};]"?(?:$|[\t,;])|^\([A-Z]*$')
_CELL = re.compile(r'[^\t,;"]+')
_SAMPLE = 20_000  # characters


def recognise_lines(text: Text) -> Fit:
    fit = _fit(text)
    return fit if fit and not is_table(text) else Fit.NO


def recognise_table(text: Text) -> Fit:
    fit = _fit(text)
    return fit if fit and is_table(text) else Fit.NO


def has_japanese(text: Text) -> bool:
    return not text.content.isascii() and bool(JAPANESE.search(text.content, 0, _SAMPLE))


def is_table(text: Text) -> bool:
    """By its name, or as most lines have tabs, or most rows have one number of cells."""
    lines = _first_lines(text, 200)
    # Excel's "Unicode text" is a .txt file with tabs.
    if text.suffix in (".csv", ".tsv") or sum("\t" in line for line in lines) * 2 > len(lines):
        return True
    for separator in ",;":
        widths = [len(row) for row in csv.reader(lines, delimiter=separator)]
        if any(width > 1 and n > max(1, len(widths) / 2) for width, n in Counter(widths).items()):
            return True
    return False


def holds_trees(text: Text) -> bool:
    """Whether half of the first lines, comments aside, are trees or have one in a cell."""
    lines = [line for line in _first_lines(text, 40) if not line.startswith(("#", "//", ";"))]
    heading = _CELL.findall(lines[0]) if lines else []
    if len(heading) > 1 and any(folded(cell) in TEXT_HEADERS for cell in heading):
        return False  # a table with a column of text
    trees = sum(bool(_TREE_START.search(line) and _TREE_END.search(line)) for line in lines)
    return trees * 2 >= len(lines) > 0


def _first_lines(text: Text, most: int) -> list[str]:
    lines = text.content[:_SAMPLE].splitlines()[:most]
    return [line for line in map(str.strip, lines) if line]


def _fit(text: Text) -> Fit:
    """Trees may have Japanese labels, and sentences may start with a bracket."""
    if not has_japanese(text):
        return Fit.NO
    sample = text.content[:_SAMPLE].lstrip()
    opening = _OPENING.match(sample)
    if not opening:
        return Fit.NO if holds_trees(text) else Fit.FAIR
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
    return whole_table(text, column, groups, header).chosen
