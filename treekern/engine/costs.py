"""Edit costs as arrays over a job's labels, so that no callable runs inside the DP."""

from __future__ import annotations

import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np

from .._core.arrays import Floats, Int32s, Int64s
from .._core.flat import MAX_NODES
from .._core.subtrees import number_components
from ..corpus import starts
from .inputs import Inputs
from .plan import AsymmetricError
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


@dataclass(frozen=True, kw_only=True)
class Costs:
    remove: Floats  # per label, or one for all if `uniform`
    insert: Floats
    rename: float | Table | TileTable | Traits
    normalize: bool = False
    uniform: bool = False
    whole: bool = False  # every cost and sum is an exact integer
    unit: int = 1  # the user's costs were multiplied by this
    least_indel: float = 0  # the cheapest deletion or insertion, after any discount
    # Bounds on a rename: from below between unequal labels, and from above
    rename_range: tuple[float, float] = 0, math.inf
    # Raises AsymmetricError, as far as that can be told before the tiles run
    require_symmetric: Callable[[], None] = lambda: None

    def transposed(self) -> Costs:
        """The costs of editing in the other direction."""
        rename = forward = self.rename
        if isinstance(forward, Table):
            rename = forward.transposed()
        elif callable(forward):

            def backward(rows: Int64s, columns: Int64s, *rest: Any) -> Table:
                return forward(columns, rows, *rest).transposed()

            rename = backward
        return replace(self, remove=self.insert, insert=self.remove, rename=rename)

    @cached_property
    def most_indel(self) -> float:
        return float(max(self.remove.max(initial=0), self.insert.max(initial=0)))

    @property
    def kinds(self) -> Int32s | None:
        """Per label: a number that it shares with those that it may become for free.

        It is None if there are no such labels.
        """
        return self._free_renames[0]

    @property
    def least_edit(self) -> float:
        """The cheapest deletion, insertion or change of kind."""
        return min(self.least_indel, self._free_renames[1])

    @cached_property
    def _free_renames(self) -> tuple[Int32s | None, float]:
        rename, n_labels = self.rename, len(self.remove)
        if self.rename_range[0] > 0 or self.uniform:
            return None, self.rename_range[0]
        if isinstance(rename, Table):
            return _table_kinds(rename, n_labels)
        if isinstance(rename, Traits):
            free = [traits for traits, factor in enumerate(rename.factors) if factor == 0]
            needed = [k for k in range(3) if all(traits >> k & 1 for traits in free)]
            kinds = np.unique(rename.traits[:, needed], axis=0, return_inverse=True)[1]
            least = 2 * self.least_indel * rename.discount * min(filter(None, rename.factors))
            return kinds.reshape(-1).astype(np.int32), least
        return np.zeros(n_labels, np.int32), math.inf


def _table_kinds(table: Table, n_labels: int) -> tuple[Int32s, float]:
    costs = table.costs.reshape(len(table.old), len(table.new))
    i, j = np.nonzero(costs == 0)
    kinds = number_components(starts(np.bincount(table.old[i], minlength=n_labels)), table.new[j])
    differ = kinds[table.old][:, None] != kinds[table.new]
    return kinds, float(costs.min(initial=math.inf, where=differ))


def constant_costs(delete: float, insert: float, rename: float, normalize: bool) -> Costs:
    given = np.array([delete, insert, rename], np.float64)
    unit = _whole_unit([given], MAX_NODES)
    costs = np.rint(given * unit) if unit else given

    def require_symmetric() -> None:
        if delete != insert:
            raise AsymmetricError(f"deleting costs {delete}, and inserting {insert}")

    return Costs(
        remove=costs[:1],
        insert=costs[1:2],
        rename=float(costs[2]),
        normalize=normalize,
        uniform=True,
        whole=unit is not None,
        unit=unit or 1,
        least_indel=float(costs[:2].min()),
        rename_range=(float(costs[2]), float(costs[2])),
        require_symmetric=require_symmetric,
    )


