"""Plans edit distance jobs: which side goes in the lanes, in what order, in which cells."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats, Int32s, Int64s
from .._core.edit_tiles import EditWorker
from .._core.flat import mirror, order_by_shape, subforests
from .._core.tiles import Shape
from .costs import Costs
from .cpu import VECTOR_BYTES, instruction_set
from .plan import Plan, Pool, cut

# Tile sides, in subforests and in items. A worker packs a band of columns once and keeps it, and
# merges a strip of rows for every tile: so bands are the longer side.
_STRIP, _STRIP_ITEMS = 4_000, 128
_BAND, _BAND_ITEMS = 40_000, 1024
_PAIRED_CELLS, _PAIRED_ITEMS = 1e6, 1024
# A tile with its own rename table has at most about this many nodes on each side.
_TABLE_SIDE = 1_000
_CALL_CELLS = 1_000  # what a call to the user's cost is counted as
_SPLIT_ITEMS = 256
_ALONE = 1_500  # nodes past which the lanes leave a column to be solved pair by pair

_CELL_LIMITS = (2**8 - 1, 2**15 - 1, 2**31 - 1)  # of uint8, int16 and int32; then comes float64


@dataclass(frozen=True)
class EditJob:
    """What an ``EditWorker`` reads."""

    shapes: tuple[Int32s, Int32s, Floats, Int64s]  # labels, sizes, subforests by direction; offsets
    costs: Costs
    rows: Int64s  # items, in the plan's order
    columns: Int64s
    cell_bytes: NDArray[np.uint8]  # per column
    vector_bytes: int
    normalize: bool
    cutoff: float = math.inf
    mirrored: bool = False  # a table made for a tile must then be symmetric


class EditRoutine:
    def __init__(self, pool: Pool, costs: Costs, normalize: bool) -> None:
        self.flat, self.costs, self.normalize = pool.flat, costs, normalize
        self._vector_bytes = VECTOR_BYTES[instruction_set()]
        self.nodes = np.diff(pool.flat.offsets)
        self._subforests = subforests(pool.flat.sizes, pool.flat.offsets)
        self.work: Floats = self._subforests.min(axis=0) + 1

    @cached_property
    def _both_directions(self) -> tuple[Int32s, Int32s]:
        labels, sizes = mirror(self.flat.labels, self.flat.sizes, self.flat.offsets)
        return np.stack([self.flat.labels, labels]), np.stack([self.flat.sizes, sizes])

    def prepare(self, run: Callable[[Plan], None]) -> None:
        pass

    def split(self, rows: Int64s, columns: Int64s) -> list[Int64s]:
        """The largest columns differ too much to fill their packs. Apart, they can be rows."""
        places = np.argsort(self.work[columns], kind="stable").astype(np.int64)
        if min(len(rows), len(columns)) < _SPLIT_ITEMS or callable(self.costs.rename):
            return [places]
        return np.split(places, [len(places) * 7 // 8])

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, mirrored: bool = False) -> Plan:
        if shape == Shape.PAIRED:
            return self.plan_pairs(rows, columns)[0]
        return self.plan_matrix(rows, columns, shape, mirrored=mirrored)[0]

    def plan_matrix(
        self,
        rows: Int64s,
        columns: Int64s,
        shape: Shape,
        order: Callable[[Int64s], Int64s] | None = None,
        band_share: float = 1,
        mirrored: bool = False,
    ) -> tuple[Plan, EditJob]:
        """``order`` must sort by size first."""
        costs, transposed, order = self.costs, False, order or self._order
        if mirrored := mirrored or shape == Shape.TRIANGLE:
            costs.require_symmetric()
        if shape != Shape.TRIANGLE and self._lane_work(columns, rows) < self._lane_work(
            rows, columns
        ):
            costs, transposed, rows, columns = costs.transposed(), True, columns, rows

        # In a triangle the smaller tree of each pair is the column, so it sets the cell width.
        row_order = order(rows)
        column_order = row_order if shape == Shape.TRIANGLE else order(columns)
        rows, columns = rows[row_order], columns[column_order]
        cell_bytes = self._cell_bytes(costs, rows, columns)
        cells = float(self._subforests[:, rows].sum(axis=1).min() + len(rows))
        cells *= float(self._subforests[:, columns].sum(axis=1).min() + len(columns))
        if callable(costs.rename):
            row_cuts = cut(self.nodes[rows], _TABLE_SIDE, _BAND_ITEMS)
            column_cuts = cut(self.nodes[columns], _TABLE_SIDE, _BAND_ITEMS)
            cells *= _CALL_CELLS
        else:
            lanes = np.where(self.nodes[columns] > _ALONE, 0, self._vector_bytes // cell_bytes)
            band = _BAND * band_share, math.ceil(_BAND_ITEMS * band_share)
            row_cuts = cut(self.work[rows], _STRIP, _STRIP_ITEMS)
            column_cuts = cut(self.work[columns], *band, np.maximum(1, lanes))
        shapes = *self._both_directions, self._subforests, self.flat.offsets
        job = EditJob(shapes, costs, rows, columns, cell_bytes, self._vector_bytes, self.normalize)
        job = replace(job, mirrored=mirrored)
        orders, cuts = (row_order, column_order), (row_cuts, column_cuts)
        return Plan(shape, *orders, *cuts, partial(EditWorker, job), cells, transposed), job

    def plan_pairs(
        self, rows: Int64s, columns: Int64s, cutoff: float = math.inf
    ) -> tuple[Plan, EditJob]:
        cells = (self._subforests[:, rows] * self._subforests[:, columns]).min(axis=0) + 100
        order = np.argsort(cells, kind="stable").astype(np.int64)
        per_tile = callable(self.costs.rename)
        cuts = cut(cells[order], _PAIRED_CELLS, 1 if per_tile else _PAIRED_ITEMS)
        shapes = self.flat.labels[None], self.flat.sizes[None], self._subforests, self.flat.offsets
        items = rows[order], columns[order]
        job = EditJob(shapes, self.costs, *items, np.empty(0, np.uint8), 0, self.normalize, cutoff)
        total = float(cells.sum()) * (_CALL_CELLS if per_tile else 1)
        return Plan(Shape.PAIRED, order, order, cuts, cuts, partial(EditWorker, job), total), job

    def _order(self, items: Int64s) -> Int64s:
        """By size and shape, so that the trees of a pack walk in step."""
        mirrored = int(self._subforests[:, items].sum(axis=1).argmin())
        return order_by_shape(self._both_directions[1][mirrored], self.flat.offsets, items)

    def _lane_work(self, rows: Int64s, columns: Int64s) -> float:
        """A pack takes as long as its largest tree, however few of its lanes are filled."""
        lanes = max(1, self._vector_bytes // (2 if self.costs.whole else 8))
        return float(self.work[rows].sum() * np.sort(self.work[columns])[::-lanes].sum())

    def _cell_bytes(self, costs: Costs, rows: Int64s, columns: Int64s) -> NDArray[np.uint8]:
        """For each column, the narrowest cell that holds its gain against any row."""
        if not costs.whole:
            return np.full(len(columns), 8, np.uint8)
        # A mapped node gains at most its own cost and the dearest partner's.
        remove, insert = costs.remove.max(initial=0), costs.insert.max(initial=0)
        by_rows = (costs.remove_all[rows] + self.nodes[rows] * insert).max(initial=0)
        gains = np.minimum(costs.insert_all[columns] + self.nodes[columns] * remove, by_rows)
        widths = np.searchsorted(_CELL_LIMITS, np.maximum(gains, remove + insert))
        return np.asarray(1 << widths, np.uint8)
