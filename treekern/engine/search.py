"""Keeps the near pairs of a matrix as its tiles come, for any measure."""

from __future__ import annotations

import numpy as np

from .._core.arrays import Floats, Int64s
from .._core.nearest import NearestSink
from .._core.tiles import Shape
from .matrix import by_symmetry
from .plan import Routine
from .run import Progress, run


def select_nearest(
    routine: Routine,
    rows: Int64s,
    columns: Int64s,
    k: int,
    *,
    greatest: bool,
    exclude_self: bool,
    workers: int | None,
    progress: Progress,
) -> tuple[Floats, Int64s]:
    """The best k columns of each row. If the two lists are one object, half the pairs are run."""
    excluded = rows if exclude_self else np.full(len(rows), -1, np.int64)

    def search(shape: Shape) -> tuple[Floats, Int64s]:
        plan = routine.plan(rows, columns, shape)
        if plan.transposed:
            places = columns[plan.row_order], plan.column_order
        else:
            places = plan.row_order, columns[plan.column_order]
        sink = NearestSink(*places, plan.transposed, k, -1 if greatest else 1, excluded)
        run(plan, sink, workers, progress)
        return sink.result()

    return by_symmetry(rows is columns, search)
