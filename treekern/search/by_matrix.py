"""Keeps the near pairs of a matrix as its tiles come, for any measure."""

from __future__ import annotations

import numpy as np

from .._util.arrays import Floats, Int64s
from ..engine.inputs import Inputs
from ..engine.matrix import Options, by_symmetry
from ..engine.plan import Planner
from ..engine.run import Progress, run
from ..engine.tiles import Shape
from .nearest_sink import NearestSink
from .within_sink import WithinSink


def select_nearest(
    planner: Planner,
    rows: Int64s,
    columns: Int64s,
    k: int,
    *,
    greatest: bool,
    exclude_self: bool,
    workers: int | None,
    progress: Progress,
) -> tuple[Floats, Int64s]:
    """The best k columns of each row. One list of all the items, given twice, halves the work."""
    excluded = rows if exclude_self else np.full(len(rows), -1, np.int64)

    def search(shape: Shape) -> tuple[Floats, Int64s]:
        plan = planner.plan(rows, columns, shape)
        if plan.transposed:
            places = columns[plan.row_order], plan.column_order
        else:
            places = plan.row_order, columns[plan.column_order]
        sink = NearestSink(*places, plan.transposed, k, -1 if greatest else 1, excluded)
        run(plan, sink, workers, progress)
        return sink.result()

    return by_symmetry(rows is columns, search)


def select_within(
    planner: Planner,
    inputs: Inputs,
    limit: float,
    options: Options,
    *,
    greatest: bool,
    rows: Int64s | None = None,
) -> tuple[Int64s, Int64s, Floats]:
    """Every (i, j, value) up to the limit, or down to it. By default, for all the rows."""
    n, m = len(inputs.rows), len(inputs.columns)
    chosen = np.arange(n) if rows is None else rows
    if not greatest:
        planner.cutoff = limit

    def search(shape: Shape) -> tuple[Int64s, Int64s, Floats]:
        plan = planner.plan(chosen, np.arange(m), shape)
        sink = WithinSink(n, m, limit, inputs.upper, greatest)
        if plan.transposed:
            sink.expect(plan.row_order, chosen[plan.column_order], True)
        else:
            sink.expect(chosen[plan.row_order], plan.column_order, False)
        run(plan, sink, options.workers, options.progress)
        return sink.result()

    return by_symmetry(inputs.upper and rows is None, search)
