"""From a list of heads to an ordered tree."""

from bisect import bisect
from collections.abc import Callable, Sequence

from ..tree import Tree

# Makes a word's subtree, from its index and the subtrees of its dependents before and after it.
Encode = Callable[[int, list[Tree], list[Tree]], Tree]


class HeadError(ValueError):
    """args are (cause, index of the word at fault)."""

    def __str__(self) -> str:
        return f"the parent of node {self.args[1]} {self.args[0]}"


def find_dependents(heads: Sequence[int]) -> tuple[list[list[int]], list[int]]:
    """Each word's dependents, and last the roots; and an order with heads before dependents."""
    dependents: list[list[int]] = [[] for _ in range(len(heads) + 1)]
    for word, head in enumerate(heads):
        if not -1 <= head < len(heads):
            raise HeadError("is not in the sentence", word)
        dependents[head].append(word)
    order = list(dependents[-1])
    for word in order:  # grows as it goes
        order.extend(dependents[word])
    if len(order) < len(heads):
        word = min(set(range(len(heads))).difference(order))
        for _ in heads:  # this word may only hang from the cycle
            word = heads[word]
        raise HeadError("leads round a cycle, and never to a root", word)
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
