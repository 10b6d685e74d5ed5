"""The two collections that a job compares."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._core.arrays import Floats, Int32s, Int64s
from .._core.items import Items
from ..corpus import Flat


class Collection:
    """One side of a job. A measure's subclass keeps what it has worked out about the items."""

    def __init__(self, flat: Flat) -> None:
        self.flat, self.items = flat, Items(flat)

    def __len__(self) -> int:
        return len(self.flat.offsets) - 1

    @cached_property
    def sizes(self) -> Int64s:
        return self.flat.offsets[1:] - self.flat.offsets[:-1]

    @cached_property
    def work(self) -> Floats:
        """Per item. A pair's time goes with the product of the two."""
        return 2.5 * self.sizes + 1

    @cached_property
    def label_ids(self) -> dict[Hashable, int]:
        return {label: number for number, label in enumerate(self.flat.vocabulary)}

    @cached_property
    def used_labels(self) -> Int32s:
        return np.flatnonzero(np.bincount(self.flat.labels)).astype(np.int32)

    def labels_of(self, items: Int64s) -> Int32s:
        return np.unique(self.flat.labels[self.flat.nodes_of(items)])

    def with_same_ids(self, other: Flat) -> Flat:
        """Other items, with the label ids of these. Labels that are new get the next ids."""
        known, unseen, ids = self.label_ids, list[Hashable](), []
        for label in other.vocabulary:
            if (number := known.get(label)) is None:
                number = len(self.flat.vocabulary) + len(unseen)
                unseen.append(label)
            ids.append(number)
        vocabulary = _Extended(self.flat.vocabulary, unseen) if unseen else self.flat.vocabulary
        return Flat(vocabulary, np.array(ids, np.int32).take(other.labels), *other[2:])


class _Extended(Sequence[Hashable]):
    """Two lists as one. A query must not pay for copying a large corpus's vocabulary."""

    def __init__(self, first: Sequence[Hashable], second: Sequence[Hashable]) -> None:
        self._first, self._second = first, second

    def __len__(self) -> int:
        return len(self._first) + len(self._second)

    def __getitem__(self, index: Any) -> Any:
        past = index - len(self._first)
        return self._first[index] if past < 0 else self._second[past]

    def __iter__(self) -> Iterator[Hashable]:
        return chain(self._first, self._second)


class Inputs(NamedTuple):
    """The rows have the columns' label ids, and are the very same object in a square job."""

    rows: Any  # Collections, of the measure's own class
    columns: Any
    paired: bool = False  # only row k meets column k

    @property
    def square(self) -> bool:
        return self.rows is self.columns

    @property
    def vocabulary(self) -> Sequence[Any]:
        vocabulary: Sequence[Any] = self.rows.flat.vocabulary
        return vocabulary
