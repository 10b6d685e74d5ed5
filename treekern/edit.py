"""The edit distance between ordered forests."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ._core.small_pair import small_distance
from .engine.costs import price
from .engine.edit import EditRoutine
from .engine.plan import Pool
from .engine.renames import Vectorized
from .measure import Distance, check_number
from .tree import Tree, as_item

__all__ = ["EditDistance", "Vectorized"]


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

    def _routine(self, pool: Pool) -> EditRoutine:
        return EditRoutine(pool, price(pool, self.delete, self.insert, self.rename), self.normalize)

    @cached_property
    def _constants(self) -> tuple[float, float, float, bool] | None:
        if callable(self.delete) or callable(self.insert) or callable(self.rename):
            return None
        return float(self.delete), float(self.insert), float(self.rename), bool(self.normalize)

    def _pair(self, a: Any, b: Any, cutoff: float) -> float | None:
        if self._constants is None:
            return None
        if type(a) is not Tree or type(b) is not Tree:
            a, b = as_item(a), as_item(b)
        return small_distance(a, b, self._constants, cutoff)
