"""What a measure is: to a user who writes one, and to the engine."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._util.public import public
from ..corpus import Corpus
from ..tree import Forest, Tree, as_item
from ..tree.flat import Flat
from .inputs import Collection, Inputs, Labels
from .paired import score_pairs
from .plan import Planner
from .scorer import Scoring
from .small import score_pair

Self = TypeVar("Self", bound="Measure")


@public()
class Measure:
    """The base class for a way to compare two trees. Subclass it and define ``pair``.

    An instance then works wherever a ``measure`` is taken: in matrices, search, files, Dask
    and scikit-learn. A plain function of two trees works there too; a subclass can also set
    the attributes below, and learn from a collection in ``fit``.

    Attributes
    ----------
    symmetric : bool or None, default None
        Whether ``pair(a, b)`` equals ``pair(b, a)``. True lets ``cdist(X, X)`` do half the
        work. With None, ``cdist`` computes both orders and ``pdist`` computes the pairs with
        i < j. With False, ``pdist`` refuses the measure.
    greater_is_closer : bool, default False
        False for a distance and True for a similarity. It tells ``nearest`` and ``within``
        which values to look for.

    See Also
    --------
    Kernel : The base class for a symmetric similarity.

    Examples
    --------
    >>> class SizeGap(tk.Measure):
    ...     symmetric = True
    ...
    ...     def pair(self, a, b):
    ...         return abs(len(a) - len(b))
    >>> tk.pdist(["{a}", "{a{b}}", "{x{y}{z}}"], SizeGap())
    array([1., 2., 1.])
    """

    symmetric: bool | None = None
    greater_is_closer: bool = False

    def pair(self, a: Any, b: Any) -> float:
        """Compute the value for one pair of trees.

        Parameters
        ----------
        a, b : Tree or Forest
            The two trees. treekern's functions convert strings before they call your ``pair``.
            The built-in measures take bracket strings as well.

        Returns
        -------
        float
            A finite number. Anything else is a ``ValueError`` in the function that asked for it.

        Raises
        ------
        NotImplementedError
            If the subclass does not define it.

        Examples
        --------
        >>> tk.EditDistance().pair("{a{b}}", "{a}")
        1.0
        """
        raise NotImplementedError(f"{type(self).__name__} must define pair(a, b)")

    def fit(self: Self, items: Iterable[Any]) -> Self:
        """Learn whatever the measure needs from a collection, such as weights for the labels.

        The estimators of ``treekern.sklearn`` call this on their training trees. Elsewhere, call
        it yourself. An override should return a new measure, and leave this one as it is.

        Parameters
        ----------
        items : iterable of trees
            The collection to learn from.

        Returns
        -------
        Measure
            A fitted copy, or this very measure if it has nothing to learn.

        Examples
        --------
        >>> measure = tk.EditDistance()
        >>> measure.fit(["{a}", "{b}"]) is measure
        True
        """
        return self

    def _item(self, value: Any) -> Tree | Forest:
        """The tree that this measure compares for what the user gave."""
        return as_item(value)

    def _corpus(self, items: Iterable[Any]) -> Corpus:
        """The same for a collection."""
        if type(items) is Corpus:
            return items
        if isinstance(items, Measure):
            raise TypeError(f"expected trees, not {items!r}; pass it as measure= or kernel=")
        if isinstance(items, int | float):
            raise TypeError(f"expected trees, not {items!r}; pass a number by its keyword")
        return Corpus(items)

    def _reusable(self, items: Iterable[Any]) -> Sequence[Any]:
        """The items in a form that both ``fit`` and ``_corpus`` take without converting again."""
        return self._corpus(items)


def with_fields(measure: Self, **changes: Any) -> Self:
    """As ``dataclasses.replace``. A subclass that is no dataclass keeps its own attributes."""
    if "__dataclass_fields__" in vars(type(measure)):
        return replace(measure, **changes)  # type: ignore[type-var]
    changed = copy(measure)
    vars(changed).update(changes)
    getattr(changed, "__post_init__", lambda: None)()
    return changed


@public()
class Kernel(Measure):
    """The base class for a symmetric similarity of two trees. Subclass it and define ``pair``.

    A kernel is a ``Measure`` whose ``symmetric`` and ``greater_is_closer`` are True. Calling
    it, as ``kernel(a, b)``, calls ``pair`` on the two as trees. If a subclass of a
    built-in kernel overrides ``pair``, every function uses the override.

    Examples
    --------
    >>> class SharedLabels(tk.Kernel):
    ...     def pair(self, a, b):
    ...         return len({n.label for n in a.preorder()} & {n.label for n in b.preorder()})
    >>> tk.gram(["{a{b}}", "{a{c}{d}}"], kernel=SharedLabels())
    array([[2., 1.],
           [1., 3.]])
    """

    symmetric = True
    greater_is_closer = True

    def __call__(self, a: Any, b: Any) -> float:
        if type(a) is Tree is type(b):
            return self.pair(a, b)
        return self.pair(self._item(a), self._item(b))


class EngineMeasure(Measure):
    """A measure that the engine can run: a built-in one, or a wrapper around a user's own."""

    _fixed_scoring: Scoring | None = None  # what ``_scoring`` gives, if no label changes that

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_fixed_scoring"}

    def pair(self, a: Any, b: Any) -> float:
        value = score_pair(self, a, b, math.inf)
        return self._large_pair(a, b, math.inf, None) if value is None else value

    def _scoring(self, labels: Labels) -> Scoring | None:
        """The compiled form for one job. None sends even small jobs to the planner."""
        raise NotImplementedError

    def _planner(self, inputs: Inputs) -> Planner:
        raise NotImplementedError

    def _collection(self, flat: Flat) -> Collection:
        return Collection(flat)

    def _rounding(self) -> str | None:
        """Names whatever, beside the parameters, decides the last bits of a float result."""
        return None

    def _large_pair(self, a: Any, b: Any, cutoff: float, workers: int | None) -> float:
        inputs = self._inputs(self._corpus([a]), self._corpus([b]), paired=True)
        scoring = self._scoring(inputs)
        assert scoring is not None
        only = np.zeros(1, np.int64)
        return float(score_pairs(inputs, scoring, only, only, workers, cutoff)[0])

    def _inputs(
        self, rows: Corpus, columns: Corpus | Collection, *, paired: bool = False
    ) -> Inputs:
        if isinstance(columns, Corpus):
            columns = self._collection(columns._flat)
        if rows._flat is columns.flat:
            return Inputs(columns, columns, paired)
        return Inputs(self._collection(columns.with_same_ids(rows._flat)), columns, paired)


@public()
@dataclass(frozen=True)
class Vectorized:
    """A function of two labels that is computed for many labels at once.

    Use it as the ``rename`` of an ``EditDistance`` or the ``similarity`` of a
    ``PartialTreeKernel``, to save one Python call for each pair of labels.

    Parameters
    ----------
    function : callable
        Takes two lists of labels, and returns a matrix with a row for each label of the first
        and a column for each label of the second.

    Raises
    ------
    TypeError
        If ``function`` is not callable.

    Examples
    --------
    >>> gap = tk.Vectorized(lambda old, new: np.abs(np.subtract.outer(old, new)))
    >>> tk.distance(tk.Tree(1.0), tk.Tree(1.25), tk.EditDistance(rename=gap))
    0.25
    """

    function: Callable[[list[Any], list[Any]], ArrayLike]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"Vectorized takes a callable, not {type(self.function).__name__}")

    def __call__(self, old: Hashable, new: Hashable) -> float:
        return float(np.asarray(self.function([old], [new]))[0, 0])
