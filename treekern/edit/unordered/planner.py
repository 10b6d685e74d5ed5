"""Cuts a matrix of unordered distances into tiles."""

from __future__ import annotations

from functools import partial

import numpy as np

from ..._util.arrays import Int64s
from ...engine.inputs import Collection, Inputs
from ...engine.paired import plan_pairs
from ...engine.plan import Plan, Planner, cut
from ...engine.tiles import Shape
from .solver import UnorderedScoring
from .tiles import UnorderedWorker

# Tile sides, in nodes and in items. Larger tiles share more subtrees, but their labels less.
_STRIP, _STRIP_ITEMS = 4_000, 512
_PANEL, _PANEL_ITEMS = 4_000, 512
_TABLE_SIDE = 1_000  # nodes, where each tile has its own table of rename costs


class UnorderedPlanner(Planner):
    def __init__(self, inputs: Inputs, scoring: UnorderedScoring) -> None:
        self._inputs, self._scoring = inputs, scoring

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        inputs, scoring = self._inputs, self._scoring
        if shape == Shape.PAIRED:
            return plan_pairs(inputs, scoring, rows, columns, self.cutoff)
        if symmetric := symmetric or shape == Shape.TRIANGLE:
            scoring.require_symmetric()
        row_order, row_cuts, n = self._axis(inputs.rows, rows, _STRIP, _STRIP_ITEMS)
        column_order, column_cuts, m = self._axis(inputs.columns, columns, _PANEL, _PANEL_ITEMS)
        sides = inputs.rows.items, inputs.columns.items, rows[row_order], columns[column_order]
        worker = partial(UnorderedWorker, scoring, *sides, symmetric, self.cutoff)
        cells = 2 * n * m * scoring.cell_time
        return Plan(shape, row_order, column_order, row_cuts, column_cuts, worker, cells)

    def _axis(
        self, side: Collection, items: Int64s, most_nodes: int, most_items: int
    ) -> tuple[Int64s, Int64s, float]:
        """The items' order, their cuts, and their nodes. Items of one size have most in common."""
        sizes = side.sizes[items] + 1
        order = np.argsort(sizes, kind="stable")
        most_nodes = _TABLE_SIDE if self._scoring.costs.table_for else most_nodes
        return order, cut(sizes[order], most_nodes, most_items), float(sizes.sum())
