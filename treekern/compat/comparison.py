"""What the layers share: two foreign trees, their costs, and the engine's answers about them."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from numbers import Integral
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np

from .. import EditDistance, Forest, Tree, UnorderedDistance, Vectorized, distance
from .._util.arrays import Floats
from ..backend import Renames, from_postorder, map_by_asking, map_nodes, map_unordered
from ._bridge import ask_pairs, first_invalid, traceback_order, walk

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

    def mapping(self) -> Any:
        """A cheapest one. Ties go to deleting and then to inserting, as in all three originals."""
        return map_nodes(self._measure, *self._items, textbook=True)

    def unordered_partners(self) -> list[int]:
        """For an ``UnorderedDistance``: each node of a's partner, or -1."""
        return map_unordered(self._measure, *self._items)[0]

    def node_pairs(self, defer: bool = False) -> list[tuple[Any, Any, float]]:
        """(node of a, node of b, cost) for each operation, in ``traceback_order``."""
        found, old, new = self.mapping(), [*self.a.nodes, None], [*self.b.nodes, None]
        a_costs, b_costs = found.a_costs, found.b_costs
        pairs = traceback_order(found.partners, self.a.sizes, self.b.sizes, defer)
        return [(old[i], new[j], a_costs[i] if i >= 0 else b_costs[j]) for i, j in pairs]


class ByAsking(Comparison):
    """``rename`` is asked only about pairs that can be in a cheapest mapping, and once at most.

    Nodes with one key, not None, rename alike.
    """

    def __init__(
        self,
        a: Walked,
        b: Walked,
        costs: tuple[Cost, Cost, Cost],
        key: Callable[[Any], Hashable] | None = None,
    ) -> None:
        self.a, self.b, (delete, insert, rename) = a, b, costs
        deletes, inserts = _asked("delete", delete, a.nodes), _asked("insert", insert, b.nodes)
        (rows, first), (columns, second) = _distinct(a.nodes, key), _distinct(b.nodes, key)
        self._mapping, self._distance, self.kinds = map_by_asking(
            (a.sizes, deletes, rows),
            (b.sizes, inserts, columns),
            Renames(rename, first, second, _repaired),
        )

    def distance(self) -> float:
        return self._distance

    def mapping(self) -> Any:
        return self._mapping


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
        self._measure = _constant(kind, *costs)  # type: ignore[arg-type]


@lru_cache(typed=True)
def _constant(kind: Kind, *costs: Any) -> EditDistance | UnorderedDistance:
    return kind(*costs)


class UnorderedByCallbacks(Comparison):
    """Each callback is asked once a node or pair."""

    def __init__(self, a: Walked, b: Walked, costs: tuple[Cost, Cost, Cost]) -> None:
        self.a, self.b, (delete, insert, rename) = a, b, costs
        answers = _asked("delete", delete, a.nodes) + _asked("insert", insert, b.nodes)
        table, self.kinds = ask_pairs(rename, a.nodes, b.nodes)
        self.kinds.update(map(type, answers))
        n, indels = len(a.nodes), list(map(float, answers))
        for i, j in np.argwhere(~(table >= 0)):
            table[i, j] = _repaired(table[i, j], a.nodes[i], b.nodes[j])
        if table.max(initial=0) > (most := 2 * sum(indels) + 1):  # infinity forbids a rename
            np.minimum(table, most, out=table)

        def renames(old: list[_Label], new: list[_Label]) -> Floats:
            part: Floats = table.take([row for row, _ in old], 0)
            return part.take([column for column, _ in new], 1)

        labels = list(zip([*range(n), *range(len(b.nodes))], indels, strict=True))
        self._items = from_postorder(labels[:n], a.sizes), from_postorder(labels[n:], b.sizes)
        self._measure = UnorderedDistance(_indel, _indel, Vectorized(renames))


_Label = tuple[int, float]  # a node's row or column in the table, and its own cost
_indel = itemgetter(1)


def _asked(name: str, cost: Cost, nodes: list[Any]) -> list[Any]:
    """Each node's cost. The engine would refuse the same ones, but could not name the node."""
    answers = [cost(node) for node in nodes]  # `map` would end early at a StopIteration
    if (k := first_invalid(answers)) >= 0:
        raise _refusal(f"{name}({nodes[k]!r})", answers[k])
    return answers


def _repaired(answer: Any, old: Any, new: Any) -> float:
    """For a rename cost that is negative or NaN."""
    if not answer >= -ROUNDING:
        raise _refusal(f"rename({old!r}, {new!r})", answer)
    return 0


def _refusal(call: str, answer: Any) -> ValueError:
    return ValueError(f"a cost must be finite and not negative, but {call} is {answer}")


def _distinct(
    nodes: list[Any], key: Callable[[Any], Hashable] | None
) -> tuple[list[int] | None, list[Any]]:
    """Each node's place in a list that has one node for each key. None is each one's own."""
    if key is None:
        return None, nodes
    places: dict[Hashable, int] = {}
    numbers, examples = [], list[Any]()
    for node in nodes:
        name = key(node)
        numbers.append(len(examples) if name is None else places.setdefault(name, len(examples)))
        if numbers[-1] == len(examples):
            examples.append(node)
    return numbers, examples
