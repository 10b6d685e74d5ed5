"""The edit distance between ordered forests."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._core.small_pair import few_distances, small_distance
from .engine.costs import Costs, constant_costs, price
from .engine.cpu import is_forced
from .engine.edit import EditRoutine
from .engine.inputs import Inputs
from .engine.matrix import Options
from .engine.renames import Vectorized
from .measure import Distance, check_number
from .tree import Tree, as_item

__all__ = ["EditDistance", "Vectorized"]

_FEW_PAIRS = 2_000


@dataclass(frozen=True)
class EditDistance(Distance):
    """The least total cost of turning one forest into another.

    Each cost is a finite number that is not negative, or a callable on labels that returns one.
    A constant ``rename`` applies to unequal labels. A callable ``rename`` is asked about equal
    labels too; wrap it in ``Vectorized`` to be asked about two lists of labels at once.

    ``normalize`` divides by the cost of deleting all of the first forest and inserting all of the
    second, which gives a value from 0 to 1.
    """

    delete: float | Callable[[Any], float] = 1
    insert: float | Callable[[Any], float] = 1
    rename: float | Callable[[Any, Any], float] | Vectorized = 1
    normalize: bool = False

    def __post_init__(self) -> None:
        for name in ("delete", "insert", "rename"):
            cost = getattr(self, name)
            if isinstance(cost, Vectorized) and name != "rename":
                raise TypeError(f"only rename can be Vectorized; {name} takes one label")
            if not callable(cost):
                check_number(f"the {name} cost", cost)

    def _routine(self, inputs: Inputs) -> EditRoutine:
        costs = self._constant_costs or price(
            inputs, self.delete, self.insert, self.rename, self.normalize
        )
        return EditRoutine(inputs, costs)

    @cached_property
    def _constant_costs(self) -> Costs | None:
        if callable(self.delete) or callable(self.insert) or callable(self.rename):
            return None
        return constant_costs(self.delete, self.insert, self.rename, self.normalize)

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def _constants(self) -> tuple[float, float, float, bool] | None:
        if callable(self.delete) or callable(self.insert) or callable(self.rename):
            return None
        if max(self.delete, self.insert) > 1e300:  # the tile loop reports an overflow
            return None
        return float(self.delete), float(self.insert), float(self.rename), bool(self.normalize)

    def _pair(self, a: Any, b: Any, cutoff: float) -> float | None:
        if self._constants is None:
            return None
        if type(a) is not Tree or type(b) is not Tree:
            a, b = as_item(a), as_item(b)
        return small_distance(a, b, self._constants, cutoff)

    def _matrix(self, inputs: Inputs, options: Options, condensed: bool = False) -> NDArray[Any]:
        n, m, prices = len(inputs.rows), len(inputs.columns), self._constants
        plain = options.out is None and options.dtype is None and not options.progress
        if prices and plain and n * m < _FEW_PAIRS and not (inputs.paired or is_forced()):
            upper = inputs.square and prices[0] == prices[1]
            values = few_distances(inputs.rows.items, inputs.columns.items, prices, upper)
            if values is not None and not (condensed or upper):
                return values.reshape(n, m)
            if values is not None and upper:
                return values if condensed else _square(values, n)
        return super()._matrix(inputs, options, condensed)


def _square(condensed: NDArray[Any], n: int) -> NDArray[Any]:
    square, above = np.zeros((n, n)), np.less.outer(range(n), range(n))
    square[above] = square.T[above] = condensed
    return square
