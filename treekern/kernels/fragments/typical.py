"""The fragments that mark each of several groups of items."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._util.arrays import Floats, Int32s, Int64s
from ..._util.checks import check_number
from ..._util.docstrings import fill_docstring
from ..._util.public import public
from ...corpus import Corpus
from ...tree import Tree, TreeLike
from ...tree.flat import starts
from .common import Nodes, check_count
from .keys import Keys, rule_nodes
from .occurrences import learn_fragments
from .surprise import surprise

_OWN_SHARE = 0.5  # of its surprise, which a fragment must keep beside each better one


@public()
@dataclass(frozen=True)
class TypicalFragment:
    """A fragment that marks a group, as ``typical_fragments`` lists it.

    Attributes
    ----------
    tree : Tree
        The fragment.
    partial : bool
        If True, its nodes may have other children as well. If False, it is made of whole rules:
        a node that shows any children shows them all.
    inside, outside : int
        How many items hold it, in the group and outside it.
    surprise : float
        In bits: -log2 of the chance that a random group of this size has so many of them inside.
    p_value : float
        That chance times the number of tests, and at most 1.
    example : int
        The index of the group's smallest item that holds it.

    Examples
    --------
    >>> X = ["(S (N it) (V rains))"] * 8 + ["(S (V go))"] * 8
    >>> best = tk.typical_fragments(X, ["says"] * 8 + ["orders"] * 8)["orders"][0]
    >>> str(best.tree), best.inside, best.outside, round(best.surprise, 1), best.example
    ('{go}', 8, 0, 13.7, 8)
    """

    tree: Tree
    partial: bool
    inside: int
    outside: int
    surprise: float
    p_value: float
    example: int


@fill_docstring
def typical_fragments(
    X: Iterable[TreeLike],
    groups: Iterable[Hashable],
    top: int | None = 10,
    *,
    max_size: int = 3,
    alpha: float = 0.05,
) -> dict[Any, list[TypicalFragment]]:
    """List the fragments that more of a group's items hold than chance would explain.

    Each fragment meets each group in Fisher's exact test, with Bonferroni's correction for the
    number of tests. A fragment is left out if a better one accounts for half of its surprise.

    Parameters
    ----------
    $X
    groups : iterable
        Each item's group, such as its class, cluster or author.
    top : int or None, default 10
        The most to list for a group. None sets no limit.
    max_size : int, default 3
        The fragments are those of up to this many whole rules, and those of up to this many
        nodes that may skip children. The second kind suits dependency trees.
    alpha : float, default 0.05
        The greatest ``p_value`` to list. Random groups give any fragment at all with at most this
        probability. With 1, those that may be chance are listed too.

    Returns
    -------
    dict
        For each group, in order of appearance, a list of ``TypicalFragment`` with the most
        surprising first. Among equals, the fragment with the fewest nodes wins.

    Raises
    ------
    ValueError
        If there is not one group for each item, or a number is out of range.
    TypeError
        If ``groups`` is no sequence of hashable values.
    MemoryError
        If the trees share more fragments than fit in memory.

    Examples
    --------
    >>> X = ["{eat{cats}{fish}}", "{eat{cats}{often}{mice}}"] * 6
    >>> X += ["{eat{dogs}{meat}}", "{sleep{cats}}"] * 6
    >>> for found in tk.typical_fragments(X, ["a"] * 12 + ["b"] * 12)["a"]:
    ...     print(found.tree, found.inside, found.outside)
    {eat{cats}} 12 0
    """
    trees = Corpus(X)
    names, labels = _numbered(groups, len(trees))
    if top is not None:
        check_count("top", top, least=0)
    check_count("max_size", max_size)
    check_number("alpha", alpha, most=1, zero=False)
    if len(names) < 2:
        return {name: [] for name in names}

    members = np.bincount(labels)
    holders = _Holders(trees, max_size, _fewest_holders(members, alpha))
    tested = holders.distinct()
    # Only a pair with an item in common can be surprising, but every pair counts as a test.
    pairs = labels[holders.items] * len(holders) + holders.fragments
    pairs, inside = np.unique(pairs[tested[holders.fragments]], return_counts=True)
    group_of, fragments = np.divmod(pairs, max(len(holders), 1))
    bits = surprise(inside, holders.counts[fragments], members[group_of], len(trees))
    p_values = np.minimum(np.exp2(-bits) * tested.sum() * len(names), 1)
    ranked = np.flatnonzero((p_values <= alpha) & (bits > 0))
    ranked = ranked[
        np.lexsort((holders.n_nodes[fragments[ranked]], -bits[ranked], group_of[ranked]))
    ]

    def described(pair: int, in_group: Int64s) -> TypicalFragment:
        tree, partial, example = holders.example(fragments[pair], in_group)
        return TypicalFragment(
            tree=tree,
            partial=partial,
            inside=int(inside[pair]),
            outside=int(holders.counts[fragments[pair]] - inside[pair]),
            surprise=float(bits[pair]),
            p_value=float(p_values[pair]),
            example=example,
        )

    found = {}
    bounds = group_of[ranked].searchsorted(np.arange(len(names) + 1))
    for group, name in enumerate(names):
        own, in_group = (
            ranked[bounds[group] : bounds[group + 1]],
            (labels == group).astype(np.int64),
        )
        chosen = islice(_without_repeats(holders, fragments[own], bits[own], in_group), top)
        found[name] = [described(own[k], in_group) for k in chosen]
    return found


def _numbered(groups: Any, n_items: int) -> tuple[list[Hashable], Int64s]:
    """The distinct groups, and each item's as a number."""
    if isinstance(groups, str | set | Mapping) or not isinstance(groups, Iterable):
        raise TypeError(f"groups must list each item's group, and is a {type(groups).__name__}")
    ids: dict[Hashable, int] = {}
    values = groups.tolist() if hasattr(groups, "tolist") else groups
    try:
        labels = [ids.setdefault(group, len(ids)) for group in values]
    except TypeError as error:
        raise TypeError(f"each group must be hashable, as a number or a str is: {error}") from None
    if len(labels) != n_items:
        raise ValueError(f"got {len(labels)} groups for {n_items} trees; give one for each")
    if any(isinstance(group, float) and math.isnan(group) for group in ids):
        raise ValueError("a group is NaN; leave those items out, or give them a group")
    return list(ids), np.array(labels, np.int64)


