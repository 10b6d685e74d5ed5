"""Search in one call, on an index that serves that call alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._util.arrays import Floats, Int64s
from ..engine.custom import MeasureLike
from ..engine.run import Progress
from .index import Index


def nearest(
    queries: Iterable[Any],
    X: Iterable[Any],
    k: int = 10,
    measure: MeasureLike | None = None,
    exclude_self: bool = False,
    *,
    workers: int | None = None,
    progress: Progress = False,
) -> tuple[Floats, Int64s]:
    """For each query, the values and indices of its ``k`` nearest items of ``X``, nearest first.

    That is the least distances, or the greatest kernel values. Ties go to the lower index. If ``X``
    has fewer than ``k`` items, all are returned. ``exclude_self`` leaves out ``X[i]`` for query i.
    """
    index = Index._for_one_job(X, measure)
    queries = index.corpus if queries is X else queries
    return index.nearest(queries, k, exclude_self, workers=workers, progress=progress)


def within(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    radius: float = 2,
    measure: MeasureLike | None = None,
    *,
    workers: int | None = None,
    progress: Progress = False,
) -> tuple[Int64s, Int64s, Floats]:
    """Every (i, j, d) where the distance d from ``X[i]`` to ``Y[j]`` is at most ``radius``.

    Without ``Y``, the pairs of ``X`` with i < j. The three arrays are sorted by i and then by j.
    """
    index = Index._for_one_job(X if Y is None else Y, measure)
    queries = None if Y is None else index.corpus if X is Y else X
    return index.within(queries, radius, workers=workers, progress=progress)
