"""Fragments of the partial tree kernel, grown one node at a time along their rightmost path.

A pair of occurrences weighs mu^nodes L^(2 leaves) L^(children skipped in either), times the
terminal factor for each of the fragment's leaves that is a real leaf in either tree.
"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from itertools import pairwise

from ...tree import Forest, Tree
from ..measures import PartialTreeKernel
from .common import Growth, Nodes

# Occurrences that agree in (their rightmost path, which earlier leaves are real ones as a bit
# mask) grow alike, and are kept together as [their summed weight, their number].
_Places = dict[tuple[tuple[int, ...], int], list[float]]
_Shape = tuple[tuple[int, Hashable], ...]  # (depth, label) in preorder
_MOST_PLACES = 1_000_000  # some seconds, and some hundred MB


def partial_fragments(
    a: Tree | Forest, b: Tree | Forest, kernel: PartialTreeKernel, top: int | None
) -> Iterator[Growth]:
    budget = math.inf if top is None else _MOST_PLACES + 200 * (len(a) + len(b) + top)
    return _Search(a, b, kernel, budget).seeds()


class _Search:
    def __init__(
        self, a: Tree | Forest, b: Tree | Forest, kernel: PartialTreeKernel, budget: float
    ) -> None:
        self.budget = budget
        self.nodes, self.split, self.kernel = Nodes(Forest([a, b])), len(a), kernel
        labels, children = self.nodes.labels, self.nodes.children
        edges: tuple[set[object], set[object]] = set(), set()
        for node, below in enumerate(children):
            edges[node >= self.split].update((labels[node], labels[child]) for child in below)
        shared = edges[0] & edges[1]

        # Bounds on one tree's share of the weight that can still be added: `down` at a node that
        # has no children yet, and `along` for the siblings after it.
        self.terminal = max(1.0, kernel.terminal_factor)
        self.down, self.along = [0.0] * len(labels), [1.0] * len(labels)
        self.place = [0] * len(labels)
        for node, below in enumerate(children):
            later: dict[Hashable, float] = defaultdict(float)  # by the next child's label
            first: dict[Hashable, float] = defaultdict(float)
            for j in reversed(range(len(below))):
                child = below[j]
                self.place[child], self.along[child] = j, max([1.0, *later.values()])
                for label in later:
                    later[label] *= kernel.decay
                if (labels[node], labels[child]) in shared:
                    weight = math.sqrt(kernel.mu) * self.down[child] * self.along[child]
                    later[labels[child]] += weight
                    first[labels[child]] += weight
            self.down[node] = max([kernel.decay * (1 if below else self.terminal), *first.values()])

    def seeds(self) -> Iterator[Growth]:
        found: dict[Hashable, tuple[_Places, _Places]] = defaultdict(lambda: ({}, {}))
        for node, label in enumerate(self.nodes.labels):
            found[label][node >= self.split][(node,), 0] = [1, 1]
        return (self.growth(((0, label),), p) for label, p in found.items() if all(p))

    def growth(self, shape: _Shape, places: tuple[_Places, _Places]) -> Growth:
        kernel, children = self.kernel, self.nodes.children
        self.budget -= len(places[0]) + len(places[1]) + len(shape) // 8
        if self.budget < 0:
            raise ValueError(
                "too many fragments weigh nearly the same to find the greatest; "
                "use a smaller decay, mu or terminal_factor"
            )
        closed = sum(before[0] >= after[0] for before, after in pairwise(shape))
        factor = kernel.mu ** len(shape) * kernel.decay ** (2 * closed)
        by_mask: tuple[dict[int, float], ...] = defaultdict(float), defaultdict(float)
        reach = [0.0, 0.0]
        for side in (0, 1):
            for (path, mask), (weight, _) in places[side].items():
                by_mask[side][2 * mask + (not children[path[-1]])] += weight
                ahead = self.down[path[-1]] * math.prod(self.along[node] for node in path[1:])
                reach[side] += weight * ahead * self.terminal ** mask.bit_count()
        value = math.fsum(
            x * y * kernel.terminal_factor ** (mine | theirs).bit_count()
            for mine, x in by_mask[0].items()
            for theirs, y in by_mask[1].items()
        )
        first, second = (int(sum(number for _, number in side.values())) for side in places)
        return Growth(
            factor * kernel.decay**2 * value,
            factor * reach[0] * reach[1],
            (first, second),
            partial(_tree, shape),
            partial(self.grow, shape, places),
        )

    def grow(self, shape: _Shape, places: tuple[_Places, _Places]) -> Iterator[Growth]:
        labels, children = self.nodes.labels, self.nodes.children
        tracks_leaves = self.kernel.terminal_factor != 1
        found: dict[tuple[int, Hashable], tuple[_Places, _Places]] = defaultdict(lambda: ({}, {}))
        for side in (0, 1):
            for (path, mask), (weight, number) in places[side].items():
                for depth in range(1, len(path) + 1):
                    first_child = depth == len(path)
                    start = 0 if first_child else self.place[path[depth]] + 1
                    closed = mask
                    if tracks_leaves and not first_child:
                        closed = 2 * mask + (not children[path[-1]])
                    for skipped, child in enumerate(children[path[depth - 1]][start:]):
                        key = (*path[:depth], child), closed
                        entry = found[depth, labels[child]][side].setdefault(key, [0, 0])
                        entry[0] += weight * (1 if first_child else self.kernel.decay**skipped)
                        entry[1] += number
        return (self.growth((*shape, node), p) for node, p in found.items() if all(p))


def _tree(shape: _Shape) -> Tree:
    pending: list[tuple[int, Tree]] = []
    for depth, label in reversed(shape):
        below = []
        while pending and pending[-1][0] > depth:
            below.append(pending.pop()[1])
        pending.append((depth, Tree(label, below)))
    return pending[0][1]
