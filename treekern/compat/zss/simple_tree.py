from __future__ import annotations

from collections.abc import Iterator
from typing import Any


class Node:
    """Two nodes are equal if their labels are."""

    def __init__(self, label: Any, children: list[Node] | None = None) -> None:
        self.label = label
        self.children = children or []

    @staticmethod
    def get_children(node: Any) -> Any:
        return node.children

    @staticmethod
    def get_label(node: Any) -> Any:
        return node.label

    def addkid(self, node: Node, before: bool = False) -> Node:
        self.children.insert(0 if before else len(self.children), node)
        return self

    def get(self, label: Any) -> Node | None:
        """The first node in preorder that has the label."""
        if self.label == label:
            return self
        if not self.children:
            return None
        pending = [*reversed(self.children)]  # a generator would cost more than a short search
        while pending:
            if (node := pending.pop()).label == label:
                return node
            if node.children:
                pending += reversed(node.children)
        return None

    def iter(self) -> Iterator[Node]:
        """Breadth first, as zss does."""
        queue = [self]
        for node in queue:
            yield node
            queue += node.children

    def __contains__(self, item: Node | str) -> bool:
        label = item if isinstance(item, str) else item.label
        return self.label == label or self.get(label) is not None

    def __eq__(self, other: object) -> bool:
        if other is not None and not isinstance(other, Node):
            raise TypeError(f"a Node compares only with a Node, not {type(other).__name__}")
        return other is not None and bool(self.label == other.label)

    def __repr__(self) -> str:
        return f"{object.__repr__(self)[:-1]} {self.label}>"

    def __str__(self) -> str:
        lines, pending = [], [self]
        while pending:
            node = pending.pop()
            lines.append(f"{len(node.children)}:{node.label!s}")
            if node.children:
                pending += reversed(node.children)
        return "\n".join(lines)
