"""Plans edit distance jobs: which side goes in the lanes, in what order, in which cells."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Int64s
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

_CELL_LIMITS = (2**8 - 1, 2**15 - 1, 2**31 - 1)  # of uint8, int16 and int32; then comes float64


class EditRoutine:
    def __init__(self, pool: Pool, costs: Costs, normalize: bool) -> None:
        flat = pool.flat
        self._costs, self._normalize = costs, normalize
        self._vector_bytes = VECTOR_BYTES[instruction_set()]
        self._nodes = np.diff(flat.offsets)
        labels, sizes = mirror(flat.labels, flat.sizes, flat.offsets)
        self._sizes = np.stack([flat.sizes, sizes])
        self._offsets = flat.offsets
        self._subforests = subforests(flat.sizes, flat.offsets)
        self._work = self._subforests.min(axis=0) + 1
        self._shapes = np.stack([flat.labels, labels]), self._sizes, self._subforests, flat.offsets

    def prepare(self, run: Callable[[Plan], None]) -> None:
        pass

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape) -> Plan:
        if shape == Shape.PAIRED:
            return self._plan_pairs(rows, columns)
        costs, transposed = self._costs, False
        if shape == Shape.TRIANGLE:
            costs.require_symmetric()
        elif self._lane_work(columns, rows) < self._lane_work(rows, columns):
            costs, transposed, rows, columns = costs.transposed(), True, columns, rows

        # In a triangle the smaller tree of each pair is the column, so it sets the cell width.
        row_order = self._order(rows)
        column_order = row_order if shape == Shape.TRIANGLE else self._order(columns)
        rows, columns = rows[row_order], columns[column_order]
        cell_bytes = self._cell_bytes(costs, rows, columns)
        cells = float(self._subforests[:, rows].sum(axis=1).min() + len(rows))
        cells *= float(self._subforests[:, columns].sum(axis=1).min() + len(columns))
        if callable(costs.rename):
            row_cuts = cut(self._nodes[rows], _TABLE_SIDE, _BAND_ITEMS)
            column_cuts = cut(self._nodes[columns], _TABLE_SIDE, _BAND_ITEMS)
            cells *= _CALL_CELLS
        else:
            lanes = np.maximum(1, self._vector_bytes // cell_bytes)
            row_cuts = cut(self._work[rows], _STRIP, _STRIP_ITEMS)
            column_cuts = cut(self._work[columns], _BAND, _BAND_ITEMS, lanes)
        worker = self._worker(costs, rows, columns, cell_bytes)
        return Plan(
            shape, row_order, column_order, row_cuts, column_cuts, worker, cells, transposed
        )

    def _plan_pairs(self, rows: Int64s, columns: Int64s) -> Plan:
        cells = (self._subforests[:, rows] * self._subforests[:, columns]).min(axis=0) + 1
        order = np.argsort(cells, kind="stable").astype(np.int64)
        per_tile = callable(self._costs.rename)
        cuts = cut(cells[order], _PAIRED_CELLS, 1 if per_tile else _PAIRED_ITEMS)
        worker = self._worker(self._costs, rows[order], columns[order], np.empty(0, np.uint8))
        total = float(cells.sum()) * (_CALL_CELLS if per_tile else 1)
        return Plan(Shape.PAIRED, order, order, cuts, cuts, worker, total)

    def _worker(
        self, costs: Costs, rows: Int64s, columns: Int64s, cell_bytes: NDArray[np.uint8]
    ) -> Callable[[], EditWorker]:
        options = cell_bytes, self._vector_bytes, self._normalize
        return partial(EditWorker, self._shapes, costs, rows, columns, *options)

    def _order(self, items: Int64s) -> Int64s:
        """By size and shape, so that the trees of a pack walk in step."""
        mirrored = int(self._subforests[:, items].sum(axis=1).argmin())
        return order_by_shape(self._sizes[mirrored], self._offsets, items)

    def _lane_work(self, rows: Int64s, columns: Int64s) -> float:
        """A pack takes as long as its largest tree, however few of its lanes are filled."""
        lanes = max(1, self._vector_bytes // (2 if self._costs.whole else 8))
        return float(self._work[rows].sum() * np.sort(self._work[columns])[::-lanes].sum())

    def _cell_bytes(self, costs: Costs, rows: Int64s, columns: Int64s) -> NDArray[np.uint8]:
        """For each column, the narrowest cell that holds its gain against any row."""
        if not costs.whole:
            return np.full(len(columns), 8, np.uint8)
        # A mapped node gains at most its own cost and the dearest partner's.
        remove, insert = costs.remove.max(initial=0), costs.insert.max(initial=0)
        by_rows = (costs.remove_all[rows] + self._nodes[rows] * insert).max(initial=0)
        gains = np.minimum(costs.insert_all[columns] + self._nodes[columns] * remove, by_rows)
        widths = np.searchsorted(_CELL_LIMITS, np.maximum(gains, remove + insert))
        return np.asarray(1 << widths, np.uint8)
