"""Plans kernel jobs, over single trees or over documents."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._core.arrays import Floats, Int32s, Int64s
from .._core.kernel_tiles import WIDE, KernelWorker, divide_by_roots, to_wide
from .._core.postings import KeyedNodes
from .._core.recursions import Recursion
from .._core.subtrees import count_children, number_subtrees
from .._core.tiles import Shape
from ..corpus import Flat
from .plan import Plan, cut

# Tile sides, in nodes and in documents. The band bounds each thread's index.
_STRIP, _STRIP_ITEMS = 4_000, 64
_BAND, _BAND_ITEMS = 100_000, 3000


@dataclass(frozen=True)
class Matching:
    """What one kernel makes of a corpus."""

    recursion: Recursion
    keys: Int32s  # per node: D is 0 unless these agree, and for -1
    decay: float
    may_stop: bool = True  # a fragment may end at an inner node
    mu: float = 1
    terminal: float = 1
    bits: Floats | None = None  # per node
    labels: Int32s | None = None  # finer than the corpus's, if those do not fix the bits
    similar: tuple[Int64s, Int32s, Floats] | None = None  # see similar_labels


class KernelRoutine:
    """Rows and columns are documents: runs of items. Unless given, each item is its own.

    Every kind of normalising and averaging is a scale on each item, applied as the sums are made.
    """

    def __init__(self, flat: Flat, matching: Matching, normalize: bool) -> None:
        self.first_column = 0  # the document that column 0 is
        self._flat, self._matching, self._normalize = flat, matching, normalize
        self._arities = count_children(flat.sizes)
        labels = flat.labels if matching.labels is None else matching.labels
        self._subtrees = number_subtrees(labels, flat.sizes)
        self._root_bits = None if matching.bits is None else np.sqrt(matching.bits)
        self._documents = np.arange(len(flat.offsets), dtype=np.int64)
        self._scales = to_wide(np.ones(len(flat.offsets) - 1))
        self._normalized = False

    def prepare(self, run: Callable[[Plan], None]) -> None:
        if self._normalize:
            self.normalize(run)

    def average(self, documents: Int64s) -> None:
        """From here on, compute the mean over the items of two documents."""
        counts = np.diff(documents)
        squares = to_wide(np.repeat(counts, counts).astype(np.float64) ** 2)
        self._scales = divide_by_roots(self._scales, squares)
        self._documents, self._normalized = documents, False

    def normalize(self, run: Callable[[Plan], None]) -> None:
        """From here on, divide by the roots of the documents' self-kernels."""
        everything = np.arange(len(self._documents) - 1, dtype=np.int64)
        squares = np.zeros(len(everything), WIDE)
        run(self.plan(everything, everything, Shape.PAIRED, squares=squares))
        self._scales = divide_by_roots(self._scales, np.repeat(squares, np.diff(self._documents)))
        self._normalized = True

    def split(self, rows: Int64s, columns: Int64s) -> list[Int64s]:
        return [np.arange(len(columns), dtype=np.int64)]

    def plan(
        self,
        rows: Int64s,
        columns: Int64s,
        shape: Shape,
        mirrored: bool = False,
        squares: NDArray[Any] | None = None,
    ) -> Plan:
        flat, matching = self._flat, self._matching
        columns = columns + (self.first_column if squares is None else 0)
        nodes = np.diff(flat.offsets[self._documents])
        # Indexing a node costs more than looking it up, so the smaller side is the one indexed.
        transposed = shape == Shape.RECTANGLE and nodes[rows].sum() < nodes[columns].sum()
        if transposed:
            rows, columns = columns, rows
        row_cuts = cut(nodes[rows], _STRIP, _STRIP_ITEMS)
        if shape == Shape.PAIRED:
            column_cuts, room = row_cuts, nodes[columns].max(initial=0)
            cells = np.sum((nodes[rows] + 10.0) * (nodes[columns] + 10.0))
        else:
            column_cuts = cut(nodes[columns], _BAND, _BAND_ITEMS)
            room = np.diff(np.cumsum(np.append(0, nodes[columns] + 1))[column_cuts]).max(initial=0)
            cells = np.sum(nodes[rows] + 1.0) * np.sum(nodes[columns] + 1.0)

        keyed = KeyedNodes(
            self._documents,
            flat,
            self._arities,
            matching.keys,
            self._subtrees,
            self._root_bits,
            matching.recursion == Recursion.PARTIAL,
            matching.similar,
        )
        parameters = {
            "recursion": matching.recursion,
            "decay": matching.decay,
            "may_stop": matching.may_stop,
            "mu": matching.mu,
            "terminal_factor": matching.terminal,
        }
        room = max(1, int(room), int(self._arities.max(initial=0)))
        options = self._scales, squares, self._normalized, room
        worker = partial(KernelWorker, keyed, parameters, rows, columns, *options)
        orders = np.arange(len(rows), dtype=np.int64), np.arange(len(columns), dtype=np.int64)
        return Plan(shape, *orders, row_cuts, column_cuts, worker, float(cells), bool(transposed))
