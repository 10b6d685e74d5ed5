"""Takes JSON, Newick and dot-bracket out of a table's cells: after ``class<TAB>``, or in quotes.

Curly and Penn brackets have a reader that does so itself.
"""

from __future__ import annotations

import re
from dataclasses import replace

from ..tree.brackets import is_plain
from .text import Text

_HEAD = 1 << 14  # characters
# A tab inside a tree or a JSON array, or before an RNA structure's energy, follows no class.
_CLASS = r'(?!"?[({]|\[[\[{"]|\[[^\]\t\n]*\t|[.()]+\t)([^\s][^\t\n]*)\t[ \t]*'
_OPENING = r"(?=[({\[.])"
_ROW = re.compile(rf'^ *(?:{_CLASS})?(?:"{_OPENING}([^"]*(?:""[^"]*)*)"?|{_OPENING}(.*))', re.M)
_START = re.compile(rf'\s*(?:{_CLASS}"?|"){_OPENING}')
_NEXT_COLUMN = re.compile(r"\S *\t[ \t]*(?=\S)")


def head(text: Text) -> Text | None:
    """The first cells, if the text starts with one that is not plainly curly or Penn brackets."""
    start = _START.match(text.content, 0, _HEAD)
    if not start or is_plain(text.content, start.end()):
        return None
    end = text.content.rfind("\n", start.end(), _HEAD) if len(text.content) > _HEAD else -1
    return unwrap(replace(text, content=text.content[: _HEAD if end < 0 else end]))[0]


def unwrap(text: Text) -> tuple[Text, list[str]]:
    """The cells alone, each on the line where it was, and their classes."""
    classes = []

    def cell(row: re.Match[str]) -> str:
        group, quoted, bare = row.groups()
        if group is not None:
            classes.append(_unquoted(group.strip()))
        return str(bare or quoted.replace('""', '"'))

    return replace(text, content=_ROW.sub(cell, text.content)), classes


def check_one_column(cells: Text) -> None:
    """Newick would take a further column for the name of the root."""
    if found := _NEXT_COLUMN.search(cells.content):
        raise cells.error_at(found.end(), "a column follows the tree; keep only class<TAB>tree")


def _unquoted(cell: str) -> str:
    quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').strip() if quoted else cell
