"""Shortens the picture of an edit script to the edits, and the paths that lead to them.

Unchanged subtrees that stand together in both trees are a *run*, and one leaf sums it up.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any

from .layout import width
from .marks import Lines, Marked, Node, preorder, rows

_SCREENFUL = 40  # rows that are shown as they are
_TINY = 2  # nodes, such as a name or a key with its value, that say more than their summary
_WIDEST_NAMES = 28  # columns for the labels in a summary


@dataclass(eq=False, repr=False)
class _Shown:
    label: Any
    children: list[_Shown] = field(default_factory=list)
    size: int = 1

    def __len__(self) -> int:
        return self.size


class _Side:
    """One of the two trees, with its nodes in preorder."""

    def __init__(self, marked: Marked) -> None:
        self.kinds = marked.kinds
        self.nodes, self.parents = preorder(marked.roots)
        self.changed = [kind is not None for kind in self.kinds]  # the node, or any below it
        for node in reversed(range(len(self.nodes))):
            if self.changed[node] and self.parents[node] >= 0:
                self.changed[self.parents[node]] = True
        self.folds: dict[int, Sequence[Node]] = {}  # the subtrees of each, by its first node

    def folded(self, lines: Lines) -> tuple[Marked, Lines]:
        shown, node = {-1: _Shown(None)}, 0
        while node < len(self.nodes):
            hidden = self.folds.get(node)
            shown[node] = _Shown(_summary(hidden) if hidden else self.nodes[node].label)
            shown[self.parents[node]].children.append(shown[node])
            node += sum(map(len, hidden)) if hidden else 1
        places = list(shown)[1:]
        for node in reversed(places):
            shown[self.parents[node]].size += shown[node].size
        marked = Marked(shown[-1].children, [self.kinds[node] for node in places])
        return marked, [lines[node] for node in places] if lines else ()


def fold_unchanged(
    a: Marked, b: Marked, lines: tuple[Lines, Lines]
) -> tuple[Marked, Marked, tuple[Lines, Lines]]:
    """The same picture with its runs folded, unless it is short already."""
    if len(a.kinds) + b.kinds.count("insert") <= _SCREENFUL:
        return a, b, lines
    left, right = _Side(a), _Side(b)
    pairs = [(row.a, row.b) for row in rows(a, b) if row.a is not None and row.b is not None]
    for run in _runs(left, right, pairs):
        # A tiny subtree at either end stays, to tell where the edit beside it is.
        start = int(len(left.nodes[run[0][0]]) <= _TINY)
        end = len(run) - (len(left.nodes[run[-1][0]]) <= _TINY)
        hidden = [left.nodes[i] for i, _ in run[start:end]]
        if sum(map(len, hidden)) > _TINY:
            left.folds[run[start][0]] = right.folds[run[start][1]] = hidden
    (a, a_lines), (b, b_lines) = left.folded(lines[0]), right.folded(lines[1])
    return a, b, (a_lines, b_lines)


def _runs(a: _Side, b: _Side, pairs: list[tuple[int, int]]) -> Iterator[list[tuple[int, int]]]:
    """The roots of each run, in both trees."""
    run: list[tuple[int, int]] = []
    after, parents = (0, 0), (-1, -1)  # of the run so far
    for i, j in pairs:
        if i < after[0] or a.changed[i] or b.changed[j]:
            continue
        if run and ((i, j) != after or (a.parents[i], b.parents[j]) != parents):
            yield run
            run = []
        run.append((i, j))
        after, parents = (i + len(a.nodes[i]), j + len(b.nodes[j])), (a.parents[i], b.parents[j])
    if run:
        yield run


def _summary(subtrees: Sequence[Node]) -> str:
    names = ", ".join(str(subtree.label) for subtree in subtrees)
    if width(names) > _WIDEST_NAMES or not names.strip(", "):
        names = f"{len(subtrees):,} subtree{'s' * (len(subtrees) > 1)}"
    return f"… {names} ({sum(map(len, subtrees)):,} nodes)"
