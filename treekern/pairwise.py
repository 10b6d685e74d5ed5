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

from .alignment import check_aligned
from .corpus import Corpus, join, require_collection, starts
from .edit import EditDistance
from .engine.cpu import check_workers
from .engine.inputs import Collection, Inputs
from .engine.matrix import Options, Out, compute, one_pair
from .engine.plan import AsymmetricError, Routine
from .engine.run import Progress
from .kernels import Kernel, SubsetTreeKernel
from .measure import Distance, Measure, check_number

TOLERANCE = 1e-12  # relative: how far float results may differ between paths
_UNIT_COSTS, _SST = EditDistance(), SubsetTreeKernel()


def distance(
    a: Any,
    b: Any,
    measure: Distance | None = None,
    cutoff: float | None = None,
    *,
    workers: int | None = None,
) -> float:
    """The distance from ``a`` to ``b``, or ``math.inf`` if it is above ``cutoff``.

    A cutoff saves time and memory on large trees.
    """
    measure, limit = _UNIT_COSTS if measure is None else as_distance(measure), math.inf
    if cutoff is not None and cutoff != math.inf:
        check_number("cutoff", cutoff)
        limit = float(cutoff) * (1 + TOLERANCE)
    if workers is not None:
        check_workers(workers)
    value = measure._pair(a, b, limit)
    if value is None:
        inputs = measure._inputs([a], [b], paired=True)
        value = one_pair(measure._routine(inputs), limit, Options(workers))
    return value if value <= limit else math.inf


def pdist(
    X: Iterable[Any],
    measure: Distance | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distances between all pairs, condensed in SciPy's order. Costs must be symmetric."""
    measure = as_distance(measure)
    try:
        return measure._matrix(
            measure._inputs(X, X), Options(workers, dtype, out, progress, resume_key), True
        )
    except AsymmetricError as error:
        raise ValueError(f"pdist needs symmetric costs, but {error}; use cdist(X, X)") from None


def cdist(
    X: Iterable[Any],
    Y: Iterable[Any],
    measure: Distance | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distance from each ``X[i]`` to each ``Y[j]``. It takes half the work if ``Y is X``."""
    measure = as_distance(measure)
    return measure._matrix(
        measure._inputs(X, Y), Options(workers, dtype, out, progress, resume_key)
    )


def paired(
    X: Iterable[Any],
    Y: Iterable[Any],
    measure: Measure | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The distance or kernel of ``X[i]`` and ``Y[i]``, for each ``i``."""
    measure = as_measure(measure)
    if isinstance(X, Corpus) and isinstance(Y, Corpus):
        check_aligned(X._gaps, Y._gaps)
    return measure._matrix(
        measure._inputs(X, Y, paired=True), Options(workers, dtype, out, progress, resume_key)
    )


def gram(
    X: Iterable[Any],
    Y: Iterable[Any] | None = None,
    kernel: Kernel | None = None,
    *,
    workers: int | None = None,
    dtype: DTypeLike | None = None,
    out: Out = None,
    progress: Progress = False,
    resume_key: str | None = None,
) -> NDArray[Any]:
    """The kernel of each ``X[i]`` and each ``Y[j]``. ``Y`` defaults to ``X``, the kernel to SST."""
    kernel = as_kernel(kernel)
    inputs = kernel._inputs(X, X if Y is None else Y)
    return kernel._matrix(inputs, Options(workers, dtype, out, progress, resume_key))


def document_gram(
    documents: Iterable[Iterable[Any]],
    others: Iterable[Iterable[Any]] | None = None,
    kernel: Kernel | None = None,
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
    parts = [kernel._corpus(document)._flat for document in documents]
    n_rows, square = len(parts), others is None or others is documents
    if others is not None and not square:
        require_collection(others)
        parts += [kernel._corpus(document)._flat for document in others]
    sentences, documents_start = join(parts), starts([len(part.offsets) - 1 for part in parts])

    def make_routine() -> Routine:
        everything = Collection(sentences)
        routine = kernel._routine(Inputs(everything, everything))
        routine.prepare(options.run_unkept)
        routine.average(documents_start)
        routine.first_column = 0 if square else n_rows
        if normalize:
            routine.normalize(options.run_unkept)
        return routine

    offsets = sentences.offsets[documents_start]  # each document as one forest
    rows = Collection(sentences._replace(offsets=offsets[: n_rows + 1]))
    columns = rows if square else Collection(sentences._replace(offsets=offsets[n_rows:]))
    what = kernel, sentences.offsets, documents_start, normalize
    return compute(what, Inputs(rows, columns), make_routine, options)


def as_distance(measure: object) -> Distance:
    if measure is None:
        return _UNIT_COSTS
    if isinstance(measure, Distance):
        return measure
    hint = "a kernel goes to gram" if isinstance(measure, Kernel) else "try EditDistance(...)"
    raise TypeError(f"expected a distance measure, not {measure!r}; {hint}")


def as_kernel(kernel: object) -> Kernel:
    if kernel is None:
        return _SST
    if isinstance(kernel, Kernel):
        return kernel
    hint = "a distance goes to cdist" if isinstance(kernel, Distance) else "try SubsetTreeKernel()"
    raise TypeError(f"expected a kernel, not {kernel!r}; {hint}")


def as_measure(measure: object) -> Distance | Kernel:
    return measure if isinstance(measure, Kernel) else as_distance(measure)
