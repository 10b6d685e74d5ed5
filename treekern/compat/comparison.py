"""What the layers share: two foreign trees, their costs, and the engine's answers about them."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator
from numbers import Integral
from typing import Any, NamedTuple

import numpy as np

from .._core.arrays import Floats, Int32s
from ..corpus import Flat
from ..edit import EditDistance
from ..engine.costs import Costs
from ..engine.edit import EditRoutine, Shapes
from ..engine.inputs import Inputs
from ..engine.matrix import Options, map_nodes, one_pair
from ..engine.renames import Table, check_costs
from ..pairwise import distance
from ..tree import from_postorder
from ._bridge import ask_pairs, walk

Cost = Callable[..., Any]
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

    def _routine(self) -> EditRoutine:
        raise NotImplementedError

    def distance(self) -> float:
        return one_pair(self._routine(), math.inf, Options())

    @property
    def whole(self) -> bool:
        return all(issubclass(kind, Integral | np.bool_) for kind in self.kinds)

    def pairs(self, textbook: bool = False) -> Iterator[tuple[int | None, int | None, float]]:
        """(node of a, node of b, cost) for each operation, in postorder."""
        partners, a_costs, b_costs = map_nodes(self._routine(), textbook)
        following = 0
        for node, partner in enumerate(partners):
            yield from ((None, k, b_costs[k]) for k in range(following, partner))
            following = max(following, partner + 1)
            yield node, partner if partner >= 0 else None, a_costs[node]
        yield from ((None, k, b_costs[k]) for k in range(following, len(b_costs)))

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
        self, a: Walked, b: Walked, labels: tuple[list[Any], list[Any]], costs: tuple[Any, Any, Any]
    ) -> None:
        self.a, self.b, self.kinds = a, b, set(map(type, costs))
        self._items = from_postorder(labels[0], a.sizes), from_postorder(labels[1], b.sizes)
        self._measure = EditDistance(*costs)

    def distance(self) -> float:
        return distance(*self._items, self._measure)

    def _routine(self) -> EditRoutine:
        inputs = self._measure._inputs(self._items[:1], self._items[1:], paired=True)
        return self._measure._routine(inputs)


class ByCallbacks(Comparison):
    """Each callback is asked once a node or pair. Nodes with one key, not None, rename alike."""

    def __init__(
        self,
        a: Walked,
        b: Walked,
        costs: tuple[Cost, Cost, Cost],
        key: Callable[[Any], Hashable] | None = None,
    ) -> None:
        self.a, self.b, (delete, insert, rename) = a, b, costs
        answers = [*map(delete, a.nodes), *map(insert, b.nodes)]
        (rows, first), (columns, second) = _distinct(a.nodes, key), _distinct(b.nodes, key)
        table, self.kinds = ask_pairs(rename, first, second)
        self.kinds.update(map(type, answers))
        n, m = len(a.nodes), len(b.nodes)
        remove = check_costs("delete", answers[:n], a.nodes)
        add = check_costs("insert", answers[n:], b.nodes)
        total = float(remove.sum() + add.sum())
        if not table.min(initial=0) >= 0:
            table[(table < 0) & (table >= -ROUNDING)] = 0
            check_costs("rename", np.where(table == math.inf, 0, table), first, second)
        if (most := float(table.max(initial=0))) > 2 * total + 1:  # infinity forbids a rename
            np.minimum(table, most := 2 * total + 1, out=table)

        # Each node is a label of its own.
        labels = np.arange(n + m, dtype=np.int32)
        self._inputs = Inputs(_one_item(labels[:n], a.sizes), _one_item(labels[n:], b.sizes), True)
        each: Floats = np.concatenate([remove, add])
        places = np.array([row * len(second) for row in rows] + columns, np.int64)
        self._costs = Costs(
            remove=each,
            insert=each,
            rename=Table(table.reshape(-1), places, places, labels[:n], labels[n:]),
            whole=self.whole and total < 2**50,
            rename_range=(0, most),
        )

    def _routine(self) -> EditRoutine:
        return EditRoutine(self._inputs, self._costs)


def _one_item(labels: Int32s, sizes: list[int]) -> Shapes:
    offsets = np.array([0, len(sizes)], np.int64)
    return Shapes(Flat((), labels, np.array(sizes, np.int32), offsets, None))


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
