"""Plans edit distance jobs: which side goes in the lanes, in what order, in which cells."""

from __future__ import annotations

import math
from functools import cached_property, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Floats, Int32s, Int64s
from ..engine.inputs import Collection, Inputs
from ..engine.paired import plan_pairs
from ..engine.plan import Plan, Planner, cut
from ..engine.tiles import Shape
from .costs import Costs
from .lanes import LaneWorker
from .shapes import order_by_shape, subforests
from .simd import LARGEST_IN_LANES, vector_bytes

# Tile sides, in subforests and in items. A worker packs a panel of columns once and keeps it, and
# merges a strip of rows for every tile: so panels are the longer side.
_STRIP, _STRIP_ITEMS = 4_000, 128
_PANEL, _PANEL_ITEMS = 40_000, 1024
_TABLE_SIDE = 1_000  # about the most nodes on each side of a tile with its own rename table
_SPLIT_ITEMS = 256
_LANE_SPEED = 10  # integer cells in the time that the engine reckons for one

_CELL_LIMITS = (2**8 - 1, 2**15 - 1, 2**31 - 1)  # of uint8, int16 and int32; then comes float64


class EditCollection(Collection):
    """What the edit distance works out about a collection, whatever the costs."""

    def prepare(self) -> None:
        super().prepare()
        self.order, self.work  # noqa: B018

    @cached_property
    def subforests(self) -> Floats:
        """[mirrored, item]: the forests that the DP visits."""
        return subforests(self.items)

    @cached_property
    def work(self) -> Floats:
        work: Floats = self.subforests.min(axis=0) + 1
        return work

    @cached_property
    def order(self) -> Int64s:
        """The items by size and shape, so that the trees of a pack walk in step."""
        return order_by_shape(self.items, bool(self.subforests.sum(axis=1).argmin()))

    @cached_property
    def used_labels(self) -> Int32s:
        """As the lanes meet them, so that they read a table of rename costs from left to right."""
        return self.items.labels_of(self.order)

    @cached_property
    def sorted_sizes(self) -> Int64s:
        return self.sizes[self.order]

    @cached_property
    def ranks(self) -> Int64s:
        """Each item's place in that order."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(self))
        return ranks


class Axis(NamedTuple):
    """The rows or the columns of a plan."""

    shapes: EditCollection
    items: Int64s  # in the plan's order
    order: Int64s  # each one's place in the list that was planned
    totals: Floats  # per item of the collection: the cost of deleting or inserting all of it


class Panels(NamedTuple):
    cuts: Int64s
    cell_bytes: NDArray[np.uint8]  # per column
    packed: dict[object, object] | None  # in an index: the panels that workers have packed


class EditPlanner(Planner):
    """A value above the ``cutoff`` may come out as any value that is."""

    def __init__(self, inputs: Inputs, costs: Costs) -> None:
        self.rows: EditCollection = inputs.rows
        self.columns: EditCollection = inputs.columns
        self.inputs, self.costs, self.cutoff = inputs, costs, math.inf
        self.vector_bytes = vector_bytes()

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        return self.costs.totals(self.rows.items, False), self.costs.totals(
            self.columns.items, True
        )

    def _keeps_panels(self, rows: Int64s, columns: Int64s) -> bool:
        """Whether a few rows meet all of an index, where packing would be most of the work."""
        whole_index = self.columns.kept is not None and len(columns) == len(self.columns)
        return whole_index and len(rows) < _STRIP_ITEMS <= len(columns) and not self.costs.table_for

    def split(self, rows: Int64s, columns: Int64s) -> list[Int64s]:
        """The largest columns differ too much to fill their packs. Apart, they can be rows."""
        if min(len(rows), len(columns)) < _SPLIT_ITEMS or self.costs.table_for:
            return super().split(rows, columns)
        places = np.argsort(self.columns.work[columns], kind="stable")
        return np.split(places, [len(places) * 7 // 8])

    def cut_rows(self, shapes: EditCollection, items: Int64s) -> Int64s:
        if self.costs.table_for:
            return cut(shapes.sizes[items], _TABLE_SIDE, _PANEL_ITEMS)
        return cut(shapes.work[items], _STRIP, _STRIP_ITEMS)

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        if shape == Shape.PAIRED:
            return plan_pairs(self.inputs, self.costs, rows, columns, self.cutoff)
        if symmetric := symmetric or shape == Shape.TRIANGLE:
            self.costs.require_symmetric()
        # In a triangle the smaller tree of each pair is the column, so it sets the cell width.
        first = _axis(self.rows, rows, self._totals[0])
        second = _axis(self.columns, columns, self._totals[1])
        works = self.rows.work[rows], self.columns.work[columns]
        transposed = False
        if shape == Shape.RECTANGLE and self._keeps_panels(rows, columns):
            panels = self._kept_panels(second)
        else:
            if shape == Shape.RECTANGLE and self._is_quicker_transposed(*works):
                transposed, first, second = True, second, first
            panels = self._panels(
                second, self._most_gains(first, transposed).max(initial=0), transposed
            )
        worker = partial(LaneWorker, self, first, second, panels, transposed, symmetric)
        cells = float(works[0].sum()) * float(works[1].sum()) * self.costs.cell_time
        if self.vector_bytes and self.costs.integral:
            cells /= _LANE_SPEED
        cuts = self.cut_rows(first.shapes, first.items), panels.cuts
        return Plan(shape, first.order, second.order, *cuts, worker, cells, transposed)

    def _most_gains(self, axis: Axis, inserted: bool) -> Floats:
        """Per item. A mapped node gains at most its own cost and the dearest partner's."""
        partner = self.costs.most_remove if inserted else self.costs.most_insert
        with np.errstate(over="ignore"):
            return axis.totals[axis.items] + axis.shapes.sizes[axis.items] * partner

    def _panels(self, columns: Axis, by_rows: float, transposed: bool) -> Panels:
        gains = np.minimum(self._most_gains(columns, not transposed), by_rows)
        return self._cut_columns(columns, gains, None)

    def _kept_panels(self, columns: Axis) -> Panels:
        """Their cells hold the gain against any row, so later queries can use them too."""
        costs, kept = self.costs, self.columns.kept
        assert kept is not None
        per_node = costs.most_remove + costs.most_insert if costs.integral else math.inf
        found: tuple[object, Panels] | None = kept.get("panels")
        if found is None or found[0] != (per_node, self.vector_bytes):
            gains = np.maximum(columns.shapes.sizes[columns.items], 1) * per_node
            found = (per_node, self.vector_bytes), self._cut_columns(columns, gains, {})
            kept["panels"] = found
        return found[1]

    def _cut_columns(
        self, columns: Axis, gains: Floats, packed: dict[object, object] | None
    ) -> Panels:
        """Each column gets the narrowest cell that holds its gain."""
        costs, shapes, items = self.costs, columns.shapes, columns.items
        least = costs.most_remove + costs.most_insert if costs.integral else math.inf
        cell_bytes = (1 << np.searchsorted(_CELL_LIMITS, np.maximum(gains, least))).astype(np.uint8)
        if costs.table_for:
            return Panels(self.cut_rows(shapes, items), cell_bytes, packed)
        lanes = np.where(shapes.sizes[items] > LARGEST_IN_LANES, 0, self.vector_bytes // cell_bytes)
        cuts = cut(shapes.work[items], _PANEL, _PANEL_ITEMS, np.maximum(1, lanes))
        return Panels(cuts, cell_bytes, packed)

    def _is_quicker_transposed(self, row_work: Floats, column_work: Floats) -> bool:
        return self._time(column_work, row_work) < self._time(row_work, column_work)

    def _time(self, row_work: Floats, column_work: Floats) -> float:
        """A pack takes as long as its largest tree, however few of its lanes are filled."""
        lanes = max(1, self.vector_bytes // (2 if self.costs.integral else 8))
        return float(row_work.sum() * np.sort(column_work)[::-lanes].sum())


def _axis(shapes: EditCollection, items: Int64s, totals: Floats) -> Axis:
    if len(items) == len(shapes):  # all of them, in some order
        places = np.empty_like(items)
        places[items] = np.arange(len(items))
        return Axis(shapes, shapes.order, places[shapes.order], totals)
    order = np.argsort(shapes.ranks[items])
    return Axis(shapes, items[order], order, totals)
