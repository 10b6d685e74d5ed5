"""Search by edit distance.

Each strip of queries first tries lower bounds (``queries.pyx``). Those for which the bounds leave
too many pairs go through the matrix, against the columns of a fitting size.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from .._util.arrays import Floats, Int64s
from ..edit.planner import EditPlanner
from ..edit.simd import LARGEST_IN_LANES
from ..engine.matrix import Options, by_symmetry
from ..engine.plan import AsymmetricError, Plan
from ..engine.run import Report, reporter, run
from ..engine.tiles import Shape, Sink
from .bounds import Bounds, find_bounds, find_segments, ratio, size_range
from .by_matrix import select_nearest
from .queries import NearestWorker, QueryWorker, WithinWorker
from .within_sink import WithinSink

_PRUNABLE = 0.04  # of all items: with more neighbours, the bounds cost more than they save
_FEW_QUERIES = 16  # for which packing the lanes does not pay
_FEW_ITEMS = 500  # that are scanned as quickly as their segments are looked up
_MANY_ITEMS = 20_000  # from which an index makes a table of segments even for one query
_AT_ONCE = 2e7  # pairs of nodes
_SHORT_QUERY = 50  # nodes


class _Search:
    """One search's queries, in the order of their size, and how far it has come."""

    def __init__(self, planner: EditPlanner, options: Options, report: Report, total: int) -> None:
        self.planner, self.workers = planner, options.workers
        self.report, self.total = report, total
        self.rows = planner.rows.order
        self.needs_matrix = np.zeros(len(self.rows), np.uint8)
        self.budgets: Floats | None = None

    def set_budgets(self, firsts: Int64s, ends: Int64s, share: float = 1) -> None:
        """The estimated nanoseconds of each query's row of the matrix, over a range of ranks."""
        planner, queries, items = self.planner, self.planner.rows, self.planner.columns
        cell = 2 if not planner.vector_bytes else 0.1 if planner.costs.integral else 0.35
        sums = np.append(0, np.cumsum(items.work[items.order]))
        packing = 20 * sums[-1] / len(self.rows)
        row = cell * queries.work[self.rows] * (sums[ends] - sums[firsts]) + 8 * (ends - firsts)
        # The lanes do not take large trees, whose pairs must keep their own bounds.
        large = queries.sorted_sizes > LARGEST_IN_LANES
        self.budgets = np.where(large, math.inf, share * row + packing + 1000)

    def try_bounds(
        self, kind: Callable[..., QueryWorker], bounds: Bounds, sink: Sink, skipped: int = 0
    ) -> None:
        """Run all the queries but the first few."""
        limits = (
            None if self.budgets is None else self.budgets[skipped:],
            self.needs_matrix[skipped:],
        )
        settled = 0

        def report_queries(done: int, _: int) -> None:
            nonlocal settled
            settled = max(settled, done + skipped - int(self.needs_matrix.sum()))
            self.report(self.total * settled // len(self.rows), self.total)

        self.run_queries(kind, self.rows[skipped:], (bounds, *limits), sink, report_queries)

    def run_queries(
        self,
        kind: Callable[..., QueryWorker],
        rows: Int64s,
        limits: tuple[object, ...],
        sink: Sink,
        report: Report | None = None,
    ) -> None:
        planner, queries = self.planner, self.planner.rows
        worker = partial(kind, (planner.costs, queries.items, rows, *limits))
        cuts = planner.cut_rows(queries, rows)
        cells = float(queries.work[rows].sum()) * float(planner.columns.work.sum()) / 10
        plan = Plan(Shape.PAIRED, rows, rows, cuts, cuts, worker, cells * planner.costs.cell_time)
        run(plan, sink, self.workers, report or False)

    def report_matrix(self, done: int, own: int) -> None:
        share = self.total * int(self.needs_matrix.sum()) // len(self.rows)
        self.report(self.total - share + share * done // max(1, own), self.total)


def _is_tiny(planner: EditPlanner, options: Options) -> bool:
    """Whether the search is soon over however weak its bounds are, and so needs no plan."""
    queries, items = planner.rows, planner.columns
    if len(queries) > _FEW_QUERIES or options.progress:
        return False
    n_nodes = len(queries.flat.labels)
    if n_nodes * len(items.flat.labels) * planner.costs.cell_time > _AT_ONCE:
        return False
    # Deep trees take cubic time. A short query is spared the counting.
    return n_nodes <= _SHORT_QUERY or bool(queries.work.sum() * items.work.sum() <= 20 * _AT_ONCE)


def within(planner: EditPlanner, limit: float, options: Options) -> tuple[Int64s, Int64s, Floats]:
    """Every (i, j, distance) up to the limit."""
    queries, items, upper = planner.rows, planner.columns, planner.inputs.upper
    planner.cutoff, n = limit, len(queries)
    bounds = find_bounds(items, planner.costs, len(planner.inputs.vocabulary))
    symmetric = upper and _is_symmetric(planner)
    smallest, largest = size_range(planner, queries.sorted_sizes)
    firsts = items.sorted_sizes.searchsorted(np.ceil(smallest.clip(0)).astype(np.int64))
    ends = items.sorted_sizes.searchsorted(largest.clip(0, 2**40).astype(np.int64), "right")
    ends = np.arange(n) if symmetric else ends
    repeated = items.kept is not None and bounds.kinds is None and len(items) >= _MANY_ITEMS
    segments = None
    if (repeated or n > _FEW_QUERIES) and len(items) > _FEW_ITEMS and bounds.least_edit > 0:
        segments = find_segments(planner, bounds)
    kind = partial(
        WithinWorker,
        cutoff=limit,
        segments=segments,
        windows=(firsts, ends),
        upper=upper,
        symmetric=symmetric,
    )
    sink = WithinSink(n, len(items), limit, upper)
    if _is_tiny(planner, options):
        kind((planner.costs, queries.items, queries.order, bounds, None, None)).run_at_once(sink)
        return sink.result()

    def by_matrix(shape: Shape) -> WithinSink:
        """A triangle keeps the strips of the first pass, and so its share of the pairs."""
        own = sink
        if shape == Shape.TRIANGLE and not symmetric:  # a tile may yet find the costs unequal
            own = WithinSink(n, n, limit, upper)
        rows = columns = search.rows
        if shape != Shape.TRIANGLE:
            rows, columns = rows[left], items.order[firsts[left[0]] : ends[left[-1]]]
        plan = planner.plan(rows, columns, shape)
        if plan.transposed:
            rows, columns = columns, rows
        rows, columns = rows[plan.row_order], columns[plan.column_order]
        panels = _panels_in_range(planner, plan, rows, columns)
        if shape == Shape.TRIANGLE:
            panels[search.needs_matrix[plan.row_cuts[:-1]] == 0] = 0
        own.expect(rows, columns, plan.transposed)
        run(replace(plan, panels=panels), own, options.workers, search.report_matrix)
        return own

    with reporter(options.progress) as report:
        search = _Search(planner, options, report, n * (n + 1) // 2 if upper else n * len(items))
        if n > _FEW_QUERIES:
            search.set_budgets(firsts, ends)
        search.try_bounds(kind, bounds, sink)
        if (left := np.flatnonzero(search.needs_matrix)).size and symmetric:
            sink = by_matrix(Shape.TRIANGLE)
        elif left.size:
            sink = by_symmetry(upper and left.size == n, by_matrix)
        report(search.total, search.total)
    return sink.result()


def nearest(
    planner: EditPlanner, k: int, exclude_self: bool, options: Options
) -> tuple[Floats, Int64s]:
    queries, items, costs, n = planner.rows, planner.columns, planner.costs, len(planner.rows)
    values, indices = np.empty((n, k)), np.empty((n, k), np.int64)
    kind = partial(NearestWorker, values=values, indices=indices, exclude_self=exclude_self)
    bounds = partial(find_bounds, items, costs, len(planner.inputs.vocabulary))
    many = k > _PRUNABLE * len(items)
    if _is_tiny(planner, options) and not (many and items.kept is not None and k > _FEW_QUERIES):
        kind((costs, queries.items, np.arange(n), bounds(), None, None)).run_at_once()
        return values, indices

    with reporter(options.progress) as report:
        search = _Search(planner, options, report, n * len(items))
        sizes, own = items.sorted_sizes, queries.sorted_sizes
        n_small = int(sizes.searchsorted(LARGEST_IN_LANES, "right"))  # those that the matrix takes
        if (n > _FEW_QUERIES or many) and n_small >= k + exclude_self:
            # No neighbour is further than the k-th smallest item is when nothing is kept.
            reach = ratio(costs.most_indel, 0 if costs.normalize else costs.least_indel)
            largest = own + (own + sizes[k - 1 + exclude_self] + 1) * reach
            ends = np.minimum(sizes.searchsorted(largest, "right"), n_small)
            search.set_budgets(np.zeros_like(ends), ends, 0.5 if queries is items else 1)
            search.needs_matrix[own <= LARGEST_IN_LANES] = many
        if (skipped := int(search.needs_matrix.sum())) < n:
            search.try_bounds(kind, bounds(), Sink(), skipped)
        if (left := np.flatnonzero(search.needs_matrix)).size:
            rows, columns = search.rows[left], items.order[: ends[left[-1]]]
            most = 2 * queries.work[rows].sum() > queries.work.sum()
            if queries is items and n_small == n and most:
                rows = columns = np.arange(n)  # a triangle is less work
            found = select_nearest(
                planner,
                rows,
                columns,
                k,
                greatest=False,
                exclude_self=exclude_self,
                workers=options.workers,
                progress=search.report_matrix,
            )
            if rows is columns:
                values, indices = found
            else:
                values[rows], indices[rows] = found
            if n_small < len(items):
                large = partial(kind, resume_at=n_small)
                search.run_queries(large, rows, (bounds(), None, None), Sink())
        report(search.total, search.total)
    return values, indices


def _is_symmetric(planner: EditPlanner) -> bool:
    """Whether that is known before any pair is computed."""
    try:
        planner.costs.require_symmetric()
    except AsymmetricError:
        return False
    return planner.costs.table_for is None


def _panels_in_range(planner: EditPlanner, plan: Plan, rows: Int64s, columns: Int64s) -> Int64s:
    """For each strip, the panels that hold a column of a size within the cutoff."""
    first, second = (planner.rows, planner.columns)[:: -1 if plan.transposed else 1]
    smallest, largest = size_range(planner, first.sizes[rows])
    sizes, cuts = second.sizes[columns], plan.column_cuts
    starts = sizes[cuts[1:] - 1].searchsorted(smallest[plan.row_cuts[:-1]])
    ends = sizes[cuts[:-1]].searchsorted(largest[plan.row_cuts[1:] - 1], "right")
    return np.column_stack([starts, ends]).astype(np.int64)
