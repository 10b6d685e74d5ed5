"""Runs a user's own measure: a callable on two trees, or a subclass that defines ``pair``."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeAlias

import numpy as np

from .._util.arrays import Floats, Int64s
from ..corpus import Corpus
from ..tree import Forest, Tree
from ..tree.flat import Flat
from .calls import CallWorker, checked_call
from .inputs import Collection, Inputs, Labels
from .measure import EngineMeasure, Kernel, Measure
from .plan import AsymmetricError, Plan, Planner, cut
from .tiles import Shape

MeasureLike: TypeAlias = Measure | Callable[[Any, Any], float]

_TILE_SIDE = 32  # items; progress is reported between tiles
_CALL_WORK = 1200.0  # for an item, which makes a block 250 items square


def runnable(measure: object, *, callable_is_kernel: bool = False) -> EngineMeasure:
    """The measure itself, unless it is the user's own or overrides a built-in one."""
    kind: Any = type(measure)
    if isinstance(measure, Kernel):
        if kind.pair is EngineMeasure.pair and kind.__call__ is Kernel.__call__:
            return measure  # type: ignore[return-value]
        return CustomMeasure(measure.__call__, measure)
    if isinstance(measure, Measure):
        if kind.pair is EngineMeasure.pair:
            return measure  # type: ignore[return-value]
        return CustomMeasure(measure.pair, measure)
    if isinstance(measure, type) or not callable(measure):
        raise TypeError(
            f"expected a measure such as EditDistance() or a callable on two trees, not {measure!r}"
        )
    return CustomMeasure(measure, Kernel() if callable_is_kernel else Measure())


def is_kernel(measure: EngineMeasure) -> bool:
    return isinstance(measure.source if isinstance(measure, CustomMeasure) else measure, Kernel)


@dataclass(frozen=True)
class CustomMeasure(EngineMeasure):
    function: Callable[[Any, Any], float]
    source: Measure  # says what kind of measure the function is, and what it takes

    def __post_init__(self) -> None:
        for name in ("symmetric", "greater_is_closer"):
            object.__setattr__(self, name, getattr(self.source, name))

    def _item(self, value: Any) -> Tree | Forest:
        return self.source._item(value)

    def _corpus(self, items: Iterable[Any]) -> Corpus:
        return self.source._corpus(items)

    def _scoring(self, labels: Labels) -> None:
        return None

    def _large_pair(self, a: Any, b: Any, cutoff: float, workers: int | None) -> float:
        return checked_call(self.function, self._item(a), self._item(b))

    def _collection(self, flat: Flat) -> Collection:
        return _Objects(flat)

    def _planner(self, inputs: Inputs) -> Planner:
        return _CallPlanner(self, inputs)


class _Objects(Collection):
    @cached_property
    def trees(self) -> list[Tree | Forest]:
        return list(Corpus._from_flat(self.flat))

    @cached_property
    def work(self) -> Floats:
        """A call may be slow, so a file's blocks are small, and its progress is saved often."""
        return np.full(len(self), _CALL_WORK)

    def prepare(self) -> None:
        super().prepare()
        self.trees  # noqa: B018


class _CallPlanner(Planner):
    def __init__(self, measure: CustomMeasure, inputs: Inputs) -> None:
        self._measure, self._inputs = measure, inputs

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        measure, inputs = self._measure, self._inputs
        # If only i < j is wanted, nothing stands for its reverse.
        if (symmetric or shape == Shape.TRIANGLE) and not (measure.symmetric or inputs.upper):
            raise AsymmetricError(f"{type(measure.source).__name__}.symmetric is not True")
        first = [inputs.rows.trees[row] for row in rows.tolist()]
        second = [inputs.columns.trees[column] for column in columns.tolist()]
        worker = partial(CallWorker, measure.function, first, second, inputs.upper)
        row_cuts, column_cuts = (
            cut(np.ones(len(x)), math.inf, _TILE_SIDE) for x in (rows, columns)
        )
        orders = np.arange(len(rows)), np.arange(len(columns))
        return Plan(shape, *orders, row_cuts, column_cuts, worker, cells=0, backwards=False)
