"""The names through which the layers above use the core, beside the public ones.

They import nothing else from ``engine``, ``edit``, ``kernels``, ``search``, ``io`` or ``tree``.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._util.gaps import Gaps
from .corpus import Corpus, refuse_data_frame, relabelled, require_collection
from .edit.asking import Renames, map_by_asking
from .edit.costs import Costs
from .edit.mapping import map_nodes
from .edit.measure import EditMeasure, as_measure
from .edit.simd import instruction_set, instruction_sets
from .edit.strings import StringLabels, pair_distances
from .edit.traits import Description, TraitDistance
from .edit.unordered.mapping import map_by_nodes, map_unordered
from .engine.inputs import Labels
from .engine.matrix import Options, matrix
from .engine.measure import Measure
from .engine.threads import check_workers, thread_count
from .engine.tiles import OPENMP
from .io.blank_lines import find_gaps
from .io.bunsetsu import Chunk, Morpheme, Sentence
from .io.conllu import SCHEMES
from .io.dependencies import from_heads
from .io.formats import (
    FORMATS,
    Format,
    Source,
    as_table_for,
    check_options,
    from_file,
    from_string,
    given,
)
from .io.prose import JAPANESE
from .io.records import Record, Records, folder_files, open_records
from .io.table import Table
from .io.text import FormatError, Text
from .kernels.cosine import CosineDistance
from .tree import from_postorder
from .tree.builder import MAX_NODES, sizes_from_arities
from .tree.flat import Flat

__all__ = [
    "FORMATS",
    "JAPANESE",
    "MAX_NODES",
    "OPENMP",
    "SCHEMES",
    "Chunk",
    "CosineDistance",
    "Costs",
    "Description",
    "EditMeasure",
    "Format",
    "FormatError",
    "Labels",
    "Morpheme",
    "Record",
    "Records",
    "Renames",
    "Sentence",
    "Source",
    "StringLabels",
    "Table",
    "Text",
    "TraitDistance",
    "as_table_for",
    "blank_lines_of",
    "check_options",
    "check_workers",
    "compared_trees",
    "compute_matrix",
    "corpus_from_arities",
    "find_gaps",
    "folder_files",
    "from_file",
    "from_heads",
    "from_postorder",
    "from_string",
    "given",
    "instruction_set",
    "instruction_sets",
    "labels_of",
    "map_by_asking",
    "map_by_nodes",
    "map_nodes",
    "map_unordered",
    "open_records",
    "pair_distances",
    "refuse_data_frame",
    "relabelled",
    "require_collection",
    "thread_count",
]


def compared_trees(measure: Measure, items: Iterable[Any]) -> Corpus:
    """The trees that a measure makes of its items, which it also takes in their place."""
    return measure._corpus(items)


def compute_matrix(
    measure: Measure, X: Corpus, Y: Corpus, *, paired: bool, condensed: bool, **options: Any
) -> NDArray[Any]:
    """Any of the matrices, for any measure. ``options`` are the fields of ``Options``."""
    return matrix(as_measure(measure), X, Y, Options(**options), paired=paired, condensed=condensed)


def corpus_from_arities(
    vocabulary: Sequence[Hashable],
    labels: ArrayLike,
    arities: ArrayLike,
    offsets: ArrayLike,
    weights: ArrayLike,
) -> Corpus:
    """From each node's label id, number of children and weight, in postorder. Leaves get none."""
    sizes = sizes_from_arities(np.array(arities, np.int32))
    arrays = np.array(labels, np.int32), sizes, np.array(offsets, np.int64)
    return Corpus._from_flat(Flat(vocabulary, *arrays, np.where(sizes > 1, weights, np.nan)))


def blank_lines_of(corpus: Corpus) -> Gaps | None:
    """Those of the file that it was read from."""
    return corpus._gaps


def labels_of(items: Iterable[Any]) -> Sequence[Hashable]:
    return Corpus(items)._flat.vocabulary
