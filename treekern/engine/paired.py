"""Plans the jobs in which row k meets column k alone."""

from __future__ import annotations

import math
from functools import partial

import numpy as np

from .._util.arrays import Floats, Int64s
from .inputs import Inputs
from .plan import Plan, cut
from .run import run
from .scorer import PairWorker, Scoring
from .sinks import ArraySink
from .tiles import Shape

_TILE_CELLS, _TILE_PAIRS = 2e6, 2048


def plan_pairs(
    inputs: Inputs, scoring: Scoring, rows: Int64s, columns: Int64s, cutoff: float = math.inf
) -> Plan:
    cells = 6.0 * inputs.rows.sizes[rows] * inputs.columns.sizes[columns] + 100
    cuts, order = cut(cells, _TILE_CELLS, _TILE_PAIRS), np.arange(len(rows))
    sides = inputs.rows.items, inputs.columns.items
    worker = partial(PairWorker, scoring, *sides, rows, columns, cutoff)
    total = float(cells.sum()) * scoring.cell_time
    return Plan(Shape.PAIRED, order, order, cuts, cuts, worker, total)


def score_pairs(
    inputs: Inputs,
    scoring: Scoring,
    rows: Int64s,
    columns: Int64s,
    workers: int | None,
    cutoff: float = math.inf,
) -> Floats:
    places, values = np.arange(len(rows)), np.empty(len(rows))
    plan = plan_pairs(inputs, scoring, rows, columns, cutoff)
    run(plan, ArraySink(values, places, places), workers)
    return values
