"""What an edit distance's costs prove about the items that a search can want."""

from __future__ import annotations

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Int32s, Int64s
from .._util.checks import BOUND_SLACK
from .._util.components import number_components
from ..edit.costs import Costs
from ..edit.planner import EditCollection, EditPlanner
from ..tree.flat import starts
from .segments import Segments
from .traversals import Traversals


class Bounds(NamedTuple):
    traversals: Traversals
    # Per label: a number that it shares with those that it may become for free. None if none may.
    kinds: Int32s | None
    least_edit: float  # the cheapest deletion, insertion or change of kind


def find_bounds(items: EditCollection, costs: Costs, n_labels: int) -> Bounds:
    kinds, least_change = _kinds(costs, n_labels)
    traversals = (
        plain_traversals(items) if kinds is None else Traversals(items.items, items.order, kinds)
    )
    return Bounds(traversals, kinds, min(costs.least_indel, least_change))


def plain_traversals(items: EditCollection) -> Traversals:
    """Those in which each label is a kind of its own. An index keeps them."""
    kept = {} if items.kept is None else items.kept
    if "traversals" not in kept:
        kept["traversals"] = Traversals(items.items, items.order, None)
    traversals: Traversals = kept["traversals"]
    return traversals


def _kinds(costs: Costs, n_labels: int) -> tuple[Int32s | None, float]:
    if costs.least_rename > 0:
        return None, costs.least_rename
    if (table := costs.table) is not None:
        i, j = np.nonzero(table.values == 0)
        entries = starts(np.bincount(table.old[i], minlength=n_labels))
        kinds = number_components(entries, table.new[j])
        differ = kinds[table.old][:, None] != kinds[table.new]
        return kinds, float(table.values.min(initial=math.inf, where=differ))
    if (traits := costs.traits) is not None:
        free = [equal for equal, factor in enumerate(traits.factors) if factor == 0]
        codes = np.zeros(n_labels, np.int64)
        for k in range(3):
            if all(equal >> k & 1 for equal in free):  # each free rename keeps this trait
                codes = np.unique(codes * n_labels + traits.numbers[:, k], return_inverse=True)[1]
        least = 2 * costs.least_indel * traits.discount * min(filter(None, traits.factors))
        return codes.astype(np.int32), least
    return np.zeros(n_labels, np.int32), math.inf


def ratio(dividend: float, divisor: float) -> float:
    """Rounded up, and infinite for a divisor of 0."""
    return dividend / divisor * BOUND_SLACK if divisor else math.inf


def size_range(planner: EditPlanner, sizes: Int64s) -> tuple[NDArray[Any], NDArray[Any]]:
    """The least and the greatest size of an item within the cutoff of an item of each size."""
    costs = planner.costs
    if not costs.normalize:
        reach = ratio(planner.cutoff * costs.unit, costs.least_indel)
        return sizes - reach, sizes + reach
    share = ratio(planner.cutoff * costs.most_indel, costs.least_indel)
    if not share < 1:
        return sizes - math.inf, sizes + math.inf
    return sizes * (1 - share) / (1 + share), sizes * (1 + share) / (1 - share)


def find_segments(planner: EditPlanner, bounds: Bounds) -> Segments | None:
    """The better of the two kinds of table, unless neither would rule out most pairs.

    An index keeps the latest, for queries that come one at a time with one radius.
    """
    costs, items = planner.costs, planner.columns
    kept = {} if items.kept is None or bounds.kinds is not None else items.kept
    dearest = costs.most_indel
    purpose = planner.cutoff, costs.unit, bounds.least_edit, costs.least_indel, dearest
    found: tuple[object, Segments | None] = kept.get("segments", (None, None))
    if found[0] == purpose:
        return found[1]

    firsts = np.flatnonzero(np.diff(items.sorted_sizes, prepend=-1, append=-1))
    sizes = items.sorted_sizes[firsts[:-1]]
    units = np.full(len(sizes), costs.unit)
    with np.errstate(over="ignore", invalid="ignore"):
        if costs.normalize:
            units = dearest * (sizes + size_range(planner, sizes)[1])
        operations = np.floor(units * ratio(planner.cutoff, bounds.least_edit))
    tables = [
        Segments(bounds.traversals, bounds.kinds, firsts, operations, with_arities)
        for with_arities in (True, False)
    ]
    best = min(tables, key=lambda table: table.expected)
    table = best.fill() if best.expected < 0.5 * np.sum(np.diff(firsts) ** 2.0) else None
    kept["segments"] = purpose, table
    return table
