"""Edit costs as arrays over a pool's labels, so that no callable runs inside the DP."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np

from .._core.arrays import Floats, Int32s, Int64s
from .._core.flat import item_sums
from .plan import AsymmetricError, Pool
from .renames import Renames, Table, check_costs

TileTable: TypeAlias = Callable[[Int64s, Int64s, bool, Callable[[], bool]], Table]

FULL_TABLE = 1 << 24  # the most label pairs in a table for the whole job
_SMALL_TABLE = 1 << 16  # built even for pairs that would meet few of its entries
# Costs with four decimals, or in thirds or 64ths, become whole numbers when multiplied by this.
_DENOMINATOR = 120_000


@dataclass(frozen=True)
class Traits:
    """rename(a, b) = (remove[a] + insert[b]) * factors[the sum of 2^k over the equal traits k].

    A node's costs are multiplied by ``discount`` if the other item has a label with its mark.
    Equal labels must rename for free.
    """

    traits: Int32s  # [label, 3]
    factors: tuple[float, ...]
    marks: Int32s | None  # per label, below the number of labels
    discount: float


@dataclass(frozen=True)
class Costs:
    remove: Floats  # per label
    insert: Floats
    remove_all: Floats  # per item
    insert_all: Floats
    rename: float | Table | TileTable | Traits
    whole: bool  # every cost and sum is an exact integer
    unit: int  # the user's costs were multiplied by this
    least_indel: float  # the cheapest deletion or insertion, before any discount
    rename_range: tuple[float, float]  # bounds: from below between unequal labels, and from above
    require_symmetric: Callable[[], None]  # as far as can be told before the tiles run

    def transposed(self) -> Costs:
        """The costs of editing in the other direction."""
        rename = forward = self.rename
        if isinstance(forward, Table):
            rename = forward.transposed()
        elif callable(forward):

            def backward(rows: Int64s, columns: Int64s, *rest: Any) -> Table:
                return forward(columns, rows, *rest).transposed()

            rename = backward
        return replace(
            self,
            remove=self.insert,
            insert=self.remove,
            remove_all=self.insert_all,
            insert_all=self.remove_all,
            rename=rename,
        )


def price(pool: Pool, delete: Any, insert: Any, rename: Any) -> Costs:
    flat = pool.flat
    renames = Renames(flat, rename)
    old = new = np.empty(0, np.int32)
    if callable(delete) or callable(insert) or callable(rename):
        old = renames.labels_of(pool.rows)
        new = old if pool.columns is pool.rows else renames.labels_of(pool.columns)
    removes = _per_label("delete", delete, pool, old)
    inserts = _per_label("insert", insert, pool, new)

    renaming: float | Table | TileTable
    if not callable(rename):
        renaming = float(rename)
    elif len(old) * len(new) <= _table_limit(pool):
        renaming = renames.table(old, new)
    else:
        renaming = renames.tile_table
    given = removes, inserts, renaming

    def require_symmetric() -> None:
        removes, inserts, renaming = given
        if (differ := np.flatnonzero(removes != inserts)).size:
            label, costs = flat.vocabulary[differ[0]], (removes[differ[0]], inserts[differ[0]])
            raise AsymmetricError(f"deleting {label!r} costs {costs[0]}, and inserting {costs[1]}")
        if isinstance(renaming, Table):
            square = renaming.costs.reshape(len(old), len(new))
            renames.require_symmetric(square, square, old, new)

    unit = None
    if not callable(renaming):
        table = renaming.costs if isinstance(renaming, Table) else np.array([renaming])
        unit = _whole_unit([removes, inserts, table], int(np.diff(flat.offsets).max(initial=0)))
        if unit is not None and unit > 1:
            removes, inserts, table = (np.rint(costs * unit) for costs in (removes, inserts, table))
            renaming = (
                renaming._replace(costs=table) if isinstance(renaming, Table) else float(table[0])
            )
    return Costs(
        removes,
        inserts,
        item_sums(removes, flat.labels, flat.offsets),
        item_sums(inserts, flat.labels, flat.offsets),
        renaming,
        whole=unit is not None,
        unit=unit or 1,
        least_indel=min(_least(removes, old, delete), _least(inserts, new, insert)),
        rename_range=_rename_range(renaming, old, new),
        require_symmetric=require_symmetric,
    )


def price_by_traits(pool: Pool, weights: Floats, traits: Traits) -> Costs:
    """A label's weight is the cost of both deleting and inserting it."""
    sums = item_sums(weights, pool.flat.labels, pool.flat.offsets)
    least = float(weights.min()) if len(weights) else 0
    return Costs(weights, weights, sums, sums, traits, False, 1, least, (0, math.inf), lambda: None)


def _per_label(name: str, cost: Any, pool: Pool, used: Int32s) -> Floats:
    vocabulary = pool.flat.vocabulary
    if not callable(cost):
        return np.full(len(vocabulary), float(cost))
    labels = [vocabulary[label] for label in used.tolist()]
    costs = np.zeros(len(vocabulary))
    costs[used] = check_costs(name, [cost(label) for label in labels], labels)
    return costs


def _least(costs: Floats, used: Int32s, given: Any) -> float:
    return float((costs[used] if callable(given) else costs).min(initial=sys.float_info.max))


def _rename_range(
    rename: float | Table | TileTable, old: Int32s, new: Int32s
) -> tuple[float, float]:
    if not isinstance(rename, Table):
        return (0, math.inf) if callable(rename) else (rename, rename)
    costs = rename.costs.reshape(len(old), len(new))
    most = float(costs.max(initial=0))
    return float(costs.min(initial=most, where=old[:, None] != new)), most


def _table_limit(pool: Pool) -> float:
    if not pool.paired:
        return FULL_TABLE
    sizes = np.diff(pool.flat.offsets).astype(np.float64)
    return min(FULL_TABLE, max(_SMALL_TABLE, float(np.sum(sizes[pool.rows] * sizes[pool.columns]))))


def _whole_unit(arrays: list[Floats], most_nodes: int) -> int | None:
    """The least factor that makes all the costs whole, as the narrow SIMD cells need."""
    largest = max(float(costs.max(initial=0)) for costs in arrays)
    for unit in (1, _DENOMINATOR):
        if largest * unit * 2 * (most_nodes + 1) >= 2**53:
            return None
        # The first few costs usually settle it, and a table can be large.
        parts = [costs[:64] for costs in arrays] + arrays
        if all(np.array_equal(np.rint(costs * unit) / unit, costs) for costs in parts):
            if unit == 1:
                return 1
            factors = [np.gcd.reduce(np.rint(costs * unit).astype(np.int64)) for costs in arrays]
            return unit // int(np.gcd.reduce([unit, *factors]))
    return None
