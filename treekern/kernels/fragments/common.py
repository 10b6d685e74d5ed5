"""What the ways of listing fragments share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from numbers import Integral
from typing import Any

from ...tree import Forest, Tree
from ..measures import FragmentKernel, InformationKernel, PartialTreeKernel, as_kernel


def summing_kernel(kernel: Any) -> FragmentKernel:
    """The kernel, if its value is a sum over the fragments that two trees share."""
    own = as_kernel(kernel)
    if not isinstance(own, FragmentKernel):
        raise TypeError(f"the fragments of {kernel!r} are unknown, as it computes its own values")
    if isinstance(own, PartialTreeKernel) and own.similarity is not None:
        raise ValueError("the smoothed kernel matches unequal fragments, so it has no such list")
    if isinstance(own, InformationKernel) and own.recursion == "printed":
        raise ValueError("the printed recursion is no sum over fragments; use recursion='exact'")
    return own


def check_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{name} must be a whole number, not {value!r}")
    if int(value) < least:
        raise ValueError(f"{name} must be at least {least}, not {value}")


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

    def fragment(self, used: Iterable[int], partial: bool = False) -> Tree:
        """The tree of some connected nodes. Unless it is partial, all their children show."""
        built: dict[int, Tree] = {}
        for node in sorted(used):
            shown = [child for child in self.children[node] if child in built or not partial]
            below = [built.get(child) or Tree(self.labels[child]) for child in shown]
            built[node] = Tree(self.labels[node], below)
        return built[max(built)]
