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


class Scores(NamedTuple):
    values: Floats
    problems: list[Problem | None]  # why a prediction scored 0 without being compared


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


class Metric:
    """A subclass reads an item as a tree, and turns a distance into a score."""

    _strings: StringLabels | None = None  # the costs, unless every edit costs 1

    def score(
        self, predicted: Iterable[Any], true: Iterable[Any], workers: int | None = None
    ) -> Scores:
        """Score each prediction against its true item."""
        check_workers(workers)
        problems: list[Problem | None] = []
        values: list[float] = []
        batch: list[Parsed] = []
        n_nodes = 0
        for index, items in enumerate(_pairs(predicted, true)):
            try:
                first, second = self._read_pair(index, *items)
            except Unusable as unusable:
                problems.append(unusable.problem)
                continue
            problems.append(None)
            batch += first, second
            n_nodes += len(first.sizes) + len(second.sizes)
            if n_nodes >= _BATCH:
                values += self._score_batch(batch, workers)
                batch, n_nodes = [], 0
        values += self._score_batch(batch, workers)
        scores = np.zeros(len(problems))
        scores[[problem is None for problem in problems]] = values
        return Scores(scores, problems)

    def explain(self, predicted: Any, true: Any) -> EditScript | None:
        """The edits from the prediction to the true item, or None if the prediction is unusable."""
        try:
            pair = self._read_pair(0, predicted, true)
        except Unusable:
            return None
        plain = {self._readable(label): label for tree in pair for label in tree.labels}
        a, b = (from_postorder([*map(self._readable, tree.labels)], tree.sizes) for tree in pair)
        measure = None if self._strings is None else self._strings.measure(plain.__getitem__)
        return edit_script(a, b, measure)

    def _read_pair(self, index: int, predicted: Any, true: Any) -> tuple[Parsed, Parsed]:
        try:
            second = self._tree(true)
        except Unusable as unusable:
            raise BadTrueItem(index, unusable.cause) from None
        same_text = type(predicted) is type(true) is str and predicted == true
        return second if same_text else self._tree(predicted), second

    def _tree(self, item: Any) -> Parsed:
        tree = self._read(_present(item))
        if len(tree.sizes) > MAX_NODES:
            raise Unusable("unparsable", f"it has over {MAX_NODES:,} nodes")
        return tree

    def _score_batch(self, trees: list[Parsed], workers: int | None) -> Iterable[float]:
        if not trees:
            return ()
        distances = pair_distances(trees, self._strings, workers).tolist()
        extents = [tree.extent for tree in trees]
        return map(self._value, distances, extents[::2], extents[1::2])

    def _read(self, item: Any) -> Parsed:
        """Raises ``Unusable``. Text comes as a ``str`` that is not blank."""
        raise NotImplementedError

    def _value(self, distance: float, predicted: int, true: int) -> float:
        """From the two trees' extents."""
        raise NotImplementedError

    def _readable(self, label: Any) -> Hashable:
        """The label that an edit script shows. Unequal labels stay unequal."""
        shown: Hashable = label
        return shown


def require_text(item: Any) -> str:
    if not isinstance(item, str):
        raise Unusable("unparsable", f"expected text, not {type(item).__name__}")
    return item


def _present(item: Any) -> Any:
    if item is None or (isinstance(item, float) and math.isnan(item)):  # as in a data frame's gap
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
