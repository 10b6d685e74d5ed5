"""Distances and kernels, for one pair or for every pair.

The matrix functions share these keywords:

workers
    The number of threads. By default, the cores that this process may use.
dtype
    float64 by default, float32 or an integer type. A value that does not fit is an error.
out
    A C-contiguous array to fill and return, or the path of a .npy file. A file is written in
    bounded memory, resumes after a broken run, and comes back as a read-only memory map.
progress
    ``True`` for a bar on standard error, or a callable that is given (pairs done, pairs in all).
resume_key
    Names the behaviour of the measure's callables. Without it, such a run starts over.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from numpy.typing import DTypeLike, NDArray

from ._util.checks import TOLERANCE, check_number
from ._util.gaps import check_aligned
from .corpus import Corpus, require_collection
from .edit.measure import as_distance, as_measure
from .engine.custom import CustomMeasure, MeasureLike
from .engine.matrix import Options, Out, matrix
from .engine.measure import EngineMeasure
from .engine.plan import AsymmetricError
from .engine.run import Progress
from .engine.small import score_pair
from .engine.threads import check_workers
from .kernels.documents import document_matrix
from .kernels.measures import as_kernel


def distance(
    a: Any,
    b: Any,
    measure: MeasureLike | None = None,
    cutoff: float | None = None,
    *,
    workers: int | None = None,
) -> float:
    """The distance from ``a`` to ``b``, or ``math.inf`` if it is above ``cutoff``.

    A cutoff saves time and memory on large trees.
    """
    measure, limit = as_distance(measure), math.inf
    if cutoff is not None and cutoff != math.inf:
        check_number("cutoff", cutoff)
        if measure.greater_is_closer:
            raise ValueError("a cutoff applies only where a greater value is further")
        limit = float(cutoff) * (1 + TOLERANCE)
    if workers is not None:
        check_workers(workers)
    value = score_pair(measure, a, b, limit)
    if value is None:
        value = measure._large_pair(a, b, limit, workers)
    return value if value <= limit else math.inf


def pdist(
    X: Iterable[Any],
    measure: MeasureLike | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distances between all pairs, condensed in SciPy's order. Costs must be symmetric."""
    measure, options = as_distance(measure), Options(workers, dtype, out, progress, resume_key)
    try:
        if measure.symmetric is False and isinstance(measure, CustomMeasure):
            raise AsymmetricError(f"{type(measure.source).__name__}.symmetric is False")
        return matrix(measure, *_corpora(measure, X, X), options, condensed=True)
    except AsymmetricError as error:
        raise ValueError(f"pdist needs symmetric costs, but {error}; use cdist(X, X)") from None


def cdist(
    X: Iterable[Any],
    Y: Iterable[Any],
    measure: MeasureLike | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distance from each ``X[i]`` to each ``Y[j]``. It takes half the work if ``Y is X``."""
    measure, options = as_distance(measure), Options(workers, dtype, out, progress, resume_key)
    return matrix(measure, *_corpora(measure, X, Y), options)


def paired(
    X: Iterable[Any],
    Y: Iterable[Any],
    measure: MeasureLike | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distance or kernel of ``X[i]`` and ``Y[i]``, for each ``i``."""
    measure, options = as_measure(measure), Options(workers, dtype, out, progress, resume_key)
    if isinstance(X, Corpus) and isinstance(Y, Corpus):
        check_aligned(X._gaps, Y._gaps)
    return matrix(measure, *_corpora(measure, X, Y), options, paired=True)


def gram(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    kernel: MeasureLike | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The kernel of each ``X[i]`` and each ``Y[j]``. ``Y`` defaults to ``X``, the kernel to SST."""
    kernel, options = as_kernel(kernel), Options(workers, dtype, out, progress, resume_key)
    return matrix(kernel, *_corpora(kernel, X, X if Y is None else Y), options)


def document_gram(
    documents: Iterable[Iterable[Any]],
    others: Iterable[Iterable[Any]] | None = None,
    kernel: MeasureLike | None = None,
    normalize: bool = False,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The mean kernel over the sentence pairs of two documents, and 0 if either is empty.

    A document is a collection of trees. The kernel's own ``normalize`` applies to sentences, and
    this one to documents. The work follows the distinct subtrees, not the pairs of sentences.
    """
    kernel, options = as_kernel(kernel), Options(workers, dtype, out, progress, resume_key)
    require_collection(documents)
    rows = columns = [kernel._corpus(document) for document in documents]
    if others is not None and others is not documents:
        require_collection(others)
        columns = [kernel._corpus(document) for document in others]
    return document_matrix(kernel, rows, columns, normalize, options)


def _corpora(measure: EngineMeasure, X: Iterable[Any], Y: Iterable[Any]) -> tuple[Corpus, Corpus]:
    rows = measure._corpus(X)
    return rows, rows if Y is X else measure._corpus(Y)
