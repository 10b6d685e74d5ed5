"""Search by edit distance.

Each strip of queries first tries lower bounds (``queries.pyx``). Those for which the bounds leave
too many pairs are "crowded", and go through the matrix, against the columns of a fitting size.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats, Int64s
from .._core.queries import NearestWorker, WithinWorker
from .._core.segments import Segments
from .._core.strings import Traversals
from .._core.tiles import Shape, Sink, Worker
from .._core.within import WithinSink
from .edit import MOST_LANE_NODES, EditRoutine
from .matrix import Options, by_symmetry
from .plan import AsymmetricError, Plan
from .run import Report, reporter, run
from .search import select_nearest

_PRUNABLE = 0.04  # of all items: with more neighbours, the bounds cost more than they save
_FEW_QUERIES = 16  # for which packing the lanes, or hashing the segments, does not pay
_FEW_ITEMS = 500  # that are scanned as quickly as their segments are looked up
_SLACK = 1 + 1e-9  # bounds give way to rounding


def within(
    routine: EditRoutine, limit: float, upper: bool, options: Options
) -> tuple[Int64s, Int64s, Floats]:
    """Every (i, j, distance) up to the limit; with ``upper``, only those with i < j."""
    queries, items, costs = routine.rows, routine.columns, routine.costs
    routine.cutoff, rows, index = limit, queries.order, _traversals(routine)
    symmetric = upper and _is_symmetric(routine)
    sizes = items.sizes[items.order]
    smallest, largest = _size_range(routine, queries.sizes[rows])
    firsts, ends = sizes.searchsorted(smallest), sizes.searchsorted(largest, "right")
    if symmetric:
        ends = np.arange(len(rows))
    segments = None
    if len(rows) > _FEW_QUERIES and len(items) > _FEW_ITEMS and costs.least_edit > 0:
        segments = _segments(routine, index, sizes)
    budgets, crowded = _budgets(routine, rows, firsts, ends), np.zeros(len(rows), np.uint8)
    job, windows = routine.job(rows, items.order), (firsts, ends)
    worker = partial(
        WithinWorker, job, index, budgets, crowded, segments, windows, upper, symmetric
    )
    sink = WithinSink(len(queries), len(items), limit, upper)
    total = len(rows) * (len(rows) + 1) // 2 if upper else len(rows) * len(items)

    def by_matrix(shape: Shape) -> WithinSink:
        """A triangle keeps the strips of the first pass, and so its share of the pairs."""
        own = sink
        if shape == Shape.TRIANGLE and not symmetric:  # a tile may yet find the costs unequal
            own = WithinSink(len(rows), len(rows), limit, upper)
        chosen, columns = rows, rows
        if shape != Shape.TRIANGLE:
            chosen, columns = rows[left], items.order[firsts[left[0]] : ends[left[-1]]]
        plan = routine.plan(chosen, columns, shape)
        if plan.transposed:
            chosen, columns = columns, chosen
        chosen, columns = chosen[plan.row_order], columns[plan.column_order]
        bands = _bands_in_range(routine, plan, chosen, columns)
        if shape == Shape.TRIANGLE:
            bands[crowded[plan.row_cuts[:-1]] == 0] = 0
        own.expect(chosen, columns, plan.transposed)
        run(replace(plan, bands=bands), own, options.workers, _last_part(report, crowded, total))
        return own

    with reporter(options.progress) as report:
        _run_queries(routine, rows, worker, sink, options.workers, report, crowded, total)
        if (left := np.flatnonzero(crowded)).size and symmetric:
            sink = by_matrix(Shape.TRIANGLE)
        elif left.size:
            sink = by_symmetry(upper and left.size == len(rows), by_matrix)
        report(total, total)
    return sink.result()


def nearest(
    routine: EditRoutine, k: int, exclude_self: bool, options: Options
) -> tuple[Floats, Int64s]:
    queries, items, costs = routine.rows, routine.columns, routine.costs
    rows, columns, square = queries.order, items.order, queries is items
    values, indices = np.empty((len(rows), k)), np.empty((len(rows), k), np.int64)
    crowded, budgets, total = np.zeros(len(rows), np.uint8), None, len(rows) * len(items)
    if len(rows) > _FEW_QUERIES:
        # No neighbour is further than the k-th smallest item is when nothing is kept.
        sizes, own = items.sizes[columns], queries.sizes[rows]
        reach = _ratio(costs.most_indel, 0 if costs.normalize else costs.least_indel)
        ends = sizes.searchsorted(own + (own + sizes[k - 1 + exclude_self] + 1) * reach, "right")
        budgets = _budgets(routine, rows, np.zeros_like(ends), ends) / (1 + square)
        if k > _PRUNABLE * len(items):
            crowded[own <= MOST_LANE_NODES] = True
    skipped = int(crowded.sum())
    with reporter(options.progress) as report:
        if len(tried := rows[skipped:]):
            job, index = routine.job(tried, columns), _traversals(routine)
            limits = None if budgets is None else budgets[skipped:], crowded[skipped:]
            worker = partial(NearestWorker, job, index, *limits, values, indices, exclude_self)
            _run_queries(routine, tried, worker, Sink(), options.workers, report, crowded, total)
        if (left := np.flatnonzero(crowded)).size:
            chosen, columns = rows[left], columns[: ends[left[-1]]]
            most_are_left = 2 * queries.work[chosen].sum() > queries.work.sum()
            if square and most_are_left and sizes[-1] <= MOST_LANE_NODES:
                chosen = columns = np.arange(len(rows))
            found = select_nearest(
                routine,
                chosen,
                columns,
                k,
                greatest=False,
                exclude_self=exclude_self,
                workers=options.workers,
                progress=_last_part(report, crowded, total),
            )
            if chosen is columns:
                values, indices = found
            else:
                values[chosen], indices[chosen] = found
        report(total, total)
    return values, indices


def _traversals(routine: EditRoutine) -> Traversals:
    items, kinds = routine.columns, routine.costs.kinds
    return items.traversals if kinds is None else Traversals(items.items, items.order, kinds)


def _is_symmetric(routine: EditRoutine) -> bool:
    """Whether that is known before any pair is computed."""
    try:
        routine.costs.require_symmetric()
    except AsymmetricError:
        return False
    return not callable(routine.costs.rename)


def _ratio(dividend: float, divisor: float) -> float:
    return dividend / divisor * _SLACK if divisor else math.inf


def _size_range(routine: EditRoutine, sizes: Int64s) -> tuple[NDArray[Any], NDArray[Any]]:
    """The least and the greatest size of an item within the cutoff of an item of each size."""
    costs = routine.costs
    if not costs.normalize:
        reach = _ratio(routine.cutoff * costs.unit, costs.least_indel)
        return sizes - reach, sizes + reach
    share = _ratio(routine.cutoff * costs.most_indel, costs.least_indel)
    if not share < 1:
        return sizes - math.inf, sizes + math.inf
    return sizes * (1 - share) / (1 + share), sizes * (1 + share) / (1 - share)


def _segments(routine: EditRoutine, index: Traversals, sizes: Int64s) -> Segments | None:
    """The better of the two kinds of table, unless neither would rule out most pairs."""
    costs = routine.costs
    starts = np.flatnonzero(np.diff(sizes, prepend=-1, append=-1))
    own = sizes[starts[:-1]]
    units = np.full(len(own), float(costs.unit))
    if costs.normalize:
        units = costs.most_indel * (own + _size_range(routine, own)[1])
    with np.errstate(over="ignore", invalid="ignore"):
        operations = np.floor(units * _ratio(routine.cutoff, costs.least_edit))
    tables = (Segments(index, costs.kinds, starts, operations, both) for both in (True, False))
    best = min(tables, key=lambda table: table.expected)
    return best.fill() if best.expected < 0.5 * np.sum(np.diff(starts) ** 2.0) else None


def _budgets(routine: EditRoutine, rows: Int64s, firsts: Int64s, ends: Int64s) -> Floats:
    """The estimated nanoseconds of each query's row of the matrix, over a range of ranks."""
    queries, items, costs = routine.rows, routine.columns, routine.costs
    cell = 2 if not routine.vector_bytes else 0.1 if costs.whole else 0.35
    sums = np.append(0, np.cumsum(items.work[items.order]))
    packing = 20 * sums[-1] / max(1, len(rows))
    budgets = cell * queries.work[rows] * (sums[ends] - sums[firsts]) + 8 * (ends - firsts)
    # The lanes do not take large trees, whose pairs must keep their own bounds.
    return np.where(queries.sizes[rows] > MOST_LANE_NODES, math.inf, budgets + packing + 1000)


