"""Exact search, in memory that follows the output and not the number of pairs."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from typing import Any

from ._core.arrays import Floats, Int64s
from .engine import search
from .engine.matrix import Options
from .engine.run import Progress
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
    pool = measure._pool(queries, X)
    if exclude_self and len(pool.rows) != len(pool.columns):
        raise ValueError("exclude_self needs the queries to be the items of X, in their order")
    k = max(0, min(k, len(pool.columns) - exclude_self))
    return search.nearest(options.ready(measure._routine(pool)), pool, k, exclude_self, options)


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
    pool, limit = measure._pool(X, X if Y is None else Y), float(radius) * (1 + TOLERANCE)
    return search.within(measure._routine(pool), pool, limit, Y is None, options)