def price(inputs: Inputs, delete: Any, insert: Any, rename: Any, normalize: bool) -> Costs:
    """Costs of which at least one is a callable."""
    vocabulary, old, new = inputs.vocabulary, inputs.rows.used_labels, inputs.columns.used_labels
    renames = Renames(inputs, rename)
    removes = _per_label("delete", delete, vocabulary, old)
    inserts = _per_label("insert", insert, vocabulary, new)

    renaming: float | Table | TileTable
    if not callable(rename):
        renaming = float(rename)
    elif len(old) * len(new) <= _table_limit(inputs):
        renaming = renames.table(old, new)
    else:
        renaming = renames.tile_table
    given = removes, inserts, renaming

    def require_symmetric() -> None:
        removes, inserts, renaming = given
        if (differ := np.flatnonzero(removes != inserts)).size:
            label, costs = vocabulary[differ[0]], (removes[differ[0]], inserts[differ[0]])
            raise AsymmetricError(f"deleting {label!r} costs {costs[0]}, and inserting {costs[1]}")
        if isinstance(renaming, Table):
            square = renaming.costs.reshape(len(old), len(new))
            renames.require_symmetric(square, square, old, new)

    unit = None
    if not callable(renaming):
        table = renaming.costs if isinstance(renaming, Table) else np.array([renaming])
        most_nodes = max(int(side.sizes.max(initial=0)) for side in inputs[:2])
        unit = _whole_unit([removes, inserts, table], most_nodes)
        if unit is not None and unit > 1:
            removes, inserts, table = (np.rint(costs * unit) for costs in (removes, inserts, table))
            renaming = (
                renaming._replace(costs=table) if isinstance(renaming, Table) else float(table[0])
            )
    return Costs(
        remove=removes,
        insert=inserts,
        rename=renaming,
        normalize=normalize,
        whole=unit is not None,
        unit=unit or 1,
        least_indel=float(np.append(removes[old], inserts[new]).min(initial=sys.float_info.max)),
        rename_range=_rename_range(renaming),
        require_symmetric=require_symmetric,
    )


def price_by_traits(weights: Floats, traits: Traits, normalize: bool) -> Costs:
    """A label's weight is the cost of both deleting and inserting it."""
    least = float(weights.min()) if len(weights) else 0
    least *= 1 if traits.marks is None else traits.discount
    return Costs(
        remove=weights, insert=weights, rename=traits, normalize=normalize, least_indel=least
    )


def _per_label(name: str, cost: Any, vocabulary: Sequence[Any], used: Int32s) -> Floats:
    if not callable(cost):
        return np.full(len(vocabulary), float(cost))
    labels = [vocabulary[label] for label in used.tolist()]
    costs = np.zeros(len(vocabulary))
    costs[used] = check_costs(name, [cost(label) for label in labels], labels)
    return costs


def _rename_range(rename: float | Table | TileTable) -> tuple[float, float]:
    if not isinstance(rename, Table):
        return (0, math.inf) if callable(rename) else (rename, rename)
    costs = rename.costs.reshape(len(rename.old), len(rename.new))
    most = float(costs.max(initial=0))
    return float(costs.min(initial=most, where=rename.old[:, None] != rename.new)), most


def _table_limit(inputs: Inputs) -> float:
    if not inputs.paired:
        return FULL_TABLE
    node_pairs = float(np.sum(inputs.rows.sizes.astype(np.float64) * inputs.columns.sizes))
    return min(FULL_TABLE, max(_SMALL_TABLE, node_pairs))


def _whole_unit(arrays: list[Floats], most_nodes: int) -> int | None:
    """The least factor that makes all the costs whole, as the narrow SIMD cells need."""
    largest = max(float(costs.max(initial=0)) for costs in arrays)
    for unit in (1, _DENOMINATOR):
        if largest * unit >= 2**53:
            return None
        # The first few costs usually settle it, and a table can be large.
        parts = [costs[:64] for costs in arrays] + arrays
        if all(np.array_equal(np.rint(costs * unit) / unit, costs) for costs in parts):
            if unit > 1:
                factors = [np.gcd.reduce(np.rint(c * unit).astype(np.int64)) for c in arrays]
                unit //= int(np.gcd.reduce([unit, *factors]))
            return unit if largest * unit * 2 * (most_nodes + 1) < 2**53 else None
    return None
