"""Exact search, in memory that follows the output and not the number of pairs."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any

import numpy as np

from ._core.arrays import Floats, Int64s
from .engine import pruned
from .engine.matrix import Options
from .engine.run import Progress
from .engine.search import select_nearest
from .measure import Distance, Measure, check_number
from .pairwise import TOLERANCE, as_distance, as_measure


def nearest(
    queries: Iterable[Any],
    X: Iterable[Any],
    k: int = 10,
    measure: Measure | None = None,
    exclude_self: bool = False,
    *,
    workers: int | None = None,
    progress: Progress = False,
) -> tuple[Floats, Int64s]:
    """For each query, the values and indices of its ``k`` nearest items of ``X``, nearest first.

    That is the least distances, or the greatest kernel values. Ties go to the lower index. If ``X``
    has fewer than ``k`` items, all are returned. ``exclude_self`` leaves out ``X[i]`` for query i.
    """
    measure, options = as_measure(measure), Options(workers, progress=progress)
    if operator.index(k) < 1:
        raise ValueError(f"k must be at least 1, not {k}")
    inputs = measure._inputs(queries, X)
    n, m = len(inputs.rows), len(inputs.columns)
    if exclude_self and n != m:
        raise ValueError("exclude_self needs the queries to be the items of X, in their order")
    if not (k := max(0, min(k, m - exclude_self))) or not n:
        return np.empty((n, k)), np.empty((n, k), np.int64)
    if isinstance(measure, Distance):
        return pruned.nearest(measure._routine(inputs), k, exclude_self, options)
    rows = np.arange(n)
    return select_nearest(
        options.ready(measure._routine(inputs)),
        rows,
        rows if inputs.square else np.arange(m),
        k,
        greatest=True,
        exclude_self=exclude_self,
        workers=workers,
        progress=progress,
    )


def within(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    radius: float = 2,
    measure: Distance | None = None,
    *,
    workers: int | None = None,
    progress: Progress = False,
) -> tuple[Int64s, Int64s, Floats]:
    """Every (i, j, d) where the distance d from ``X[i]`` to ``Y[j]`` is at most ``radius``.

    Without ``Y``, the pairs of ``X`` with i < j. The three arrays are sorted by i and then by j.
    """
    measure, options = as_distance(measure), Options(workers, progress=progress)
    if radius != math.inf:
        check_number("radius", radius)
    inputs, limit = measure._inputs(X, X if Y is None else Y), float(radius) * (1 + TOLERANCE)
    return pruned.within(measure._routine(inputs), limit, Y is None, options)
