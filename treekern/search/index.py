"""A corpus that is prepared once, for any number of queries."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .._util.arrays import Floats, Int64s
from .._util.checks import TOLERANCE, check_number
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..corpus import Corpus
from ..edit.measure import EditMeasure, as_measure
from ..edit.pattern import PatternDistance
from ..edit.planner import EditCollection
from ..engine.custom import CustomMeasure, MeasureLike
from ..engine.inputs import Inputs
from ..engine.matrix import Options, Out, matrix
from ..engine.measure import EngineMeasure
from ..engine.run import Progress
from . import patterns, pruned
from .bounds import plain_traversals
from .by_matrix import select_nearest, select_within

_PICKLE_VERSION = 1


@fill_docstring
@public()
class Index:
    """A collection of trees that is prepared once, to be compared and searched many times.

    ``cdist``, ``nearest`` and ``within`` prepare their trees on each call. An index gives the
    same results, and saves that work when queries come a few at a time. It can be pickled if
    its measure can.

    Parameters
    ----------
    $X
    $measure

    Raises
    ------
    TypeError
        If an item is not a tree, or ``measure`` is not a measure.

    Examples
    --------
    >>> index = tk.Index(["{a{b}}", "{x{y}{z}}", "{a{b}{c}}"])
    >>> len(index)
    3
    >>> values, indices = index.nearest(["{x{y}}"], k=1)
    >>> print(index.corpus[indices[0, 0]])
    {x{y}{z}}
    """

    __slots__ = ("_columns", "_corpus", "_given", "_measure")

    def __init__(self, X: Iterable[Any], measure: MeasureLike | None = None) -> None:
        self._hold(X, measure)
        self._columns.prepare()
        # A job with no queries makes the measure work out all that it keeps.
        Options().prepared(self._measure._planner(self._inputs(())))
        if isinstance(self._columns, EditCollection) and isinstance(self._measure, EditMeasure):
            plain_traversals(self._columns)
        elif isinstance(self._measure, PatternDistance):
            patterns.inverted_index(self._columns)

    @classmethod
    def _for_one_job(cls, X: Iterable[Any], measure: MeasureLike | None) -> Index:
        """One that works out only what its job needs, and keeps none of it."""
        index = cls.__new__(cls)
        index._hold(X, measure)
        return index

    def _hold(self, X: Iterable[Any], measure: MeasureLike | None) -> None:
        if isinstance(X, Index):
            raise TypeError("expected trees, not an Index; call its own nearest or within")
        self._measure = as_measure(measure)
        self._given = self._measure if measure is None else measure
        self._corpus = self._measure._corpus(X)
        self._columns = self._measure._collection(self._corpus._flat)

    def _inputs(self, queries: Iterable[Any]) -> Inputs:
        return self._measure._inputs(self._measure._corpus(queries), self._columns)

    @property
    def corpus(self) -> Corpus:
        """The indexed trees."""
        return self._corpus

    @property
    def measure(self) -> MeasureLike:
        """The measure, as it was given."""
        return self._given

    def __len__(self) -> int:
        return len(self._corpus)

    def __repr__(self) -> str:
        return f"<Index of {len(self):,} items, by {self._given!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return Index._restore, (_PICKLE_VERSION, self._corpus, self._given)

    @classmethod
    def _restore(cls, version: int, *state: Any) -> Index:
        if version != _PICKLE_VERSION:
            raise ValueError(f"this Index was pickled in format {version}; upgrade treekern")
        return cls(*state)

    @fill_docstring
    def compare(
        self,
        queries: Iterable[Any],
        *,
        workers: int | None = None,
        dtype: DTypeLike | None = None,
        out: Out = None,
        progress: Progress = False,
        resume_key: str | None = None,
    ) -> NDArray[Any]:
        """Compute the measure from each query to each indexed tree, as ``cdist`` or ``gram`` does.

        Parameters
        ----------
        $queries
        $matrix keywords

        Returns
        -------
        ndarray, shape (len(queries), len(index))
            The distances or kernel values.

        Raises
        ------
        $matrix errors

        Examples
        --------
        >>> tk.Index(["{a}", "{a{b}}"]).compare(["{a{b}{c}}"])
        array([[2., 1.]])
        """
        options = Options(workers, dtype, out, progress, resume_key)
        return matrix(self._measure, self._measure._corpus(queries), self._columns, options)

    @fill_docstring
    def nearest(
        self,
        queries: Iterable[Any],
        k: int = 10,
        exclude_self: bool = False,
        *,
        workers: int | None = None,
        progress: Progress = False,
    ) -> tuple[Floats, Int64s]:
        """Find the ``k`` nearest indexed trees for each query.

        Parameters
        ----------
        $queries
        $k
        $exclude_self
        $workers
        $progress

        Returns
        -------
        $nearest result

        Raises
        ------
        $nearest errors

        Examples
        --------
        >>> tk.Index(["{a}", "{a{b}}"]).nearest(["{a{b}{c}}"], k=1)
        (array([[1.]]), array([[1]]))
        """
        measure, options = self._measure, Options(workers, progress=progress)
        if (k := operator.index(k)) < 1:
            raise ValueError(f"k must be at least 1, not {k}")
        inputs, exclude_self = self._inputs(queries), bool(exclude_self)
        n, m = len(inputs.rows), len(inputs.columns)
        if exclude_self and n != m:
            raise ValueError("exclude_self needs the queries to be the items of X, in their order")
        if not (k := max(0, min(k, m - exclude_self))) or not n:
            return np.empty((n, k)), np.empty((n, k), np.int64)
        if isinstance(measure, EditMeasure):
            return pruned.nearest(measure._planner(inputs), k, exclude_self, options)
        rows = np.arange(n)
        return select_nearest(
            options.prepared(measure._planner(inputs)),
            rows,
            rows if inputs.square else np.arange(m),
            k,
            greatest=measure.greater_is_closer,
            exclude_self=exclude_self,
            workers=workers,
            progress=progress,
        )

    @fill_docstring
    def within(
        self,
        queries: Iterable[Any] | None = None,
        radius: float | None = None,
        *,
        workers: int | None = None,
        progress: Progress = False,
    ) -> tuple[Int64s, Int64s, Floats]:
        """Find every pair of a query ``i`` and an indexed tree ``j`` that are close.

        Parameters
        ----------
        queries : iterable of trees, optional
            The trees to look up. By default, find the pairs of indexed trees with i < j.
        $radius
        $workers
        $progress

        Returns
        -------
        $within result

        Raises
        ------
        $within errors

        Examples
        --------
        >>> tk.Index(["{a}", "{a{b}}"]).within(["{a{b}{c}}"], radius=1)
        (array([0]), array([1]), array([1.]))
        """
        measure, options = self._measure, Options(workers, progress=progress)
        limit = _limit(measure, radius)
        inputs = self._inputs(self._corpus if queries is None else queries)
        inputs = inputs._replace(upper=queries is None)
        if not (len(inputs.rows) and len(inputs.columns)):
            return np.empty(0, np.int64), np.empty(0, np.int64), np.empty(0)
        if isinstance(measure, EditMeasure):
            return pruned.within(measure._planner(inputs), limit, options)
        if isinstance(measure, PatternDistance):
            return patterns.within(measure, inputs, limit, options)
        planner = options.prepared(measure._planner(inputs))
        return select_within(planner, inputs, limit, options, greatest=measure.greater_is_closer)


def _limit(measure: EngineMeasure, radius: float | None) -> float:
    """The radius, widened by what rounding may add to a value."""
    if radius is None:
        if measure.greater_is_closer:
            raise TypeError("with a similarity, give radius=, the least value that is wanted")
        radius = 2
    if radius == (-math.inf if measure.greater_is_closer else math.inf):
        return radius
    may_be_negative = isinstance(measure, CustomMeasure) and isinstance(radius, Real)
    check_number("radius", abs(radius) if may_be_negative else radius)
    margin = abs(float(radius)) * TOLERANCE
    return float(radius) + (-margin if measure.greater_is_closer else margin)
