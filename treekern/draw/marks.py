"""What a drawing is given: any objects that look like trees, and a mark for each node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol, TypeAlias

Lines: TypeAlias = Sequence[int | None]  # in preorder: where each node stands in its source


class Node(Protocol):
    @property
    def label(self) -> Any: ...
    @property
    def children(self) -> Sequence[Node]: ...
    def __len__(self) -> int: ...


class Marked(NamedTuple):
    roots: Sequence[Node]
    kinds: Sequence[str | None]  # in preorder: "delete", "insert", "rename" or None


class Row(NamedTuple):
    """A node with its partner, or a deleted or inserted node alone."""

    kind: str | None
    a: int | None  # places in preorder
    b: int | None


def preorder(roots: Sequence[Node]) -> tuple[list[Node], list[int]]:
    """The nodes, and the place among them of each one's parent, or -1."""
    nodes: list[Node] = []
    parents, pending = [], [(root, -1) for root in reversed(roots)]
    while pending:
        node, parent = pending.pop()
        pending += [(child, len(nodes)) for child in reversed(node.children)]
        nodes.append(node)
        parents.append(parent)
    return nodes, parents


def rows(a: Marked, b: Marked) -> Iterator[Row]:
    """The nodes of both sides in preorder, which a mapping keeps."""
    i = j = 0
    while i < len(a.kinds) or j < len(b.kinds):
        if i < len(a.kinds) and a.kinds[i] == "delete":
            row = Row("delete", i, None)
        elif b.kinds[j] == "insert":
            row = Row("insert", None, j)
        else:
            row = Row(a.kinds[i], i, j)
        yield row
        i, j = i + (row.a is not None), j + (row.b is not None)
