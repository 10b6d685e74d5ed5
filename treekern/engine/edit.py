"""Plans edit distance jobs: which side goes in the lanes, in what order, in which cells."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats, Int64s
from .._core.edit_tiles import LaneWorker, PairWorker
from .._core.shapes import order_by_shape, subforests, total_costs
from .._core.strings import Traversals
from .._core.tiles import Shape
from .costs import Costs
from .cpu import VECTOR_BYTES, instruction_set
from .inputs import Collection, Inputs
from .plan import Plan, cut

# Tile sides, in subforests and in items. A worker packs a band of columns once and keeps it, and
# merges a strip of rows for every tile: so bands are the longer side.
_STRIP, _STRIP_ITEMS = 4_000, 128
_BAND, _BAND_ITEMS = 40_000, 1024
_PAIRED_CELLS, _PAIRED_ITEMS = 1e6, 1024
# A tile with its own rename table has at most about this many nodes on each side.
_TABLE_SIDE = 1_000
_CALL_CELLS = 1_000  # what a call to the user's cost is counted as
_SPLIT_ITEMS = 256
MOST_LANE_NODES = 1_500  # past which the lanes leave a column to be solved pair by pair

_CELL_LIMITS = (2**8 - 1, 2**15 - 1, 2**31 - 1)  # of uint8, int16 and int32; then comes float64


class Shapes(Collection):
    """What the edit distance works out about a collection, whatever the costs."""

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
    def ranks(self) -> Int64s:
        """Each item's place in that order."""
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(len(self))
        return ranks

    @cached_property
    def traversals(self) -> Traversals:
        return Traversals(self.items, self.order, None)

    def totals(self, costs: Floats, uniform: bool) -> Floats:
        with np.errstate(over="ignore"):
            return self.sizes * costs[0] if uniform else total_costs(costs, self.items)


@dataclass(frozen=True)
class EditJob:
    """What a ``PairWorker`` reads."""

    row_side: Shapes
    column_side: Shapes
    costs: Costs
    rows: Int64s  # items, in the plan's order
    columns: Int64s
    vector_bytes: int
    cutoff: float = math.inf
    mirrored: bool = False  # a table made for a tile must then be symmetric


class EditRoutine:
    """A value above the ``cutoff`` may come out as any value that is."""

    def __init__(self, inputs: Inputs, costs: Costs) -> None:
        self.rows: Shapes = inputs.rows
        self.columns: Shapes = inputs.columns
        self.costs, self.cutoff = costs, math.inf
        self.vector_bytes = VECTOR_BYTES[instruction_set()]

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        """The cost of deleting each row, and of inserting each column."""
        costs, uniform = self.costs, self.costs.uniform
        return self.rows.totals(costs.remove, uniform), self.columns.totals(costs.insert, uniform)

    def job(self, rows: Int64s, columns: Int64s) -> EditJob:
        return EditJob(
            self.rows, self.columns, self.costs, rows, columns, self.vector_bytes, self.cutoff
        )

    def prepare(self, run: Callable[[Plan], None]) -> None:
        pass

    def split(self, rows: Int64s, columns: Int64s) -> list[Int64s]:
        """The largest columns differ too much to fill their packs. Apart, they can be rows."""
        places = np.argsort(self.columns.work[columns], kind="stable").astype(np.int64)
        if min(len(rows), len(columns)) < _SPLIT_ITEMS or callable(self.costs.rename):
            return [places]
        return np.split(places, [len(places) * 7 // 8])

    def cut_rows(self, side: Shapes, rows: Int64s) -> Int64s:
        if callable(self.costs.rename):
            return cut(side.sizes[rows], _TABLE_SIDE, _BAND_ITEMS)
        return cut(side.work[rows], _STRIP, _STRIP_ITEMS)

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, mirrored: bool = False) -> Plan:
        if shape == Shape.PAIRED:
            return self.plan_pairs(rows, columns)[0]
        if mirrored := mirrored or shape == Shape.TRIANGLE:
            self.costs.require_symmetric()
        costs, first, second, totals = self.costs, self.rows, self.columns, self._totals
        works = first.work[rows], second.work[columns]
        transposed = shape != Shape.TRIANGLE and self._time(*works[::-1]) < self._time(*works)
        if transposed:
            costs, totals = costs.transposed(), totals[::-1]
            first, second, rows, columns = second, first, columns, rows

        # In a triangle the smaller tree of each pair is the column, so it sets the cell width.
        row_order = np.argsort(first.ranks[rows]).astype(np.int64)
        column_order = row_order
        if shape != Shape.TRIANGLE:
            column_order = np.argsort(second.ranks[columns]).astype(np.int64)
        rows, columns = rows[row_order], columns[column_order]
        sizes = first.sizes[rows], second.sizes[columns]
        cell_bytes = _cell_bytes(costs, sizes, (totals[0][rows], totals[1][columns]))
        cells = float(works[0].sum()) * float(works[1].sum())
        if callable(costs.rename):
            column_cuts, cells = self.cut_rows(second, columns), cells * _CALL_CELLS
        else:
            lanes = np.where(sizes[1] > MOST_LANE_NODES, 0, self.vector_bytes // cell_bytes)
            column_cuts = cut(second.work[columns], _BAND, _BAND_ITEMS, np.maximum(1, lanes))
        job = EditJob(first, second, costs, rows, columns, self.vector_bytes, self.cutoff, mirrored)
        worker = partial(LaneWorker, job, totals, cell_bytes, len(self.rows.flat.vocabulary))
        cuts = self.cut_rows(first, rows), column_cuts
        return Plan(shape, row_order, column_order, *cuts, worker, cells, transposed)

    def plan_pairs(self, rows: Int64s, columns: Int64s) -> tuple[Plan, EditJob]:
        cells = self.rows.work[rows] * self.columns.work[columns] + 100
        order = np.argsort(cells, kind="stable").astype(np.int64)
        per_tile = callable(self.costs.rename)
        cuts = cut(cells[order], _PAIRED_CELLS, 1 if per_tile else _PAIRED_ITEMS)
        job = self.job(rows[order], columns[order])
        total = float(cells.sum()) * (_CALL_CELLS if per_tile else 1)
        return Plan(Shape.PAIRED, order, order, cuts, cuts, partial(PairWorker, job), total), job

    def _time(self, row_work: Floats, column_work: Floats) -> float:
        """A pack takes as long as its largest tree, however few of its lanes are filled."""
        lanes = max(1, self.vector_bytes // (2 if self.costs.whole else 8))
        return float(row_work.sum() * np.sort(column_work)[::-lanes].sum())


def _cell_bytes(
    costs: Costs, sizes: tuple[Int64s, Int64s], totals: tuple[Floats, Floats]
) -> NDArray[np.uint8]:
    """For each column, the narrowest cell that holds its gain against any row."""
    if not costs.whole:
        return np.full(len(sizes[1]), 8, np.uint8)
    # A mapped node gains at most its own cost and the dearest partner's.
    remove, insert = costs.remove.max(initial=0), costs.insert.max(initial=0)
    by_rows = (totals[0] + sizes[0] * insert).max(initial=0)
    gains = np.minimum(totals[1] + sizes[1] * remove, by_rows)
    widths = np.searchsorted(_CELL_LIMITS, np.maximum(gains, remove + insert))
    return np.asarray(1 << widths, np.uint8)