def _fewest_holders(members: Int64s, alpha: float) -> int:
    """Fewer items cannot pass even if all are in the smallest group, so they need no test."""
    counts = np.arange(2, members.sum() + 1)
    sizes = np.unique(members)
    smallest = sizes[np.minimum(sizes.searchsorted(counts), len(sizes) - 1)]  # that takes them all
    most = surprise(np.minimum(counts, smallest), counts, smallest, members.sum())
    return int(counts[np.argmax(np.minimum(np.exp2(-most) * len(members), 1) <= alpha)])


class _Holders:
    """The items that hold each fragment. Those of whole rules come first, then the partial ones."""

    def __init__(self, trees: Corpus, max_size: int, min_df: int) -> None:
        self.trees, self.item_sizes = trees, trees.sizes
        flat, items = trees._flat, trees._compiled()
        rules = np.where(flat.sizes > 1, Keys(items, False).numbers, -1)
        whole, of_whole = learn_fragments(items, rules, max_size, min_df)
        partial, of_partial = learn_fragments(items, flat.labels, max_size, min_df, partial=True)
        self.occurrences, self.n_whole = (of_whole, of_partial), len(whole.parents)

        fragments = np.concatenate((of_whole.fragments, of_partial.fragments + self.n_whole))
        holders = np.concatenate((of_whole.items, of_partial.items))
        self.firsts = np.flatnonzero(np.diff(fragments, prepend=-1) | np.diff(holders, prepend=-1))
        self.fragments, self.items = fragments[self.firsts], holders[self.firsts]
        self.counts = np.bincount(self.fragments)
        self.starts = starts(self.counts)

        rule_roots = of_whole.roots[self.firsts[self.starts[: whole.first_of_size(2)]]]
        _, rule_sizes, ends = rule_nodes(flat.sizes, rule_roots)
        self.n_nodes = np.concatenate(
            (
                1 + whole.totals(rule_sizes[ends].astype(float) - 1),
                partial.totals(np.ones(partial.first_of_size(2))),
            )
        )

    def __len__(self) -> int:
        return len(self.counts)

    def distinct(self) -> NDArray[np.bool_]:
        """Fragments that the very same items hold make one test. This marks the smallest."""
        # Two different sets have one sum of random numbers with probability 2^-64.
        tokens = np.random.default_rng(0).integers(2**64, size=len(self.trees), dtype=np.uint64)
        sums = np.add.reduceat(tokens[self.items], self.starts[:-1])
        by_size, marked = self.n_nodes.argsort(kind="stable"), np.zeros(len(self), bool)
        marked[by_size[np.unique(sums[by_size], return_index=True)[1]]] = True
        return marked

    def of(self, fragment: int) -> Int32s:
        return self.items[self.starts[fragment] : self.starts[fragment + 1]]

    def example(self, fragment: int, in_group: Int64s) -> tuple[Tree, bool, int]:
        """Its tree; whether it is partial; and the group's smallest item that holds it."""
        items = self.of(fragment)
        k = np.argmin(np.where(in_group[items], self.item_sizes[items], np.inf))
        item, partial = int(items[k]), bool(fragment >= self.n_whole)
        at = self.firsts[self.starts[fragment] + k] - partial * len(self.occurrences[0].items)
        offset = int(self.trees._flat.offsets[item])
        used = [node - offset for node in self.occurrences[partial].nodes(at)]
        return Nodes(self.trees[item]).fragment(used, partial), partial, item


def _without_repeats(
    holders: _Holders, fragments: Int64s, bits: Floats, in_group: Int64s
) -> Iterator[int]:
    """The places of the ranked fragments that stay surprising once each better one is known.

    The better one splits the items into those that hold it and the rest, and the other is tested
    within each part. A repeat marks the group in neither.
    """
    left, n_items, n_members = np.arange(len(fragments)), len(in_group), in_group.sum()
    while len(left):
        yield int(left[0])
        better, left = holders.of(fragments[left[0]]), left[1:]
        kinds = in_group.copy()  # 0 or 1 without the better one, 2 or 3 with it
        kinds[better] += 2
        counts = holders.counts[fragments[left]]
        shifts = holders.starts[fragments[left] + 1] - np.cumsum(counts)
        items = holders.items[np.arange(counts.sum()) + np.repeat(shifts, counts)]
        cells = np.repeat(4 * np.arange(len(left)), counts) + kinds[items]
        table = np.bincount(cells, minlength=4 * len(left)).reshape(-1, 4).T
        both = in_group[better].sum()
        own = surprise(table[1], table[0] + table[1], n_members - both, n_items - len(better))
        own += surprise(table[3], table[2] + table[3], both, len(better))
        left = left[own > _OWN_SHARE * bits[left]]
