"""Many trees as flat arrays, with their labels interned."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Floats, Int32s, Int64s
from .builder import Builder


class Flat(NamedTuple):
    """The items' nodes in postorder, one item after another. The core trusts these arrays."""

    vocabulary: Sequence[Hashable]  # each label that occurs, once
    labels: Int32s  # per node: an index into the vocabulary
    sizes: Int32s  # per node: the nodes in its subtree
    offsets: Int64s  # per item: its first node; then the end
    weights: Floats | None  # per node, NaN for none

    def nodes_of(self, items: Int64s) -> Int64s:
        """The nodes of the given items, in their order."""
        counts = self.offsets[items + 1] - self.offsets[items]
        shifts = self.offsets[items + 1] - np.cumsum(counts)
        return np.arange(counts.sum()) + np.repeat(shifts, counts)

    def take(self, items: Int64s) -> Flat:
        nodes = self.nodes_of(items)
        used, labels = np.unique(self.labels[nodes], return_inverse=True)
        return Flat(
            tuple(self.vocabulary[label] for label in used.tolist()),
            labels.astype(np.int32),
            self.sizes[nodes],
            starts(self.offsets[items + 1] - self.offsets[items]),
            None if self.weights is None else self.weights[nodes],
        )


def starts(counts: Sequence[int] | NDArray[np.integer]) -> Int64s:
    """Where each run starts, given their lengths; then the end."""
    return np.concatenate(([0], np.cumsum(counts, dtype=np.int64)))


def join(parts: Sequence[Flat]) -> Flat:
    """The items of all the parts, over one vocabulary."""
    if len(parts) <= 1:
        return parts[0] if parts else Flat(*Builder().finish())
    ids: dict[Hashable, int] = {}
    labels = []
    for part in parts:
        renumbered = [ids.setdefault(label, len(ids)) for label in part.vocabulary]
        labels.append(np.array(renumbered, np.int32)[part.labels])
    weights = None
    if any(part.weights is not None for part in parts):
        weights = np.concatenate(
            [np.full(len(p.labels), np.nan) if p.weights is None else p.weights for p in parts]
        )
    return Flat(
        tuple(ids),
        np.concatenate(labels),
        np.concatenate([part.sizes for part in parts]),
        starts(np.concatenate([np.diff(part.offsets) for part in parts])),
        weights,
    )
