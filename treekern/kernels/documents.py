"""The mean kernel over the sentence pairs of two documents."""

from __future__ import annotations

import math
from functools import cache
from typing import Any

from numpy.typing import NDArray

from .._util.arrays import Int64s
from ..corpus import Corpus
from ..engine.custom import runnable
from ..engine.inputs import Collection, Inputs
from ..engine.matrix import Options, compute, matrix
from ..engine.measure import EngineMeasure
from ..engine.plan import Planner
from ..tree import Tree
from ..tree.flat import join, starts
from .measures import FragmentKernel
from .planner import Documents, KernelPlanner


def document_matrix(
    kernel: EngineMeasure,
    rows: list[Corpus],
    columns: list[Corpus],
    normalize: bool,
    options: Options,
) -> NDArray[Any]:
    (first, row_starts), (second, column_starts) = _joined(rows), _joined(columns)
    inputs = kernel._inputs(first, first if columns is rows else second)
    documents = Documents(row_starts, column_starts, normalize)
    whole = _as_forests(inputs.rows, row_starts)
    layout = Inputs(whole, whole if columns is rows else _as_forests(inputs.columns, column_starts))

    def make_planner() -> Planner:
        if isinstance(kernel, FragmentKernel):
            return options.prepared(KernelPlanner(inputs, kernel._scoring(inputs), documents))
        return _pair_by_pair(kernel, rows, columns, normalize)

    details = documents, first._flat.offsets, second._flat.offsets
    return compute(kernel, layout, make_planner, options, details)


def _joined(documents: list[Corpus]) -> tuple[Corpus, Int64s]:
    """All the sentences, and each document's first."""
    sentences = Corpus._from_flat(join([document._flat for document in documents]))
    return sentences, starts([len(document) for document in documents])


def _as_forests(sentences: Collection, firsts: Int64s) -> Collection:
    return Collection(sentences.flat._replace(offsets=sentences.flat.offsets[firsts]))


def _pair_by_pair(
    kernel: EngineMeasure, rows: list[Corpus], columns: list[Corpus], normalize: bool
) -> Planner:
    """For a user's own kernel. Each document is a tree of one node, labelled by its number."""
    documents = rows if columns is rows else rows + columns

    def mean(i: int, j: int) -> float:
        values = matrix(kernel, documents[i], documents[j], Options())
        return float(values.mean()) if values.size else 0.0

    own = cache(lambda i: mean(i, i))

    def value(a: Tree, b: Tree) -> float:
        found = own(a.label) if a.label == b.label else mean(a.label, b.label)
        if not normalize:
            return found
        roots = math.sqrt(own(a.label)) * math.sqrt(own(b.label))
        return found / roots if roots else 0.0

    numbers = Corpus(map(Tree, range(len(documents))))
    measure = runnable(value, callable_is_kernel=bool(kernel.symmetric))
    sides = (numbers, numbers) if columns is rows else (numbers[: len(rows)], numbers[len(rows) :])
    return measure._planner(measure._inputs(*sides))
