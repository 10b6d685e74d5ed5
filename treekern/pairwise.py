"""Distances and kernels, for one pair or for every pair."""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

from numpy.typing import DTypeLike, NDArray

from ._util.checks import TOLERANCE, check_number
from ._util.docstrings import fill_docstring
from ._util.gaps import check_aligned
from .corpus import Corpus, require_collection
from .edit.measure import UNIT_COSTS, as_distance, as_measure
from .engine.custom import CustomMeasure, MeasureLike
from .engine.matrix import Options, Out, matrix
from .engine.measure import EngineMeasure
from .engine.plan import AsymmetricError
from .engine.run import Progress
from .engine.small import score_pair
from .engine.threads import check_workers
from .kernels.documents import document_matrix
from .kernels.measures import as_kernel


@fill_docstring
def distance(
    a: Any,
    b: Any,
    measure: MeasureLike | None = None,
    cutoff: float | None = None,
    *,
    workers: int | None = None,
) -> float:
    """Compute the distance between two trees.

    By default this is the least number of nodes that must be deleted, inserted or renamed to
    turn ``a`` into ``b``.

    Parameters
    ----------
    $a, b
    $distance
    cutoff : float, optional
        Give up once the distance is known to be above this. On large trees that saves much
        time and memory.
    $workers

    Returns
    -------
    float
        The distance, or ``math.inf`` if it is above ``cutoff``.

    Raises
    ------
    TypeError
        If ``a`` or ``b`` is not a tree, or the measure is a kernel.
    ValueError
        If a string is not a tree, or ``cutoff`` is negative or is given with a measure for
        which greater is closer.
    MemoryError
        If the trees are so large, and so unlike, that their table cannot fit in memory.

    See Also
    --------
    edit_script : The edits themselves.
    pdist, cdist, paired : Many pairs at once, which is much faster than a loop.

    Examples
    --------
    >>> tk.distance("{a{b}{c}}", "{a{x}}")  # rename b, and delete c
    2.0
    >>> tk.distance("{a{b}{c}}", "{a{x}}", tk.EditDistance(rename=0.5))
    1.5
    >>> tk.distance("{a{b}{c}}", "{a{x}}", cutoff=1)
    inf
    """
    measure, limit = UNIT_COSTS if measure is None else as_distance(measure), math.inf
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


@fill_docstring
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
    """Compute the distances between all pairs of trees in one collection.

    Parameters
    ----------
    $X
    $distance
    $matrix keywords

    Returns
    -------
    ndarray, shape (n * (n - 1) // 2,)
        For n trees, the distances of the pairs (0, 1), (0, 2), ..., (1, 2), ... This is SciPy's
        condensed form, which its ``linkage`` and ``squareform`` take.

    Raises
    ------
    TypeError
        If an item is not a tree, or the measure is a kernel.
    ValueError
        If the measure is not symmetric. Use ``cdist(X, X)`` then.
    $matrix errors

    See Also
    --------
    cdist : The full matrix, or that between two collections.
    within : Only the pairs that are close.

    Examples
    --------
    >>> X = ["{a}", "{a{b}}", "{x{y}{z}}"]
    >>> tk.pdist(X)
    array([1., 3., 3.])

    Any function of two trees can be the measure:

    >>> tk.pdist(X, lambda a, b: abs(len(a) - len(b)), dtype="uint8")
    array([1, 2, 1], dtype=uint8)

    A result that is too large for memory can go to a file:

    >>> tk.pdist(X, out="distances.npy").shape
    (3,)
    >>> np.load("distances.npy")
    array([1., 3., 3.])
    """
    measure, options = as_distance(measure), Options(workers, dtype, out, progress, resume_key)
    try:
        if measure.symmetric is False and isinstance(measure, CustomMeasure):
            raise AsymmetricError(f"{type(measure.source).__name__}.symmetric is False")
        return matrix(measure, *_corpora(measure, X, X), options, condensed=True)
    except AsymmetricError as error:
        raise ValueError(f"pdist needs symmetric costs, but {error}; use cdist(X, X)") from None


