"""Plans kernel jobs, over single trees or over documents.

Every kind of normalising and averaging is a scale on each item, applied as the sums are made.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property, partial
from itertools import pairwise
from typing import NamedTuple, TypeAlias

import numpy as np

from .._util.arrays import Int64s
from ..engine.inputs import Collection, Inputs
from ..engine.paired import plan_pairs
from ..engine.plan import Plan, Planner, cut
from ..engine.tiles import Shape
from .pair import KernelScoring
from .postings import Postings
from .tiles import KernelWorker, KeyedNodes, divide_by_roots, to_wide

Run: TypeAlias = Callable[[Plan], object]

# Tile sides, in nodes and in documents. The panel bounds each thread's index.
_STRIP, _STRIP_ITEMS = 4_000, 64
_PANEL, _PANEL_ITEMS = 100_000, 3000
_MATCHING = 0.1  # of all pairs of nodes, to judge how long a job may take


class Documents(NamedTuple):
    """Makes the rows and columns runs of items, whose values are averaged."""

    rows: Int64s  # each document's first item; then the end
    columns: Int64s
    normalize: bool


class _Side:
    """One collection with its own keys and scales, ready to be indexed."""

    def __init__(self, scoring: KernelScoring, collection: Collection) -> None:
        self.scoring, self.collection = scoring, collection
        self.documents = np.arange(len(collection) + 1)
        self.scales = to_wide(np.ones(len(collection)))
        self.cuts: Int64s | None = None  # in an index: the panels, and their postings
        self.postings: dict[int, Postings] | None = None

    @cached_property
    def nodes(self) -> KeyedNodes:
        return KeyedNodes(self.scoring, self.collection.items, self.documents, self.scales)

    @cached_property
    def sizes(self) -> Int64s:
        """Per document. It is for use once the documents are settled."""
        return np.diff(self.collection.flat.offsets[self.documents])

    def as_rows_of(self, other: _Side) -> KeyedNodes:
        if other is self:
            return self.nodes
        items = self.collection.items
        return KeyedNodes(self.scoring, items, self.documents, self.scales, other.nodes)

    def average(self, documents: Int64s) -> None:
        counts = np.diff(documents)
        self._rescale(documents, to_wide(np.repeat(counts, counts) ** 2.0))

    def normalize(self, run: Run) -> None:
        """Divide by the roots of the documents' own kernels."""
        sizes = np.diff(self.collection.flat.offsets[self.documents])
        every, squares = np.arange(len(sizes)), to_wide(np.zeros(len(sizes)))
        nodes, cuts = self.nodes, cut(sizes, _STRIP, _STRIP_ITEMS)
        worker = partial(KernelWorker, self.scoring, nodes, nodes, every, every, squares=squares)
        run(
            Plan(Shape.PAIRED, every, every, cuts, cuts, worker, float(np.sum((sizes + 10.0) ** 2)))
        )
        self._rescale(self.documents, np.repeat(squares, np.diff(self.documents)))

    def _rescale(self, documents: Int64s, squares: np.ndarray) -> None:
        self.documents, self.scales = documents, divide_by_roots(self.scales, squares)
        if "nodes" in vars(self):
            self.nodes.regroup(self.documents, self.scales)

    def keep_postings(self) -> None:
        self.cuts = cut(self.sizes, _PANEL, _PANEL_ITEMS)
        self.postings = {
            first: self.nodes.index(self.scoring, np.arange(first, end))
            for first, end in pairwise(self.cuts.tolist())
        }


class KernelPlanner(Planner):
    def __init__(
        self, inputs: Inputs, scoring: KernelScoring, documents: Documents | None = None
    ) -> None:
        self._inputs, self._scoring, self._documents = inputs, scoring, documents
        self._normalized = documents.normalize if documents else scoring.normalize
        self._row_nodes: dict[bool, KeyedNodes] = {}  # by whether the plan is transposed

    def prepare(self, run: Run) -> None:
        inputs, documents = self._inputs, self._documents
        if inputs.paired:
            return
        kept = {} if inputs.kept is None else inputs.kept
        if "side" in kept:
            self._columns = kept["side"]
        elif "scales" in kept:
            self._columns = _Side(self._scoring, inputs.columns)
            self._columns.scales = kept["scales"]
        else:
            self._columns = self._side(inputs.columns, documents and documents.columns, run)
            if self._scoring.similar is not None:  # whose keys depend on the queries' labels
                kept["scales"] = self._columns.scales
            elif inputs.kept is not None:
                self._columns.keep_postings()
                kept["side"] = self._columns
        self._rows = self._columns
        if not inputs.square:
            self._rows = self._side(inputs.rows, documents and documents.rows, run)

    def _side(self, collection: Collection, documents: Int64s | None, run: Run) -> _Side:
        side = _Side(self._scoring, collection)
        if self._scoring.normalize:
            side.normalize(run)
        if documents is not None:
            side.average(documents)
            if self._normalized:
                side.normalize(run)
        return side

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        if shape == Shape.PAIRED:
            return plan_pairs(self._inputs, self._scoring, rows, columns)
        first, second = self._rows, self._columns
        kept = second.postings if len(columns) == len(second.sizes) else None
        row_nodes, column_nodes = first.sizes[rows].sum(), second.sizes[columns].sum()
        # Indexing a node costs more than looking it up, so the smaller side is the one indexed.
        transposed = bool(shape == Shape.RECTANGLE and kept is None and row_nodes < column_nodes)
        if transposed:
            first, second, rows, columns = second, first, columns, rows
        if transposed not in self._row_nodes:
            self._row_nodes[transposed] = first.as_rows_of(second)
        column_cuts = second.cuts
        if kept is None or column_cuts is None:
            column_cuts = cut(second.sizes[columns], _PANEL, _PANEL_ITEMS)
        sides = self._row_nodes[transposed], second.nodes, rows, columns
        worker = partial(
            KernelWorker, self._scoring, *sides, normalized=self._normalized, kept=kept
        )
        cells = _MATCHING * float(row_nodes + len(rows)) * float(column_nodes + len(columns))
        orders = np.arange(len(rows)), np.arange(len(columns))
        row_cuts = cut(first.sizes[rows], _STRIP, _STRIP_ITEMS)
        return Plan(shape, *orders, row_cuts, column_cuts, worker, cells, transposed)
