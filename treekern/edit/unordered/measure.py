"""The edit distance between trees whose children have no order."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ..._util.public import public
from ...engine.inputs import Inputs, Labels
from ...engine.measure import Vectorized
from ..mapping import NodeMapping
from ..measure import Arranged, EditDistance, ScriptMeasure
from .arrange import arrange
from .mapping import map_unordered
from .planner import UnorderedPlanner
from .solver import UnorderedScoring


@public()
@dataclass(frozen=True)
class UnorderedDistance(ScriptMeasure):
    """The edit distance between trees in which the order of children does not count.

    This is Zhang's constrained distance (1996): the least cost of deletions, insertions and
    renames that map disjoint subtrees to disjoint subtrees. Without that constraint the problem
    is NP-hard. The roots of a forest have no order either.

    Parameters
    ----------
    delete, insert : float or callable, default 1
        The cost of deleting or inserting a node, or a function that gives it for a label.
    rename : float, callable or Vectorized, default 1
        The cost of changing a label, as in ``EditDistance``.
    normalize : bool, default False
        Divide by the cost of deleting all of the first tree and inserting all of the second,
        which gives a value from 0 to 1.
    ordered : callable, optional
        Tells from a label whether that node's children have an order, as a JSON array's do.
        Where it holds for both of two nodes, their children are aligned in order.

    Raises
    ------
    ValueError
        If a cost is negative, infinite or NaN. A function's values are checked when it is used.
    TypeError
        If a cost is neither a number nor a function, or ``ordered`` is not a function.

    Examples
    --------
    >>> tk.distance("{a{b}{c{d}}}", "{a{c{d}}{b}}", tk.UnorderedDistance())
    0.0
    >>> json = tk.UnorderedDistance(ordered=lambda label: label == "[]")
    >>> tk.distance(tk.from_json({"a": [1, 2], "b": 3}), tk.from_json({"z": [2, 1], "b": 3}), json)
    3.0
    """

    delete: float | Callable[[Any], float] = 1
    insert: float | Callable[[Any], float] = 1
    rename: float | Callable[[Any, Any], float] | Vectorized = 1
    normalize: bool = False
    ordered: Callable[[Any], object] | None = None

    def __post_init__(self) -> None:
        self._edits()  # which checks the costs
        if isinstance(self.ordered, Vectorized) or not (
            self.ordered is None or callable(self.ordered)
        ):
            raise TypeError(f"ordered must be a function of one label, not {self.ordered!r}")

    def _edits(self) -> EditDistance:
        """The ordered distance with the same costs."""
        return EditDistance(self.delete, self.insert, self.rename, self.normalize)

    @property
    def symmetric(self) -> bool | None:  # type: ignore[override]
        """Whether both directions cost the same. None if a cost is a function: each call checks."""
        return self._edits().symmetric

    @cached_property
    def _fixed_scoring(self) -> UnorderedScoring | None:  # type: ignore[override]
        costs = self._edits()._fixed_scoring if self.ordered is None else None
        return None if costs is None else UnorderedScoring(costs, None)

    def _scoring(self, labels: Labels) -> UnorderedScoring:
        return self._fixed_scoring or UnorderedScoring(
            self._edits()._scoring(labels), self._ordered_labels(labels)
        )

    def _ordered_labels(self, labels: Labels) -> bytes | None:
        """A flag for each label. An index asks about its own labels once."""
        if (ordered := self.ordered) is None:
            return None
        vocabulary, kept = labels.vocabulary, labels.kept
        known: bytes = b"" if kept is None else kept.get("ordered", b"")
        new = range(len(known), len(vocabulary))
        flags = known + bytes([bool(ordered(vocabulary[label])) for label in new])
        if kept is not None:
            kept["ordered"] = flags[: len(labels.column_labels)]
        return flags

    def _planner(self, inputs: Inputs) -> UnorderedPlanner:
        return UnorderedPlanner(inputs, self._scoring(inputs))

    def _align(self, a: Any, b: Any) -> tuple[Arranged, Arranged, NodeMapping]:
        a, b = self._item(a), self._item(b)
        return (a, None), *arrange(a, b, *map_unordered(self, a, b))
