"""Weighs fragments so that the dot product of two items' rows is their kernel value."""

from __future__ import annotations

import math
from contextlib import suppress
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ..._util.arrays import Floats, Int32s, Int64s
from ...corpus import Corpus
from ...engine.measure import with_fields
from ...tree.flat import Flat, starts
from ..measures import FragmentKernel, InformationKernel, PartialTreeKernel, SubtreeKernel
from .common import summing_kernel
from .occurrences import Occurrences, capacity
from .sparse import compressed_rows
from .table import FragmentTable

Rows: TypeAlias = tuple[Floats, Int32s, Int32s | Int64s]  # SciPy's data, indices and indptr


def rule_kernel(kernel: object) -> FragmentKernel:
    """The kernel, if its fragments are made of whole rules."""
    if isinstance(kernel, PartialTreeKernel):
        raise ValueError(
            "the fragments of PartialTreeKernel are not made of whole rules, so they give no such "
            "features; use SubsetTreeKernel, SubtreeKernel or InformationKernel, or Nystroem"
        )
    return summing_kernel(kernel)


class FragmentFeatures:
    """A column is a fragment's count times sqrt(L^rules), and times the root of its bits if any.

    Where each node has bits of its own, two occurrences weigh the sum over their rules of
    sqrt(w w'). That is a product only rule by rule, so each rule of a fragment has a column.

    ``whole`` says that no fragment of the training items was left out.
    """

    def __init__(self, kernel: FragmentKernel, table: FragmentTable, whole: bool) -> None:
        self.kernel, self.table, self.whole = kernel, table, whole
        self._scales = kernel.decay ** (table.sizes / 2)
        self._first_columns: Int64s | None = None  # per fragment, if each rule has a column
        if isinstance(kernel, InformationKernel) and kernel.probabilities is None:
            self._first_columns = starts(table.sizes)
        elif isinstance(kernel, InformationKernel):
            self._scales *= np.sqrt(table.totals(self._bits(table.examples._flat)))

    @classmethod
    def learn(
        cls, kernel: FragmentKernel, trees: Corpus, max_size: int | None, min_df: int
    ) -> tuple[FragmentFeatures, Occurrences]:
        table, found = FragmentTable.learn(
            trees._flat,
            complete=isinstance(kernel, SubtreeKernel)
            or (isinstance(kernel, InformationKernel) and kernel.fragments == "subtree"),
            leaves=getattr(kernel, "leaves", False),
            max_size=max_size,
            min_df=min_df,
        )
        return cls(kernel, table, whole=max_size is None and min_df == 1), found

    def __len__(self) -> int:
        return len(self.table) if self._first_columns is None else int(self._first_columns[-1])

    def names(self) -> list[str]:
        names = self.table.names()
        if self._first_columns is None:
            return names
        sized = zip(names, self.table.sizes.tolist(), strict=True)
        return [f"{name} rule {k + 1}" for name, size in sized for k in range(size)]

    def training_rows(self, trees: Corpus, found: Occurrences) -> Rows:
        """From the occurrences that ``learn`` gave."""
        return self._rows(trees._flat, found, self.kernel.normalize)

    def rows(self, trees: Corpus) -> Rows:
        # A new item's own kernel counts fragments that have no column, unlike its row's length.
        by_own_kernel = self.kernel.normalize and self.whole
        unit_length = self.kernel.normalize and not self.whole
        parts = [self._rows(*batch, unit_length) for batch in self.table.find(trees._flat)]
        data, indices, indptr = parts[0] if len(parts) == 1 else _stacked(parts)
        if by_own_kernel:
            data *= np.repeat(_inverse_lengths(self.kernel, trees), np.diff(indptr))
        return data, indices, indptr

    def _rows(self, flat: Flat, found: Occurrences, unit_length: bool) -> Rows:
        if self._first_columns is None:
            entries = found.items, found.fragments, self._scales[found.fragments]
        else:
            entries = self._entries_by_rule(flat, found, self._first_columns)
        return compressed_rows(*entries, len(flat.offsets) - 1, unit_length)

    def _bits(self, flat: Flat) -> Floats:
        bits = self.kernel._collection(flat).items.weight_array
        return np.zeros(len(flat.sizes)) if bits is None else bits

    def _entries_by_rule(
        self, flat: Flat, found: Occurrences, first_columns: Int64s
    ) -> tuple[Int32s, Int32s, Floats]:
        """An entry for each rule of each occurrence. A fragment's rules go in postorder."""
        bits, sizes = self._bits(flat), self.table.sizes[found.fragments]
        firsts = starts(sizes)
        if firsts[-1] > 2**16 and firsts[-1] > capacity():
            raise MemoryError(
                f"the features have {firsts[-1]:,} entries, more than memory has room for; "
                "give a smaller max_size"
            )
        owners = np.repeat(np.arange(len(sizes)), sizes)
        ranks = np.arange(len(owners)) - firsts[owners]
        if self.table.complete:  # its rules are the inner nodes that end with its root
            inner = np.flatnonzero(flat.sizes > 1)
            nodes = inner[(inner.searchsorted(found.roots) + 1 - sizes)[owners] + ranks]
        else:
            nodes, at = np.empty_like(owners), firsts[:-1]
            steps: NDArray[np.integer] = np.arange(len(sizes))
            while len(steps):
                nodes[at], steps = found.lasts[steps], found.previous[steps]
                at, steps = at[steps >= 0] + 1, steps[steps >= 0]
            nodes = nodes[np.lexsort((nodes, owners))]
        fragments = found.fragments[owners]
        columns = (first_columns[fragments] + ranks).astype(np.int32)
        values, order = (
            self._scales[fragments] * np.sqrt(bits[nodes]),
            columns.argsort(kind="stable"),
        )
        return found.items[owners][order], columns[order], values[order]


def _stacked(parts: list[Rows]) -> Rows:
    data, indices, indptrs = zip(*parts, strict=True)
    lengths = np.concatenate([np.diff(indptr) for indptr in indptrs])
    return np.concatenate(data), np.concatenate(indices), starts(lengths)


def _inverse_lengths(kernel: FragmentKernel, trees: Corpus) -> Floats:
    """1 / sqrt(K(x, x)) for each item, and 0 where that kernel is 0 or past the float range."""
    raw, inverses = with_fields(kernel, normalize=False), np.zeros(len(trees))
    for k, tree in enumerate(trees):
        with suppress(OverflowError, ZeroDivisionError):
            inverses[k] = 1 / math.sqrt(raw(tree, tree))
    return inverses
