"""What the two ways of growing fragments share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ...tree import Forest, Tree


@dataclass(frozen=True)
class Growth:
    """A fragment, and the way to each one that extends it. Each is reached by one way only."""

    value: float
    bound: float  # on the value of any extension
    counts: tuple[int, int]
    tree: Callable[[], Tree]
    grow: Callable[[], Iterator[Growth]]


class Nodes:
    """An item's nodes in postorder, with their children's numbers."""

    def __init__(self, item: Tree | Forest) -> None:
        self.trees = list(item.postorder())
        self.labels = [tree.label for tree in self.trees]
        self.children: list[list[int]] = []
        for node, tree in enumerate(self.trees):
            below, child = [], node - 1
            for subtree in reversed(tree.children):
                below.append(child)
                child -= len(subtree)
            self.children.append(below[::-1])
