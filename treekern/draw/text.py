"""An edit script as two outlines side by side, with each kept node beside its partner."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .layout import plain, width
from .marks import Lines, Marked, Node, rows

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


def side_by_side(
    a: Marked, b: Marked, lines: tuple[Lines, Lines] = ((), ()), colour: bool = False
) -> str:
    left, right = _numbered(a.roots, lines[0]), _numbered(b.roots, lines[1])
    column, texts = max(map(width, left), default=0), []
    for kind, i, j in rows(a, b):
        old, new = "" if i is None else left[i], "" if j is None else right[j]
        mark, code = _MARKS.get(kind or "", (" ", 0))
        text = f"{old}{' ' * (column - width(old))}  {mark}  {new}".rstrip()
        texts.append(f"\x1b[{code}m{text}\x1b[0m" if colour and code else text)
    return "\n".join(texts)


def _numbered(roots: Sequence[Node], lines: Lines) -> list[str]:
    """The outline, with the source's lines in a margin if any is known."""
    margin = ["" if line is None else f"{line}: " for line in lines]
    if not (columns := max(map(len, margin), default=0)):
        return list(outline(roots))
    return [line.rjust(columns) + text for line, text in zip(margin, outline(roots), strict=True)]
