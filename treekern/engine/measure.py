"""What a measure is: to a user who writes one, and to the engine."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike

from .._util.public import public
from ..corpus import Corpus
from ..tree import Forest, Tree, as_item
from ..tree.flat import Flat
from .inputs import Collection, Inputs, Labels
from .paired import score_large_pair
from .plan import Planner
from .scorer import Scoring
from .small import score_pair

Self = TypeVar("Self", bound="Measure")


@public()
class Measure:
    """A way to compare two trees. A subclass defines ``pair``."""

    symmetric: bool | None = None
    greater_is_closer: bool = False

    def pair(self, a: Any, b: Any) -> float:
        """The value for one pair."""
        raise NotImplementedError(f"{type(self).__name__} must define pair(a, b)")

    def fit(self: Self, items: Iterable[Any]) -> Self:
        """A copy with weights from the given collection; or this measure, if it needs none."""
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
        return Corpus(items)

    def _reusable(self, items: Iterable[Any]) -> Sequence[Any]:
        """The items in a form that both ``fit`` and ``_corpus`` take without converting again."""
        return self._corpus(items)


@public()
class Kernel(Measure):
    """A symmetric measure that is large for similar trees. Call it on a pair."""

    symmetric = True
    greater_is_closer = True

    def __call__(self, a: Any, b: Any) -> float:
        return self.pair(a, b)


class EngineMeasure(Measure):
    """A measure that the engine can run: a built-in one, or a wrapper around a user's own."""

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
        return score_large_pair(inputs, scoring, cutoff, workers)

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
    """Marks a function of two labels that takes two lists of them, and returns their matrix."""

    function: Callable[[list[Any], list[Any]], ArrayLike]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"Vectorized takes a callable, not {type(self.function).__name__}")

    def __call__(self, old: Hashable, new: Hashable) -> float:
        return float(np.asarray(self.function([old], [new]))[0, 0])
