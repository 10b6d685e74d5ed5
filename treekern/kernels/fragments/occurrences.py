"""Runs the enumeration within the memory that there is, and names what it returns."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..._util.arrays import Floats, Int32s
from ..._util.memory import memory_limit
from ...tree.items import Items
from .enumeration import Enumeration

_BYTES_EACH = 100  # for an occurrence, through the enumeration and the arrays that are made of it
_MOST_ENTRIES = 2**30  # they are indexed by int32
# The candidates that may be tried although their bound does not fit in memory
_TRIAL, _TRIAL_PER_NODE = 2**22, 16


class Occurrences(NamedTuple):
    """Where the fragments occur, sorted by fragment and then by item."""

    fragments: Int32s
    items: Int32s
    roots: Int32s
    lasts: Int32s  # the last node in preorder
    previous: Int32s  # the occurrence without that node, or -1

    def nodes(self, occurrence: int) -> Iterator[int]:
        """In reverse preorder."""
        while occurrence >= 0:
            yield int(self.lasts[occurrence])
            occurrence = self.previous[occurrence]


class Lineage(NamedTuple):
    """How each fragment extends a smaller one. The enumeration's docstring has the scheme."""

    parents: Int32s
    codes: NDArray[np.uint64]

    @property
    def places(self) -> Int32s:
        return (self.codes >> 32).astype(np.int32)

    @property
    def parts(self) -> Int32s:
        return self.codes.astype(np.int32)

    def first_of_size(self, size: int) -> int:
        first = 0
        for _ in range(size - 1):
            first = int(self.parents.searchsorted(first))
        return first

    def totals(self, values: Floats) -> Floats:
        """Given a value for each fragment of size 1, the sum over the nodes of every fragment."""
        totals, last = np.resize(values, len(self.parents)), self.parts
        first, larger = len(values), self.first_of_size(3)
        last[larger:] = last[last[larger:]]
        while first < len(totals):
            end = int(self.parents.searchsorted(first))
            totals[first:end] = totals[self.parents[first:end]] + values[last[first:end]]
            first = end
        return totals


def learn_fragments(
    items: Items, keys: Int32s, max_size: int | None, min_df: int, partial: bool = False
) -> tuple[Lineage, Occurrences]:
    """All the fragments of at most ``max_size`` keyed nodes that ``min_df`` items hold."""
    enumeration = _enumeration(items, len(keys), max_size, partial)
    found, parents, codes = enumeration.learn(keys, min(min_df, _MOST_ENTRIES))
    return Lineage(parents, codes), Occurrences(*found.T)


def find_fragments(
    items: Items, keys: Int32s, max_size: int | None, lineage: Lineage
) -> Occurrences:
    """Those of the known fragments. A node's key is its number as a fragment of size 1."""
    return Occurrences(*_enumeration(items, len(keys), max_size, False).find(keys, *lineage).T)


def capacity() -> float:
    """How many occurrences, or entries of a matrix, fit in memory."""
    return min(memory_limit() / _BYTES_EACH, _MOST_ENTRIES)


def _enumeration(items: Items, n_nodes: int, max_size: int | None, partial: bool) -> Enumeration:
    def guard(enumeration: Enumeration, tried: float) -> float:
        # The bound is loose where large fragments are rare, so a job that passes it gets a trial,
        # whose length is linear in the corpus.
        bound, room = enumeration.most_candidates() + n_nodes, capacity()
        if bound <= room:
            return math.inf
        if tried <= (trial := min(room, _TRIAL + _TRIAL_PER_NODE * n_nodes)):
            return trial
        count = f"up to {bound:.1e}" if bound < 1e100 else "over 1e+100"
        raise MemoryError(
            f"these trees hold {count} fragments with max_size={max_size}, and memory has room for "
            f"{room:.1e}; give a smaller max_size (2 takes at most two for each node)"
        )

    return Enumeration(items, min(max_size or _MOST_ENTRIES, _MOST_ENTRIES), partial, guard)
