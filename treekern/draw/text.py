"""An edit script as two outlines side by side, with each kept node beside its partner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .layout import plain, width
from .marks import Marked, Node

_MARKS = {"delete": ("-", 31), "insert": ("+", 32), "rename": ("~", 33)}  # with a terminal's colour
_DEEPEST = 40  # levels drawn; below that the depth is written out


def outline(roots: Sequence[Node]) -> Iterator[str]:
    """One line for each node, in preorder."""
    pending = [(root, "", "", 0) for root in reversed(roots)]
    while pending:
        node, lead, indent, depth = pending.pop()
        yield lead + plain(str(node.label))
        for place, child in enumerate(reversed(node.children)):
            if depth >= _DEEPEST:
                pending.append((child, f"{indent}[{depth + 1}] ", indent, depth + 1))
            else:
                branch, rail = ("├─", "│ ") if place else ("└─", "  ")
                pending.append((child, indent + branch, indent + rail, depth + 1))


def side_by_side(a: Marked, b: Marked, colour: bool = False) -> str:
    a_kinds, b_kinds, rows = a.kinds, b.kinds, []
    left, right = list(outline(a.roots)), list(outline(b.roots))
    column, i, j = max(map(width, left), default=0), 0, 0
    while i < len(left) or j < len(right):  # a mapping keeps the preorder
        if i < len(left) and a_kinds[i] == "delete":
            kind, old, new, i = a_kinds[i], left[i], "", i + 1
        elif b_kinds[j] == "insert":
            kind, old, new, j = b_kinds[j], "", right[j], j + 1
        else:
            kind, old, new, i, j = a_kinds[i], left[i], right[j], i + 1, j + 1
        mark, code = _MARKS.get(kind or "", (" ", 0))
        row = f"{old}{' ' * (column - width(old))}  {mark}  {new}".rstrip()
        rows.append(f"\x1b[{code}m{row}\x1b[0m" if colour and code else row)
    return "\n".join(rows)
