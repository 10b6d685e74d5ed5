"""The result of a run, and its forms for programs: JSON and a table."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ... import Clustering, f_measure
from ..._util.arrays import Int64s
from ...backend import Table
from ...cluster.sampled import UNASSIGNED
from ..items import Items
from ..output import input_cell
from .describe import Cluster

_VERSION = 2  # version 1 had only the method, the F-measure and the items


@dataclass(frozen=True)
class Report:
    items: Items
    found: Clustering
    clusters: list[Cluster]
    method: str
    notes: list[str]  # on how the clusters were found
    chosen_by: str  # what set their number: "user", "groups" or "silhouette"

    @cached_property
    def unassigned(self) -> Int64s:
        return np.flatnonzero(self.found.labels == UNASSIGNED)

    @cached_property
    def f_measure(self) -> float | None:
        if self.items.groups is None:
            return None
        labels = self.found.labels.copy()
        labels[self.unassigned] = -1 - self.unassigned  # together they are no cluster
        return f_measure(self.items.groups, labels.tolist())

    def largest_first(self) -> list[Cluster]:
        return sorted(self.clusters, key=lambda cluster: -len(cluster.members))

    def as_json(self) -> dict[str, Any]:
        return {
            "version": _VERSION,
            "method": self.method,
            **({} if self.f_measure is None else {"f_measure": self.f_measure}),
            "k": len(self.clusters),
            "k_chosen_by": self.chosen_by,
            "unassigned": len(self.unassigned),
            "clusters": [self._cluster_record(cluster) for cluster in self.clusters],
            "items": list(self._item_records()),
        }

    def as_rows(self) -> Iterator[list[Any]]:
        if self.items.table:
            yield from self._beside(self.items.table)
            return
        for k, record in enumerate(self._item_records()):
            if not k:
                yield list(record)
            yield list(record.values())

    def _cluster_record(self, cluster: Cluster) -> dict[str, Any]:
        numbers = self.items.numbers
        shown = "pattern" if self.items.japanese else "tree"
        fragments = [
            {shown: text if self.items.japanese else str(fragment.tree)}
            | {name: value for name, value in vars(fragment).items() if name != "tree"}
            | {"example": numbers[fragment.example]}
            for text, fragment in cluster.patterns
        ]
        return {
            "cluster": cluster.number,
            "size": len(cluster.members),
            "medoid": numbers[cluster.medoid],
            "key_words": [vars(key) for key in cluster.key_words],
            "fragments": fragments,
        }

    def _places(self) -> Iterator[tuple[int, int | None, bool]]:
        """Each item's number, its cluster, and whether it is the medoid."""
        medoids = set(self.found.medoids.tolist())
        for k, label in enumerate(self.found.labels.tolist()):
            yield self.items.numbers[k], None if label == UNASSIGNED else label + 1, k in medoids

    def _item_records(self) -> Iterator[dict[str, Any]]:
        items = self.items
        for k, (number, cluster, medoid) in enumerate(self._places()):
            yield (
                {"item": number, "cluster": cluster, "medoid": medoid}
                | ({} if items.groups is None else {"group": items.groups[k]})
                | {"text": items.text(k)}
                | ({"name": items.names[k]} if items.names else {})
            )

    def _beside(self, table: Table) -> Iterator[list[Any]]:
        """Every row of the input in its place, with three more columns."""
        width = max(map(len, table.rows))
        if table.header:
            names = table.rows[table.header - 1]
        else:
            known = dict(zip(table.places, ("text", "group"), strict=False))
            names = [known.get(place, f"column {place + 1}") for place in range(width)]
        added = _unused(["item", "cluster", "medoid"], names)
        if not table.header:
            yield names + added
        places = {place[0]: place for place in self._places()}
        for number, row in enumerate(table.rows, 1):
            cells = [*map(input_cell, row), *[""] * (width - len(row))]
            if number <= table.header:
                yield cells + (added if number == table.header else [""] * len(added))
            else:
                yield [*cells, *places.get(number, (number, None, None))]


def _unused(names: list[str], taken: list[str]) -> list[str]:
    """The names, with a number if the input has any of them, as an earlier output does."""
    used, chosen, number = {name.strip().casefold() for name in taken}, names, 1
    while used.intersection(chosen):
        number += 1
        chosen = [f"{name}_{number}" for name in names]
    return chosen
