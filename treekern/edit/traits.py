"""Edit distances whose renames cost by what two labels have in common."""

from __future__ import annotations

from collections.abc import Hashable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from .._util.arrays import Floats, Int32s
from ..engine.inputs import Labels
from .costs import Costs
from .measure import EditMeasure


class Description(NamedTuple):
    weight: float  # the cost of deleting the label, and of inserting it
    traits: tuple[Hashable, Hashable, Hashable]
    mark: Hashable


class Traits(NamedTuple):
    """The descriptions of a job's labels, as arrays."""

    weights: Floats
    numbers: Int32s  # [label, trait]
    marks: Int32s  # each below the number of labels
    factors: tuple[float, ...]
    discount: float


class TraitDistance(EditMeasure):
    """rename(a, b) = (weight(a) + weight(b)) * factors[the sum of 2^k over the equal traits k].

    A node's costs are multiplied by the discount if the other item has a label with its mark.
    Equal labels must rename for free.
    """

    symmetric = True
    normalize: bool
    _factors: ClassVar[tuple[float, ...]]

    @property
    def _discount(self) -> float:
        return 1

    def _describe(self, label: Any) -> Description:
        raise NotImplementedError

    def _scoring(self, labels: Labels) -> Costs:
        vocabulary, kept = labels.vocabulary, {} if labels.kept is None else labels.kept
        if "traits" not in kept:  # an index describes its own labels once
            own = len(vocabulary) if labels.kept is None else len(labels.column_labels)
            kept["traits"] = self._described([vocabulary[k] for k in range(own)], _NOTHING)
        known = kept["traits"]
        new = self._described(
            [vocabulary[k] for k in range(len(known.weights), len(vocabulary))], known
        )
        weights = np.concatenate([known.weights, new.weights])
        numbers = np.concatenate([known.numbers, new.numbers])
        columns = np.ascontiguousarray(numbers[:, :3]), np.ascontiguousarray(numbers[:, 3])
        traits = Traits(weights, *columns, self._factors, self._discount)
        return Costs.by_traits(vocabulary, traits, self.normalize)

    def _described(self, labels: list[Any], known: _Described) -> _Described:
        """Numbers each trait and the mark, going on from those that are known."""
        ids: tuple[dict[Hashable, int], ...] = {}, {}, {}, {}
        weights, numbers = [], []
        for weight, traits, mark in map(self._describe, labels):
            weights.append(weight)
            for value, old, new in zip((*traits, mark), known.ids, ids, strict=True):
                numbers.append(
                    old[value] if value in old else new.setdefault(value, len(old) + len(new))
                )
        return _Described(
            np.array(weights, np.float64), np.array(numbers, np.int32).reshape(-1, 4), ids
        )


class _Described(NamedTuple):
    weights: Floats
    numbers: Int32s
    ids: tuple[dict[Hashable, int], ...]


_NOTHING = _Described(np.empty(0), np.empty((0, 4), np.int32), ({}, {}, {}, {}))
