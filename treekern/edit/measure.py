"""The edit distance between ordered forests."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

from .._util.checks import check_number
from .._util.public import public
from ..engine.custom import MeasureLike, is_kernel, runnable
from ..engine.inputs import Inputs, Labels
from ..engine.measure import EngineMeasure, Vectorized
from ..tree import Forest, Tree
from ..tree.flat import Flat
from .costs import Costs
from .mapping import NodeMapping, map_nodes
from .planner import EditCollection, EditPlanner
from .simd import instruction_set

# A tree as it is compared; and its nodes' numbers in postorder, if they are not preorder's
Arranged: TypeAlias = tuple[Tree | Forest, list[int] | None]


class ScriptMeasure(EngineMeasure):
    """A distance that is the cost of some edits, which ``edit_script`` can list."""

    def _arranged(self, item: Any) -> Arranged:
        return self._item(item), None

    def _align(self, a: Any, b: Any) -> tuple[Arranged, Arranged, NodeMapping]:
        """A cheapest mapping. The second tree is arranged so that the mapping keeps the order."""
        raise NotImplementedError


class EditMeasure(ScriptMeasure):
    """A measure that the edit distance's algorithms compute. A subclass supplies the costs."""

    def _scoring(self, labels: Labels) -> Costs:
        raise NotImplementedError

    def _align(self, a: Any, b: Any) -> tuple[Arranged, Arranged, NodeMapping]:
        first, second = self._arranged(a), self._arranged(b)
        return first, second, map_nodes(self, first[0], second[0])

    def _collection(self, flat: Flat) -> EditCollection:
        return EditCollection(flat)

    def _planner(self, inputs: Inputs) -> EditPlanner:
        return EditPlanner(inputs, self._scoring(inputs))

    def _rounding(self) -> str:
        return instruction_set()


def check_costs(measure: Any) -> None:
    for name in ("delete", "insert", "rename"):
        cost = getattr(measure, name)
        if isinstance(cost, Vectorized) and name != "rename":
            raise TypeError(f"only rename can be Vectorized; {name} takes one label")
        if not callable(cost):
            check_number(f"the {name} cost", cost)


@public()
@dataclass(frozen=True)
class EditDistance(EditMeasure):
    """The tree edit distance: the least total cost of the edits that turn one tree into another.

    An edit deletes, inserts or renames one node. A deleted node's children take its place, and
    the order of children counts. Every cost must be finite and not negative.

    Parameters
    ----------
    delete, insert : float or callable, default 1
        The cost of deleting or inserting a node, or a function that gives it for a label.
    rename : float, callable or Vectorized, default 1
        The cost of changing a label. A number applies to unequal labels only. A function
        ``rename(old, new)`` is asked about equal labels too. Wrap it in ``Vectorized`` to be
        asked about two lists of labels at once.
    normalize : bool, default False
        Divide by the cost of deleting all of the first tree and inserting all of the second,
        which gives a value from 0 to 1.

    Raises
    ------
    ValueError
        If a cost is negative, infinite or NaN. A function's values are checked when it is used.
    TypeError
        If a cost is neither a number nor a function.

    Examples
    --------
    >>> tk.distance("{a{b}}", "{a}", tk.EditDistance(delete=3))
    3.0
    >>> ignore_case = tk.EditDistance(rename=lambda old, new: float(old.lower() != new.lower()))
    >>> tk.distance("{a{b}}", "{A{B}}", ignore_case)
    0.0
    >>> tk.distance("{a{b}}", "{a{c}}", tk.EditDistance(normalize=True))
    0.25
    """

    delete: float | Callable[[Any], float] = 1
    insert: float | Callable[[Any], float] = 1
    rename: float | Callable[[Any, Any], float] | Vectorized = 1
    normalize: bool = False

    def __post_init__(self) -> None:
        check_costs(self)

    @property
    def symmetric(self) -> bool | None:  # type: ignore[override]
        """Whether both directions cost the same. None if a cost is a function: each call checks."""
        return None if self._fixed_scoring is None else self.delete == self.insert

    def _scoring(self, labels: Labels) -> Costs:
        return self._fixed_scoring or Costs.by_label(
            labels, self.delete, self.insert, self.rename, self.normalize
        )

    @cached_property
    def _fixed_scoring(self) -> Costs | None:  # type: ignore[override]
        if callable(self.delete) or callable(self.insert) or callable(self.rename):
            return None
        return Costs.constant(self.delete, self.insert, self.rename, self.normalize)


UNIT_COSTS = EditDistance()


def as_measure(measure: MeasureLike | None) -> EngineMeasure:
    """What the engine runs for a ``measure=`` argument. The default is unit costs."""
    return UNIT_COSTS if measure is None else runnable(measure)


def as_distance(measure: MeasureLike | None) -> EngineMeasure:
    """The same, where a kernel would be a mistake."""
    if measure is None or type(measure) is EditDistance:
        return measure or UNIT_COSTS
    if is_kernel(found := runnable(measure)):
        raise TypeError(f"expected a distance measure, not {measure!r}; a kernel goes to gram")
    return found
