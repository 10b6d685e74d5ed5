"""Fragments made of whole rules: those of SST, ST and the information kernel."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ...corpus import Corpus
from ...tree import Forest, Tree
from ..measures import FragmentKernel, InformationKernel
from ..tiles import KeyedNodes, to_wide
from .common import Growth, Nodes
from .occurrences import learn_fragments


class _Place(NamedTuple):
    """One occurrence of a fragment."""

    used: tuple[int, ...]  # the nodes whose rules it holds, in preorder
    open: tuple[int, ...]  # its leaves to the right of the last of those, which may still grow


_Places = tuple[list[_Place], list[_Place]]  # in a, and in b


def rule_fragments(a: Tree | Forest, b: Tree | Forest, kernel: FragmentKernel) -> Iterator[Growth]:
    return _Search(a, b, kernel).seeds()


class _Search:
    def __init__(self, a: Tree | Forest, b: Tree | Forest, kernel: FragmentKernel) -> None:
        self.nodes, self.split, self.decay = Nodes(Forest([a, b])), len(a), kernel.decay
        both = Corpus([a, b])
        inputs = kernel._inputs(both, both)
        scoring, items = kernel._scoring(inputs), inputs.rows.items
        keyed = KeyedNodes(scoring, items, np.arange(3), to_wide(np.ones(2)))
        self.keys: list[int] = keyed.keys.tolist()
        self.complete = not scoring.may_stop
        self.bits: list[float] | None = None
        if isinstance(kernel, InformationKernel) and items.weight_array is not None:
            self.bits = np.nan_to_num(items.weight_array).tolist()

        # A child can join a fragment only if both items hold its rule below its parent's.
        _, found = learn_fragments(items, keyed.keys, max_size=2, min_df=2)
        self.joinable = set(found.lasts[found.previous >= 0].tolist())
        keys = self.keys
        self.most_bits: dict[int, float] = defaultdict(float)
        for node, key in enumerate(keys):
            self.most_bits[key] = max(self.most_bits[key], self.bits[node] if self.bits else 0)
        self.dearest = max(self.most_bits.values(), default=0)
        self.ahead: list[float] = []  # per node: the most bits in a shared fragment from there down
        for node, key in enumerate(keys):
            below = [self.ahead[child] for child in self.growable(node)]
            self.ahead.append(self.most_bits[key] + sum(below))

    def growable(self, node: int) -> list[int]:
        return [child for child in self.nodes.children[node] if child in self.joinable]

    def seeds(self) -> Iterator[Growth]:
        by_key: dict[int, _Places] = defaultdict(lambda: ([], []))
        for node, key in enumerate(self.keys):
            if key >= 0:
                place = _Place((node,), tuple(self.nodes.children[node]))
                by_key[key][node >= self.split].append(place)
        for places in by_key.values():
            if all(places):
                yield self.whole(places) if self.complete else self.growth(places)

    def value(self, places: _Places, n_rules: int, used: tuple[list[Any], list[Any]]) -> float:
        factor = self.decay**n_rules
        if (bits := self.bits) is None:
            return factor * len(places[0]) * len(places[1])
        # A pair of occurrences weighs the geometric mean at each rule, and that factorises.
        first, second = (
            [sum(bits[n] ** 0.5 for n in ns) for ns in zip(*u, strict=True)] for u in used
        )
        return factor * math.fsum(x * y for x, y in zip(first, second, strict=True))

    def whole(self, places: _Places) -> Growth:
        def inner(place: _Place) -> list[int]:
            root = place.used[0]
            nodes = range(root - len(self.nodes.trees[root]) + 1, root + 1)
            return [node for node in nodes if self.nodes.children[node]]

        used = [inner(place) for place in places[0]], [inner(place) for place in places[1]]
        value, counts = self.value(places, len(used[0][0]), used), (len(places[0]), len(places[1]))
        return Growth(value, 0, counts, partial(self.nodes.fragment, used[0][0]), lambda: iter(()))

    def growth(self, places: _Places) -> Growth:
        example, counts = places[0][0].used, (len(places[0]), len(places[1]))
        used = [place.used for place in places[0]], [place.used for place in places[1]]
        value = self.value(places, len(example), used)
        if self.bits is None:
            bound = value * self.decay
        else:
            held = sum(self.most_bits[self.keys[node]] for node in example)
            more = min(max(self.open_bits(place) for place in side) for side in places)
            bound = counts[0] * counts[1] * self.decay ** len(example) * self.best(held, more)
        return Growth(
            value, bound, counts, partial(self.nodes.fragment, example), partial(self.grow, places)
        )

    def open_bits(self, place: _Place) -> float:
        growable = {child for node in place.used for child in self.growable(node)}
        return sum(self.ahead[node] for node in place.open if node in growable)

    def best(self, held: float, more: float) -> float:
        """The most that L^t (held + the bits of t more rules) can be."""
        best, t = self.decay * (held + min(more, self.dearest)), 1
        while t * self.dearest < more:
            t += 1
            if (value := self.decay**t * (held + min(more, t * self.dearest))) < best:
                break
            best = value
        return best

    def grow(self, places: _Places) -> Iterator[Growth]:
        children = self.nodes.children
        for at in reversed(range(len(places[0][0].open))):
            by_key: dict[int, _Places] = defaultdict(lambda: ([], []))
            for side in (0, 1):
                for used, leaves in places[side]:
                    if children[node := leaves[at]]:
                        grown = _Place((*used, node), (*children[node], *leaves[at + 1 :]))
                        by_key[self.keys[node]][side].append(grown)
            yield from (self.growth(grown) for grown in by_key.values() if all(grown))
