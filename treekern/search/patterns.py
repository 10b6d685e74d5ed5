"""Search for a pattern by its rare labels.

Each node of a pattern whose label a tree lacks must be deleted or renamed. The radius pays for only
so many of those. So among one more than that many nodes, a hit has the label of at least one, and
the nodes with the rarest labels leave the fewest trees to compare.
"""

from __future__ import annotations

import math
from collections.abc import Iterator

import numpy as np

from .._util.arrays import Floats, Int32s, Int64s
from ..edit.pattern import ANY, PatternDistance
from ..engine.inputs import Collection, Inputs
from ..engine.matrix import Options
from ..engine.paired import score_pairs
from .bounds import ratio
from .by_matrix import select_within
from .labels import items_by_label

_RARE = 1 / 30  # of all items: more candidates are slower in pairs than all the items on the lanes
_MOST_PAIRS = 1 << 18  # compared at once

Hits = tuple[Int64s, Int64s, Floats]


def inverted_index(items: Collection) -> tuple[Int64s, Int32s]:
    """See ``items_by_label``. An index keeps it."""
    kept = {} if items.kept is None else items.kept
    if "holders" not in kept:
        kept["holders"] = items_by_label(items.items)
    found: tuple[Int64s, Int32s] = kept["holders"]
    return found


def within(measure: PatternDistance, inputs: Inputs, limit: float, options: Options) -> Hits:
    """Every (pattern, item, distance) up to the limit."""
    if inputs.upper:
        raise ValueError("a pattern is looked for in other trees, so give both patterns and trees")
    planner = measure._planner(inputs)
    costs, common, parts = planner.costs, list[int](), list[Hits]()
    least_delete = costs.least_indel if callable(measure.delete) else costs.most_remove
    most_missing = ratio(limit * costs.unit, min(least_delete, costs.least_rename))
    for rows, columns in _rare_pairs(inputs, most_missing, common):
        values = score_pairs(inputs, costs, rows, columns, options.workers)
        near = values <= limit
        parts.append((rows[near], columns[near], values[near]))
    if common:
        parts.append(
            select_within(planner, inputs, limit, options, greatest=False, rows=np.array(common))
        )
    else:
        options.report_done(len(inputs.rows) * len(inputs.columns))
    if len(parts) == 1:
        return parts[0]
    rows, columns, values = (np.concatenate(arrays) for arrays in zip(*parts, strict=True))
    order = np.argsort(rows, kind="stable")
    return rows[order], columns[order], values[order]


def _rare_pairs(
    inputs: Inputs, most_missing: float, common: list[int]
) -> Iterator[tuple[Int64s, Int64s]]:
    """Patterns beside their candidates, a batch at a time. Those with too many go in ``common``."""
    rows, columns, count = list[int](), list[Int32s](), 0
    index = inverted_index(inputs.columns) if most_missing < math.inf else None
    for row in range(len(inputs.rows)):
        found = None if index is None else _candidates(inputs, row, int(most_missing) + 1, *index)
        if found is None:
            common.append(row)
        else:
            rows.append(row)
            columns.append(found)
            count += len(found)
        if rows and (count >= _MOST_PAIRS or row == len(inputs.rows) - 1):
            yield (
                np.repeat(rows, [len(c) for c in columns]),
                np.concatenate(columns, dtype=np.int64),
            )
            rows, columns, count = [], [], 0


def _candidates(
    inputs: Inputs, row: int, n_nodes: int, starts: Int64s, holders: Int32s
) -> Int32s | None:
    """The items with a label of the pattern's ``n_nodes`` rarest nodes, unless they are many."""
    flat = inputs.rows.flat
    labels = flat.labels[flat.offsets[row] : flat.offsets[row + 1]].tolist()
    last = len(starts) - 1  # a label that only patterns have is in no item
    lists = [
        holders[starts[min(label, last)] : starts[min(label + 1, last)]]
        for label in labels
        if flat.vocabulary[label] is not ANY
    ]
    rarest = sorted(lists, key=len)[:n_nodes]
    if len(rarest) < n_nodes or sum(map(len, rarest)) > _RARE * len(inputs.columns):
        return None
    return rarest[0] if n_nodes == 1 else np.unique(np.concatenate(rarest))