def _bands_in_range(routine: EditRoutine, plan: Plan, rows: Int64s, columns: Int64s) -> Int64s:
    """For each strip, the bands that hold a column of a size within the cutoff."""
    first, second = (routine.rows, routine.columns)[:: -1 if plan.transposed else 1]
    smallest, largest = _size_range(routine, first.sizes[rows])
    sizes, cuts = second.sizes[columns], plan.column_cuts
    starts = sizes[cuts[1:] - 1].searchsorted(smallest[plan.row_cuts[:-1]])
    ends = sizes[cuts[:-1]].searchsorted(largest[plan.row_cuts[1:] - 1], "right")
    return np.column_stack([starts, ends]).astype(np.int64)


def _run_queries(
    routine: EditRoutine,
    rows: Int64s,
    new_worker: Callable[[], Worker],
    sink: Sink,
    workers: int | None,
    report: Report,
    crowded: NDArray[np.uint8],
    total: int,
) -> None:
    cuts, at_once = routine.cut_rows(routine.rows, rows), int(crowded.sum())
    cells = float(routine.rows.work[rows].sum()) * float(routine.columns.work.sum()) / 10
    cells *= 1000 if callable(routine.costs.rename) else 1
    settled = 0

    def report_queries(done: int, _: int) -> None:
        nonlocal settled
        settled = max(settled, done + at_once - int(crowded.sum()))
        report(total * settled // max(1, len(crowded)), total)

    run(
        Plan(Shape.PAIRED, rows, rows, cuts, cuts, new_worker, cells), sink, workers, report_queries
    )


def _last_part(report: Report, crowded: NDArray[np.uint8], total: int) -> Report:
    share = total * int(crowded.sum()) // len(crowded)
    return lambda done, own: report(total - share + share * done // max(1, own), total)
