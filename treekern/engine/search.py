"""Runs the jobs that keep only near pairs, with the lower bounds that the costs allow."""

from __future__ import annotations

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats, Int64s
from .._core.nearest import NearestSink
from .._core.search_tiles import BOX_SIZE, SearchWorker, histograms
from .._core.tiles import Shape
from .._core.within import WithinSink
from .costs import Traits
from .edit import EditJob, EditRoutine
from .matrix import Options, by_symmetry
from .plan import Plan, Pool, Routine
from .run import continued, reporter, run

_SAMPLE = 2_000  # pairs that show whether the histograms rule out most
_PRUNABLE = 0.02  # of all items: with more neighbours, the bounds cost more than they save
_UNEVEN = 4_000  # subforests of a tree whose tiles, if left to the end, would idle other threads
_NEAREST_BAND = 0.5  # of a matrix's: narrower bands bring the limits down sooner


class Bounds:
    """What a ``SearchWorker`` reads, in the plan's order. A limit of -1 wants nothing."""

    def __init__(self, routine: EditRoutine, job: EditJob, counts: NDArray[np.uint8]) -> None:
        self._job, self._boxes = job, np.arange(0, len(job.columns), BOX_SIZE)
        self.row_counts, self.column_counts = counts[job.rows], counts[job.columns]
        self.box_least = np.minimum.reduceat(self.column_counts, self._boxes)
        self.box_most = np.maximum.reduceat(self.column_counts, self._boxes)
        self.box_totals = np.maximum.reduceat(job.costs.insert_all[job.columns], self._boxes)
        self.column_sizes = routine.nodes[job.columns].astype(np.int32)
        self.row_sizes = routine.nodes[job.rows].astype(np.int32)
        self.row_work, self.column_work = routine.work[job.rows], routine.work[job.columns]
        self.row_totals = job.costs.remove_all[job.rows]
        rename = job.costs.rename
        discounted = isinstance(rename, Traits) and rename.marks is not None
        self.indel = job.costs.least_indel * (getattr(rename, "discount", 1) if discounted else 1)

    def set_limits(self, rows: Floats, columns: Floats) -> None:
        self.row_limits, self.column_limits = rows, columns
        self.box_limits = np.maximum.reduceat(columns, self._boxes)
        most = float(max(rows.max(), columns.max())) * self._job.costs.unit * (1 + 1e-9)
        bounded = self.indel > 0 and not self._job.normalize
        self.reach_in_size = most / self.indel if bounded else math.inf


def within(
    routine: EditRoutine, pool: Pool, limit: float, upper: bool, options: Options
) -> tuple[Int64s, Int64s, Floats]:
    if not (len(pool.rows) and len(pool.columns)):
        return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
    counts = histograms(routine.flat.labels, routine.flat.offsets)

    def by_histogram(items: Int64s) -> Int64s:
        return np.lexsort((*counts[items, 15::-1].T, routine.nodes[items])).astype(np.int64)

    # That order makes tight boxes, but packs the lanes worse, so it is for sparse results only.
    rng = np.random.default_rng(0)
    a, b = (counts[rng.choice(items, _SAMPLE)].astype(int) for items in (pool.rows, pool.columns))
    per_count = min(routine.costs.least_indel, routine.costs.rename_range[0] / 2)
    sparse = np.mean(np.abs(a - b).sum(axis=1) * per_count <= limit * routine.costs.unit) < 0.02

    def search(shape: Shape) -> tuple[Int64s, Int64s, Floats]:
        order = by_histogram if sparse and not routine.normalize else None
        plan, job = routine.plan_matrix(pool.rows, pool.columns, shape, order)
        bounds = Bounds(routine, job, counts)
        bounds.set_limits(np.full(len(job.rows), limit), np.full(len(job.columns), -1.0))
        sink = WithinSink(plan.row_order, plan.column_order, plan.transposed, limit, upper)
        plan = replace(plan, new_worker=partial(SearchWorker, job, bounds))
        run(plan, sink, options.workers, options.progress)
        return sink.result()

    return by_symmetry(upper, search)


def nearest(
    routine: Routine, pool: Pool, k: int, exclude_self: bool, options: Options
) -> tuple[Floats, Int64s]:
    """The least distances, or the greatest kernel values."""
    if not (len(pool.rows) and k):
        return np.empty((len(pool.rows), k)), np.empty((len(pool.rows), k), np.int64)
    edits = routine if isinstance(routine, EditRoutine) else None
    bounded = k <= max(10, _PRUNABLE * len(pool.columns))
    # Small trees are fairly near to all others, so meeting them first leaves less to select from.
    backwards = bool(edits and edits.work.max() > _UNEVEN)

    def search(shape: Shape) -> tuple[Floats, Int64s]:
        if edits and bounded:
            plan, job = edits.plan_matrix(pool.rows, pool.columns, shape, None, _NEAREST_BAND)
        else:
            plan = routine.plan(pool.rows, pool.columns, shape)
        plan, done = replace(plan, backwards=backwards), 0
        places = plan.row_order, plan.column_order, plan.transposed
        sink = NearestSink(*places, k, 1 if edits else -1, exclude_self)
        with reporter(options.progress) as report:
            for part in _rounds(edits, plan, job, sink) if edits and bounded else [plan]:
                done += run(part, sink, options.workers, continued(report, done, plan.n_pairs))
        return sink.result()

    return by_symmetry(pool.rows is pool.columns, search)


def _rounds(routine: EditRoutine, plan: Plan, job: EditJob, sink: NearestSink) -> Iterator[Plan]:
    """Tiles of like sizes come first, then ever less like ones.

    Limits are read between rounds only, so no value depends on the threads' timing.
    """
    bounds = Bounds(routine, job, histograms(routine.flat.labels, routine.flat.offsets))
    middles = (plan.row_cuts[:-1] + plan.row_cuts[1:]) // 2
    if plan.shape != Shape.TRIANGLE:
        middles = np.searchsorted(bounds.column_sizes, routine.nodes[job.rows[middles]])
    homes = np.searchsorted(plan.column_cuts[:-1], middles, "right") - 1
    inner, outer = 0, 1
    while inner < len(plan.column_cuts) - 1:
        rows, columns = np.full(len(job.rows), -1.0), np.full(len(job.columns), -1.0)
        limits = sink.limits()
        if not plan.transposed:
            rows = limits[plan.row_order]
        if plan.transposed or plan.shape == Shape.TRIANGLE:
            columns = limits[plan.column_order]
        bounds.set_limits(rows, columns)
        bands = homes[:, None] + np.array([1 - outer, 1 - inner, inner, outer], np.int64)
        yield replace(plan, new_worker=partial(SearchWorker, job, bounds), bands=bands)
        inner, outer = outer, 2 * outer
