"""The two collections that a job compares."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from .._util.arrays import Floats, Int32s, Int64s
from ..tree.flat import Flat
from ..tree.items import Items


class Collection:
    """One side of a job. A measure's subclass keeps what it has worked out about the items."""

    def __init__(self, flat: Flat) -> None:
        self.flat, self.items = flat, Items(flat)
        # In an index: whatever the measure keeps from one query to the next
        self.kept: dict[Hashable, Any] | None = None

    def prepare(self) -> None:
        """Do now what every query would need."""
        self.kept = {}
        self.label_ids  # noqa: B018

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
        return np.sort(self.items.labels_of())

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


class Labels(Protocol):
    """What a measure is told of a job, to work out its costs or weights."""

    @property
    def vocabulary(self) -> Sequence[Any]: ...
    @property
    def row_labels(self) -> Int32s:
        """The ids that occur in the rows, each once."""

    @property
    def column_labels(self) -> Int32s: ...
    @property
    def node_pairs(self) -> float:
        """How many meet in the job."""

    @property
    def most_nodes(self) -> int:
        """No item has more."""

    @property
    def kept(self) -> dict[Hashable, Any] | None:
        """See ``Collection.kept``. The labels that it was filled for keep their ids."""

    def labels_by_item(self, columns: bool) -> Iterable[Int32s]:
        """Sets of labels, such that each row's are all in one; and perhaps each column's."""


class Inputs(NamedTuple):
    """The rows have the columns' label ids, and are the very same object in a square job."""

    rows: Any  # Collections, of the measure's own class
    columns: Any
    paired: bool = False  # only row k meets column k
    upper: bool = False  # only the pairs of a square with i < j are wanted

    @property
    def square(self) -> bool:
        return self.rows is self.columns

    @property
    def vocabulary(self) -> Sequence[Any]:
        vocabulary: Sequence[Any] = self.rows.flat.vocabulary
        return vocabulary

    @property
    def row_labels(self) -> Int32s:
        labels: Int32s = self.rows.used_labels
        return labels

    @property
    def column_labels(self) -> Int32s:
        labels: Int32s = self.columns.used_labels
        return labels

    @property
    def node_pairs(self) -> float:
        if self.paired:
            return float(np.sum(1.0 * self.rows.sizes * self.columns.sizes))
        return float(len(self.rows.flat.labels) * len(self.columns.flat.labels))

    @property
    def most_nodes(self) -> int:
        return max(int(side.sizes.max(initial=0)) for side in self._collections)

    @property
    def kept(self) -> dict[Hashable, Any] | None:
        kept: dict[Hashable, Any] | None = self.columns.kept
        return kept

    def labels_by_item(self, columns: bool) -> Iterator[Int32s]:
        for side in self._collections if columns else [self.rows]:
            if len(side.used_labels) ** 2 <= np.sum(side.sizes**2.0):
                yield side.used_labels
            else:
                yield from map(np.unique, np.split(side.flat.labels, side.flat.offsets[1:-1]))

    @property
    def _collections(self) -> list[Collection]:
        return [self.rows] if self.square else [self.rows, self.columns]
