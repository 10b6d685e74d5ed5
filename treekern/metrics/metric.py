"""What the metrics share: batches of pairs, unusable items, and edit scripts."""

from __future__ import annotations

import math
import os
from collections.abc import Hashable, Iterable, Iterator, Mapping, Set, Sized
from itertools import zip_longest
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np

from .. import EditScript, edit_script
from .._util.arrays import Floats
from ..backend import MAX_NODES, StringLabels, check_workers, from_postorder, pair_distances

Problem: TypeAlias = Literal["missing", "empty", "unparsable"]

_BATCH = 1 << 17  # the nodes that are read before they are compared and dropped
_ENDED = object()
_FLOATS = (float, np.floating)


class Scores(NamedTuple):
    values: Floats
    problems: list[Problem | None]  # why a prediction scored 0 without being compared
    causes: list[str | None]  # the same, in a sentence
    partial: list[bool]  # whether the metric leaves out some of the true item's values


class BadTrueItem(ValueError):
    """A true item that nothing can be scored against."""

    def __init__(self, index: int, cause: str) -> None:
        super().__init__(index, cause)
        self.index, self.cause = index, cause

    def __str__(self) -> str:
        return f"the true item at index {self.index} cannot be used: {self.cause}"


class Unusable(Exception):
    """An item that gives no tree."""

    def __init__(self, problem: Problem, cause: str) -> None:
        super().__init__(cause)
        self.problem, self.cause = problem, cause


class Parsed(NamedTuple):
    """An item's tree, in postorder."""

    labels: list[Any]
    sizes: list[int]
    extent: int  # what the metric divides a distance by
    partial: bool = False  # some of its values are left out


class Metric:
    """A subclass reads an item as a tree, and turns a distance into a score."""

    _strings: StringLabels | None = None  # the costs, unless every edit costs 1

    def score(
        self, predicted: Iterable[Any], true: Iterable[Any], workers: int | None = None
    ) -> Scores:
        """Score each prediction against its true item."""
        check_workers(workers)
        problems: list[Problem | None] = []
        causes: list[str | None] = []
        partial: list[bool] = []
        values: list[float] = []
        batch: list[Parsed] = []
        n_nodes = 0
        for index, (prediction, truth) in enumerate(_pairs(predicted, true)):
            partial.append(False)
            try:
                second = self._true_tree(index, truth)
                partial[-1] = second.partial
                same_text = type(prediction) is type(truth) is str and prediction == truth
                first = second if same_text else self._tree(prediction)
            except Unusable as unusable:
                problems.append(unusable.problem)
                causes.append(unusable.cause)
                continue
            problems.append(None)
            causes.append(None)
            batch += first, second
            n_nodes += len(first.sizes) + len(second.sizes)
            if n_nodes >= _BATCH:
                values += self._score_batch(batch, workers)
                batch, n_nodes = [], 0
        values += self._score_batch(batch, workers)
        scores = np.zeros(len(problems))
        scores[[problem is None for problem in problems]] = values
        return Scores(scores, problems, causes, partial)

    def explain(self, predicted: Any, true: Any) -> EditScript | None:
        """The edits from the prediction to the true item, or None if the prediction is unusable."""
        try:
            second = self._true_tree(0, true)
            pair = self._tree(predicted), second
        except Unusable:
            return None
        plain = {self._readable(label): label for tree in pair for label in tree.labels}
        a, b = (from_postorder([*map(self._readable, tree.labels)], tree.sizes) for tree in pair)
        measure = None if self._strings is None else self._strings.measure(plain.__getitem__)
        return edit_script(a, b, measure)

    def _true_tree(self, index: int, true: Any) -> Parsed:
        try:
            return self._tree(true)
        except Unusable as unusable:
            raise BadTrueItem(index, unusable.cause) from None

    def _tree(self, item: Any) -> Parsed:
        tree = self._read(_present(item))
        if len(tree.sizes) > MAX_NODES:
            raise Unusable("unparsable", f"it has over {MAX_NODES:,} nodes")
        return tree

    def _score_batch(self, trees: list[Parsed], workers: int | None) -> Iterable[float]:
        if not trees:
            return ()
        distances = pair_distances(trees, self._strings, workers).tolist()
        return map(self._value, distances, trees[::2], trees[1::2])

    def _read(self, item: Any) -> Parsed:
        """Raises ``Unusable``. Text comes as a ``str`` that is not blank."""
        raise NotImplementedError

    def _value(self, distance: float, predicted: Parsed, true: Parsed) -> float:
        raise NotImplementedError

    def _readable(self, label: Any) -> Hashable:
        """The label that an edit script shows. Unequal labels stay unequal."""
        shown: Hashable = label
        return shown


def check_flag(name: str, value: object) -> None:
    """Any text is true, so an option in the wrong place would pass unnoticed."""
    if not isinstance(value, bool | np.bool_):
        raise TypeError(f"{name} must be True or False, not {value!r}; give other options by name")


def require_text(item: Any) -> str:
    if not isinstance(item, str):
        raise Unusable("unparsable", f"expected text, not {type(item).__name__}")
    return item


def _present(item: Any) -> Any:
    is_nan = isinstance(item, _FLOATS) and math.isnan(item)
    if item is None or is_nan or type(item).__name__ == "NAType":  # a data frame's gaps
        raise Unusable("missing", "it is missing")
    if isinstance(item, bytes | bytearray):
        item = item.decode("utf-8-sig", errors="replace")
    if isinstance(item, str) and (not item or item.isspace()):
        raise Unusable("empty", "it is empty")
    return item


def _pairs(predicted: Iterable[Any], true: Iterable[Any]) -> Iterator[tuple[Any, Any]]:
    for name, items in ("predicted", predicted), ("true", true):
        single = isinstance(items, str | bytes | Mapping | Set | os.PathLike)
        if single or not isinstance(items, Iterable) or hasattr(items, "columns"):
            raise TypeError(
                f"{name} must be a list of items, not {type(items).__name__}; "
                "put a single item in a list"
            )
    if isinstance(predicted, Sized) and isinstance(true, Sized) and len(predicted) != len(true):
        raise ValueError(f"there are {len(predicted)} predictions for {len(true)} true items")
    for index, (first, second) in enumerate(zip_longest(predicted, true, fillvalue=_ENDED)):
        if first is _ENDED or second is _ENDED:
            ended = "predictions" if first is _ENDED else "true items"
            raise ValueError(f"the {ended} end after {index}, and the others go on")
        yield first, second
