"""From a list of heads to an ordered tree."""

from bisect import bisect
from collections.abc import Callable, Sequence

from ..tree import Tree
from .heads import HeadError, by_depth, postorder

__all__ = ["HeadError", "find_dependents", "from_heads", "postorder"]

# Makes a word's subtree, from its index and the subtrees of its dependents before and after it.
Encode = Callable[[int, list[Tree], list[Tree]], Tree]


def find_dependents(heads: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Each word's dependents, and last the roots; and the words, level by level from the roots."""
    order = by_depth(heads)
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        dependents[head].append(word)
    return dependents, order


def from_heads(heads: Sequence[int], encode: Encode) -> list[Tree]:
    """One tree for each word whose head is -1. Every word is in one of them."""
    dependents, order = find_dependents(heads)
    built: dict[int, Tree] = {}
    for word in reversed(order):
        below = dependents[word]
        trees, split = list(map(built.pop, below)), bisect(below, word)
        built[word] = encode(word, trees[:split], trees[split:])
    return [built[root] for root in dependents[-1]]
