"""What the layers share: two foreign trees, their costs, and the engine's answers about them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Integral
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from .. import EditDistance, Forest, Tree, UnorderedDistance, Vectorized, distance
from .._util.arrays import Floats
from ..backend import from_postorder, map_nodes, map_unordered
from ._bridge import ask_pairs, walk

Cost = Callable[..., Any]
Kind = type[EditDistance] | type[UnorderedDistance]
ROUNDING = 1e-6  # a rename cost so far below 0 is 0: `1 - cosine` gives such values


class Walked(NamedTuple):
    nodes: list[Any]  # in postorder; one object may stand in two places
    sizes: list[int]

    @staticmethod
    def of(roots: Iterable[Any], children: Callable[[Any], Iterable[Any]]) -> Walked:
        return Walked(*walk(roots, children))


class Comparison:
    """``kinds`` holds the types of the costs, which decide the type of a layer's result."""

    a: Walked
    b: Walked
    kinds: set[type]
    _items: tuple[Tree | Forest, Tree | Forest]
    _measure: EditDistance | UnorderedDistance

    def distance(self) -> float:
        return distance(*self._items, self._measure)

    @property
    def integral(self) -> bool:
        return all(issubclass(kind, Integral | np.bool_) for kind in self.kinds)

    def pairs(self, textbook: bool = False) -> Iterator[tuple[int | None, int | None, float]]:
        """(node of a, node of b, cost) for each operation, in postorder."""
        found = map_nodes(self._measure, *self._items, textbook)
        partners, a_costs, b_costs = found.partners, found.a_costs, found.b_costs
        following = 0
        for node, partner in enumerate(partners):
            yield from ((None, k, b_costs[k]) for k in range(following, partner))
            following = max(following, partner + 1)
            yield node, partner if partner >= 0 else None, a_costs[node]
        yield from ((None, k, b_costs[k]) for k in range(following, len(b_costs)))

    def unordered_partners(self) -> list[int]:
        """For an ``UnorderedDistance``: each node of a's partner, or -1."""
        return map_unordered(self._measure, *self._items)[0]

    def node_pairs(self, textbook: bool = False) -> Iterator[tuple[Any, Any, float]]:
        for i, j, cost in self.pairs(textbook):
            yield (
                None if i is None else self.a.nodes[i],
                None if j is None else self.b.nodes[j],
                cost,
            )


class ByLabels(Comparison):
    """Constant costs. Unhashable labels raise ``TypeError``."""

    def __init__(
        self,
        a: Walked,
        b: Walked,
        labels: tuple[list[Any], list[Any]],
        costs: tuple[Any, Any, Any],
        kind: Kind = EditDistance,
    ) -> None:
        self.a, self.b, self.kinds = a, b, set(map(type, costs))
        self._items = from_postorder(labels[0], a.sizes), from_postorder(labels[1], b.sizes)
        self._measure = kind(*costs)


class ByCallbacks(Comparison):
    """Each callback is asked once a node or pair. Nodes with one key, not None, rename alike."""

    def __init__(
        self,
        a: Walked,
        b: Walked,
        costs: tuple[Cost, Cost, Cost],
        key: Callable[[Any], Hashable] | None = None,
        kind: Kind = EditDistance,
    ) -> None:
        self.a, self.b, (delete, insert, rename) = a, b, costs
        answers = [*map(delete, a.nodes), *map(insert, b.nodes)]
        (rows, first), (columns, second) = _distinct(a.nodes, key), _distinct(b.nodes, key)
        table, self.kinds = ask_pairs(rename, first, second)
        self.kinds.update(map(type, answers))
        n = len(a.nodes)
        indels = [
            *_checked("delete", answers[:n], a.nodes),
            *_checked("insert", answers[n:], b.nodes),
        ]
        if not table.min(initial=0) >= 0:
            table[(table < 0) & (table >= -ROUNDING)] = 0
            for i, j in np.argwhere(~(table >= 0))[:1]:
                _checked("rename", [table[i, j]], [(first[i], second[j])])
        if table.max(initial=0) > (most := 2 * sum(indels) + 1):  # infinity forbids a rename
            np.minimum(table, most, out=table)

        def renames(old: list[_Label], new: list[_Label]) -> Floats:
            part: Floats = table.take([row for row, _ in old], 0)
            return part.take([column for column, _ in new], 1)

        labels = list(zip(rows + columns, indels, strict=True))
        self._items = from_postorder(labels[:n], a.sizes), from_postorder(labels[n:], b.sizes)
        self._measure = kind(_indel, _indel, Vectorized(renames))


_Label = tuple[int, float]  # a node's row or column in the table, and its own cost
_indel = itemgetter(1)


def _checked(name: str, answers: list[Any], nodes: list[Any]) -> list[float]:
    """Costs as floats. The engine would refuse the same ones, but could not name the node."""
    costs = np.asarray(answers, np.float64)
    for k in np.flatnonzero(~((costs >= 0) & (costs < math.inf)))[:1]:
        call = f"{name}({nodes[k]!r})"
        raise ValueError(f"a cost must be finite and not negative, but {call} is {answers[k]}")
    return list(costs.tolist())


def _distinct(
    nodes: list[Any], key: Callable[[Any], Hashable] | None
) -> tuple[list[int], list[Any]]:
    """Each node's place in a list that has one node for each key."""
    if key is None:
        return list(range(len(nodes))), nodes
    places: dict[Hashable, int] = {}
    numbers, examples = [], list[Any]()
    for node in nodes:
        name = key(node)
        numbers.append(len(examples) if name is None else places.setdefault(name, len(examples)))
        if numbers[-1] == len(examples):
            examples.append(node)
    return numbers, examples