@fill_docstring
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
    """Compute the distance from each tree of one collection to each tree of another.

    Parameters
    ----------
    $X
    Y : iterable of trees
        The second collection. Passing ``X`` itself halves the work of a symmetric measure.
    $distance
    $matrix keywords

    Returns
    -------
    ndarray, shape (len(X), len(Y))
        Entry ``[i, j]`` is the distance from ``X[i]`` to ``Y[j]``.

    Raises
    ------
    TypeError
        If an item is not a tree, or the measure is a kernel.
    $matrix errors

    See Also
    --------
    gram : The same for a kernel.
    Index : For many calls with one ``Y``.

    Examples
    --------
    >>> tk.cdist(["{a}", "{a{b}}"], ["{a}", "{b}", "{a{b}{c}}"])
    array([[0., 1., 2.],
           [1., 1., 1.]])
    """
    measure, options = as_distance(measure), Options(workers, dtype, out, progress, resume_key)
    return matrix(measure, *_corpora(measure, X, Y), options)


@fill_docstring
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
    """Compare two collections item by item, such as a parser's trees with the correct ones.

    Parameters
    ----------
    $X
    Y : iterable of trees
        As many trees as ``X`` has.
    $measure
    $matrix keywords

    Returns
    -------
    ndarray, shape (len(X),)
        Entry ``i`` is the distance or kernel value of ``X[i]`` and ``Y[i]``.

    Raises
    ------
    TypeError
        If an item is not a tree.
    ValueError
        If the lengths differ, or blank lines show that two files do not line up.
    $matrix errors

    Examples
    --------
    >>> tk.paired(["{a}", "{a{b}}"], ["{a}", "{x{y}}"])
    array([0., 2.])
    """
    measure, options = as_measure(measure), Options(workers, dtype, out, progress, resume_key)
    if isinstance(X, Corpus) and isinstance(Y, Corpus):
        check_aligned(X._gaps, Y._gaps)
    return matrix(measure, *_corpora(measure, X, Y), options, paired=True)


@fill_docstring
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
    """Compute the matrix of kernel values, or similarities, between trees.

    Parameters
    ----------
    $X
    Y : iterable of trees, optional
        The second collection. By default ``X`` is compared with itself.
    $kernel
    $matrix keywords

    Returns
    -------
    ndarray, shape (len(X), len(Y))
        Entry ``[i, j]`` is the kernel of ``X[i]`` and ``Y[j]``. scikit-learn's
        ``SVC(kernel="precomputed")`` takes this matrix.

    Raises
    ------
    TypeError
        If an item is not a tree, or ``kernel`` is a distance.
    $matrix errors

    See Also
    --------
    shared_fragments : What one value is made of.

    Examples
    --------
    >>> X = ["(S (A a) (B b))", "(S (A a) (B c))"]
    >>> tk.gram(X, kernel=tk.SubsetTreeKernel(decay=1))
    array([[6., 3.],
           [3., 6.]])
    >>> tk.gram(X, kernel=tk.SubsetTreeKernel(decay=1, normalize=True)).round(2)
    array([[1. , 0.5],
           [0.5, 1. ]])
    """
    kernel, options = as_kernel(kernel), Options(workers, dtype, out, progress, resume_key)
    return matrix(kernel, *_corpora(kernel, X, X if Y is None else Y), options)


@fill_docstring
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
    """Compute the similarities between documents, each a collection of trees.

    The value for two documents is the mean kernel over all pairs of their sentences. With a
    built-in kernel, the work follows the number of distinct subtrees and not that of the pairs.

    Parameters
    ----------
    documents : iterable of collections of trees
        Each document is a list of trees or bracket strings, or a ``Corpus``.
    others : iterable of collections of trees, optional
        The documents to compare them with. By default, themselves.
    $kernel
    normalize : bool, default False
        Divide the value for documents D and E by sqrt(K(D, D) K(E, E)). The kernel's own
        ``normalize`` applies to the sentences.
    $matrix keywords

    Returns
    -------
    ndarray, shape (len(documents), len(others))
        The mean kernels, with 0 where either document is empty.

    Raises
    ------
    TypeError
        If a document is not a collection of trees, or ``kernel`` is a distance.
    $matrix errors

    Examples
    --------
    >>> documents = [["(A a)", "(B b)"], ["(A a)"]]
    >>> tk.document_gram(documents, kernel=tk.SubsetTreeKernel(decay=1))
    array([[0.5, 0.5],
           [0.5, 1. ]])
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
