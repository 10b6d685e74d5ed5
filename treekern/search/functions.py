"""Search in one call, on an index that serves that call alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._util.arrays import Floats, Int64s
from .._util.docstrings import fill_docstring
from ..engine.custom import MeasureLike
from ..engine.run import Progress
from .index import Index


@fill_docstring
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
    """Find the ``k`` nearest trees of ``X`` for each query.

    The search is exact, and never holds the whole matrix in memory.

    Parameters
    ----------
    $queries
    $X
    $k
    $measure
    $exclude_self
    $workers
    $progress

    Returns
    -------
    $nearest result

    Raises
    ------
    $nearest errors

    See Also
    --------
    Index : For searching one collection many times.

    Examples
    --------
    >>> X = ["{a{b}}", "{x{y}{z}}", "{a{b}{c}}"]
    >>> values, indices = tk.nearest(["{a{b}{c}{d}}"], X, k=2)
    >>> values, indices
    (array([[1., 2.]]), array([[2, 0]]))

    Each tree's nearest other tree:

    >>> tk.nearest(X, X, k=1, exclude_self=True)[1].ravel()
    array([2, 0, 0])
    """
    index = Index._for_one_job(X, measure)
    queries = index.corpus if queries is X else queries
    return index.nearest(queries, k, exclude_self, workers=workers, progress=progress)


@fill_docstring
def within(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    radius: float | None = None,
    measure: MeasureLike | None = None,
    *,
    workers: int | None = None,
    progress: Progress = False,
) -> tuple[Int64s, Int64s, Floats]:
    """Find every pair of trees that are close, such as the near duplicates in a corpus.

    The search is exact, and never holds the whole matrix in memory.

    Parameters
    ----------
    $X
    Y : iterable of trees, optional
        Find the pairs of ``X[i]`` and ``Y[j]``. By default, those of ``X`` itself with i < j.
    $radius
    $measure
    $workers
    $progress

    Returns
    -------
    $within result

    Raises
    ------
    $within errors

    See Also
    --------
    Index : For searching one collection many times.

    Examples
    --------
    >>> X = ["{a{b}}", "{x{y}{z}}", "{a{b}{c}}"]
    >>> tk.within(X, radius=1)
    (array([0]), array([2]), array([1.]))

    With a kernel, the pairs whose value is at least ``radius``:

    >>> X = ["(S (A a) (B b))", "(S (A a) (B c))", "(T t)"]
    >>> tk.within(X, radius=3, measure=tk.SubsetTreeKernel(decay=1))
    (array([0]), array([1]), array([3.]))
    """
    index = Index._for_one_job(X if Y is None else Y, measure)
    queries = None if Y is None else index.corpus if X is Y else X
    return index.within(queries, radius, workers=workers, progress=progress)
