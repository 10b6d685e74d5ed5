"""Distances that take an item as the set of its labels, each with a weight."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cached_property, partial
from typing import Any

import numpy as np

from .._util.arrays import Floats, Int64s
from ..engine.inputs import Inputs, Labels
from ..engine.measure import EngineMeasure
from ..engine.paired import plan_pairs
from ..engine.plan import Plan, Planner, cut
from ..engine.tiles import Shape
from ..tree.flat import starts
from .overlap import OverlapScoring, OverlapWorker

_STRIP, _PANEL = 32, 2048  # items
_GRID = 2.0**24  # sums of multiples of its inverse are exact, so equal sets are at exactly 0


class CosineDistance(EngineMeasure):
    """1 - the cosine between two items' weighted labels. No item may hold a label twice."""

    symmetric = True

    def _weight(self, label: Any) -> float:
        raise NotImplementedError

    def _scoring(self, labels: Labels) -> OverlapScoring:
        vocabulary, kept = labels.vocabulary, {} if labels.kept is None else labels.kept

        def squares(start: int, stop: int) -> Floats:
            weights = np.array([self._weight(vocabulary[k]) for k in range(start, stop)], float)
            rounded: Floats = np.ceil(weights**2 * _GRID) / _GRID
            return rounded

        if "squares" not in kept:  # an index weighs its own labels once
            kept["squares"] = squares(0, 0 if labels.kept is None else len(labels.column_labels))
        known = kept["squares"]
        return OverlapScoring(np.concatenate([known, squares(len(known), len(vocabulary))]))

    def _planner(self, inputs: Inputs) -> Planner:
        return _CosinePlanner(inputs, self._scoring(inputs))


class _CosinePlanner(Planner):
    def __init__(self, inputs: Inputs, scoring: OverlapScoring) -> None:
        self._inputs, self._scoring = inputs, scoring

    def prepare(self, run: Callable[[Plan], object]) -> None:
        if self._inputs.kept is not None:
            self._all_postings  # noqa: B018

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        inputs, squares = self._inputs, self._scoring.squares
        if shape == Shape.PAIRED:
            return plan_pairs(inputs, self._scoring, rows, columns)
        is_all = np.array_equal(columns, np.arange(len(inputs.columns)))
        postings = self._all_postings if is_all else self._postings(columns)
        worker = partial(OverlapWorker, squares, inputs.rows.items, rows, *postings)
        orders = np.arange(len(rows)), np.arange(len(columns))
        strips = cut(np.ones(len(rows)), math.inf, _STRIP)
        panels = cut(np.ones(len(columns)), math.inf, _PANEL)
        return Plan(shape, *orders, strips, panels, worker, 3.0 * len(rows) * len(columns))

    @cached_property
    def _all_postings(self) -> tuple[Int64s, Int64s, Floats]:
        kept = {} if self._inputs.kept is None else self._inputs.kept
        if "postings" not in kept:
            kept["postings"] = self._postings(np.arange(len(self._inputs.columns)))
        postings: tuple[Int64s, Int64s, Floats] = kept["postings"]
        return postings

    def _postings(self, columns: Int64s) -> tuple[Int64s, Int64s, Floats]:
        """Where each label's holders start; the holders, in order; each column's squared norm."""
        side = self._inputs.columns
        labels = side.flat.labels[side.flat.nodes_of(columns)]
        places = np.repeat(np.arange(len(columns)), side.sizes[columns])
        totals = np.bincount(places, self._scoring.squares[labels], len(columns)).astype(float)
        holders = np.append(places[np.argsort(labels, kind="stable")], 0)  # never empty
        return starts(np.bincount(labels)), holders, totals
