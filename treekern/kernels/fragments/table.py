"""The fragments that a corpus holds, kept so that they can be named and found in other trees."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..._util.arrays import Floats, Int32s
from ..._util.memory import allocate
from ...corpus import Corpus
from ...engine.inputs import Collection
from ...tree.flat import Flat
from ...tree.items import Items
from .keys import Keys, rule_nodes
from .occurrences import Lineage, Occurrences, find_fragments, learn_fragments

_BATCH_NODES = 100_000
_DENSE = 16  # fragments a node, past which the rest is one batch, so that its memory is checked
_FEWER = "fit with a smaller max_size or a greater min_df"


class FragmentTable:
    """The smallest fragments are the subtrees at the ``roots`` of one forest, the ``examples``.

    If they are rules, the ``lineage`` joins them into larger ones. If they are ``complete``
    subtrees, there are no others.
    """

    def __init__(self, examples: Corpus, roots: Int32s, lineage: Lineage, complete: bool) -> None:
        self.examples, self.roots = examples, roots
        self.lineage, self.complete = lineage, complete
        self._known = Collection(examples._flat)
        self._keys = Keys(self._known.items, complete)
        self._fragment_of_key = np.full(len(self._keys.numbers) + 1, -1, np.int32)
        self._fragment_of_key[self._keys.numbers[roots]] = np.arange(len(roots))
        # A fragment's size is its number of rules, and a leaf's is 1.
        self.sizes = np.maximum(self.totals(examples._flat.sizes > 1), 1).astype(np.int32)
        self._steps = 1 if complete else int(self.sizes.max(initial=1))

    @classmethod
    def learn(
        cls, flat: Flat, *, complete: bool, leaves: bool, max_size: int | None, min_df: int
    ) -> tuple[FragmentTable, Occurrences]:
        items = Items(flat)
        wanted = (flat.sizes > 1) | leaves
        if complete and max_size:
            inner = np.concatenate(([0], np.cumsum(flat.sizes > 1)))
            wanted &= inner[1:] - inner[np.arange(1, len(inner)) - flat.sizes] <= max_size
        keys = np.where(wanted, Keys(items, complete).numbers, -1)
        lineage, found = learn_fragments(items, keys, 1 if complete else max_size, min_df)
        smallest = np.arange(lineage.first_of_size(2), dtype=np.int32)
        lineage.codes[smallest] = smallest
        examples, roots = _cut_out(
            flat, found.roots[found.fragments.searchsorted(smallest)], complete
        )
        return cls(examples, roots, lineage, complete), found

    def __len__(self) -> int:
        return len(self.lineage.parents)

    def find(self, flat: Flat) -> Iterator[tuple[Flat, Occurrences]]:
        """Runs of the items, each small enough for the CPU's cache, and the fragments in them."""
        flat = self._known.with_same_ids(flat)
        first, n_items, step = 0, len(flat.offsets) - 1, _BATCH_NODES
        while True:
            end = min(int(flat.offsets.searchsorted(flat.offsets[first] + step)), n_items)
            batch = _run_of(flat, first, end)
            items = Items(batch)
            keys = self._fragment_of_key.take(self._keys.find(items))
            found = find_fragments(items, keys, self._steps, self.lineage)
            yield batch, found
            if (first := end) == n_items:
                return
            if len(found.items) > _DENSE * len(keys):
                step = len(flat.labels)

    def totals(self, values: ArrayLike) -> Floats:
        """Each fragment's sum of the values, which are given for the nodes of the examples."""
        ends = self.roots + 1
        spans = np.column_stack((ends - self.examples._flat.sizes[self.roots], ends))
        return self.lineage.totals(np.add.reduceat(np.append(values, 0.0), spans.ravel())[::2])

    def names(self) -> list[str]:
        """In curly brackets. Each is its parent's, with one leaf replaced by a rule."""
        flat = self.examples._flat
        lengths = np.array([len(str(label)) + 2.0 for label in flat.vocabulary])[flat.labels]
        allocate((int(self.totals(lengths).sum()),), np.uint8, "naming the fragments", _FEWER)
        nodes = list(self.examples[0].postorder())
        names = [str(nodes[root]) for root in self.roots.tolist()]
        if len(names) == len(self):
            return names
        # Per rule: how far from the end of its name each child ends, from the right
        ends = [
            list(accumulate((len(str(c)) for c in reversed(nodes[root].children)), initial=1))
            for root in self.roots.tolist()
        ]
        # Per fragment: the same for the rules from its root down to its last one
        paths: list[tuple[int, ...]] = [(0,)] * len(names)
        lineage, larger = self.lineage, self.lineage.first_of_size(3)
        parents, places, parts = (
            a.tolist() for a in (lineage.parents, lineage.places, lineage.parts)
        )
        for fragment in range(len(names), len(self)):
            depth, edge = (
                (1, fragment) if fragment < larger else (places[fragment], parts[fragment])
            )
            name, path = names[parents[fragment]], paths[parents[fragment]][:depth]
            end, start = (
                path[-1] + at for at in ends[parents[edge]][places[edge] : places[edge] + 2]
            )
            names.append(name[:-start] + names[parts[edge]] + name[-end:])
            paths.append((*path, end))
        return names

    def state(self) -> tuple[Any, ...]:
        """Arrays and public classes only, for a pickle."""
        return self.examples, self.roots, *self.lineage, self.complete

    @classmethod
    def from_state(cls, state: tuple[Any, ...]) -> FragmentTable:
        examples, roots, parents, codes, complete = state
        lineage = Lineage(np.array(parents, np.int32), np.array(codes, np.uint64))
        if not (
            lineage.parents.shape == lineage.codes.shape == (len(parents),)
            and (np.diff(lineage.parents) >= 0).all()
            and (lineage.parents < np.arange(len(parents))).all()
            and lineage.first_of_size(2) == len(roots)
        ):
            raise ValueError("this pickled table of fragments is damaged")
        return cls(examples, np.array(roots, np.int32), lineage, complete)


def _run_of(flat: Flat, first: int, end: int) -> Flat:
    offsets = flat.offsets[first : end + 1]
    nodes = slice(offsets[0], offsets[-1])
    weights = None if flat.weights is None else flat.weights[nodes]
    return Flat(
        flat.vocabulary, flat.labels[nodes], flat.sizes[nodes], offsets - offsets[0], weights
    )


def _cut_out(flat: Flat, roots: Int32s, complete: bool) -> tuple[Corpus, Int32s]:
    """The subtrees or rules at some nodes as one forest, and where those nodes are in it."""
    if complete:  # a subtree within another is stored once
        covers = np.bincount(roots + 1 - flat.sizes[roots], minlength=len(flat.sizes) + 1)
        covers[roots + 1] -= 1
        nodes = np.flatnonzero(np.cumsum(covers)).astype(np.int32)
        sizes, roots = flat.sizes[nodes], nodes.searchsorted(roots).astype(np.int32)
    else:
        nodes, sizes, roots = rule_nodes(flat.sizes, roots)
    forest = Flat(flat.vocabulary, flat.labels[nodes], sizes, np.array([0, len(nodes)]), None)
    return Corpus._from_flat(forest)[:1], roots  # the slice drops the labels that are not used
