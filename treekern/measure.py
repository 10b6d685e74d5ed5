"""What the matrix functions need from a measure."""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from numbers import Real
from typing import Any

from numpy.typing import NDArray

from .corpus import Corpus, Flat
from .engine.edit import EditRoutine, Shapes
from .engine.inputs import Collection, Inputs
from .engine.matrix import Options, compute
from .engine.plan import Routine
from .tree import Forest, Tree, as_item


class Measure:
    """An immutable description of what to compute. A subclass supplies a ``Routine``."""

    def fit(self, items: Iterable[Any]) -> Measure:
        """A copy with weights from the given collection; or this measure, if it needs none."""
        return self

    def _reusable(self, items: Iterable[Any]) -> Sequence[Any]:
        """The items in a form that both ``fit`` and ``_corpus`` take without converting again."""
        return self._corpus(items)

    def _corpus(self, items: Iterable[Any]) -> Corpus:
        """The trees that this measure compares for the given items."""
        if isinstance(items, Measure):
            raise TypeError(f"expected trees, not {items!r}; pass it as measure= or kernel=")
        return Corpus(items)

    def _routine(self, inputs: Inputs) -> Routine:
        raise NotImplementedError

    def _matrix(self, inputs: Inputs, options: Options, condensed: bool = False) -> NDArray[Any]:
        return compute(
            self, inputs, lambda: options.ready(self._routine(inputs)), options, condensed
        )

    def _collection(self, flat: Flat) -> Collection:
        return Collection(flat)

    def _inputs(
        self, rows: Iterable[Any], columns: Iterable[Any], *, paired: bool = False
    ) -> Inputs:
        first = self._corpus(rows)._flat
        second = self._collection(first if columns is rows else self._corpus(columns)._flat)
        if paired and (n := len(first.offsets) - 1) != len(second):
            raise ValueError(f"pairing needs collections of one length, not {n} and {len(second)}")
        if first is second.flat:
            return Inputs(second, second, paired)
        return Inputs(self._collection(second.with_same_ids(first)), second, paired)


class Distance(Measure):
    """A measure that is small for similar trees."""

    def _collection(self, flat: Flat) -> Shapes:
        return Shapes(flat)

    def _routine(self, inputs: Inputs) -> EditRoutine:
        raise NotImplementedError

    def _pair(self, a: Any, b: Any, cutoff: float) -> float | None:
        """The distance, if there is a quicker way to it than a job of one pair."""
        return None

    def _arranged(self, item: Any) -> tuple[Tree | Forest, list[int] | None]:
        """The tree that is compared; and its nodes' numbers in postorder, if not preorder's."""
        return as_item(item), None


def check_number(name: str, value: object, *, most: float = math.inf, zero: bool = True) -> None:
    """Refuse a parameter that is not a finite number from 0 to ``most``."""
    if not isinstance(value, Real):
        raise TypeError(f"{name} must be a number, not {type(value).__name__}")
    number = float(value)
    if not (math.isfinite(number) and 0 <= number <= most and (zero or number > 0)):
        lower = "not negative" if zero else "above 0"
        upper = "finite" if most == math.inf else f"at most {most:g}"
        raise ValueError(f"{name} must be {upper} and {lower}, not {value!r}")


def check_choice(name: str, value: object, choices: Iterable[object]) -> None:
    if value not in tuple(choices):
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")
