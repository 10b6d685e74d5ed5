"""What marks each cluster: its key words and its typical patterns."""

from __future__ import annotations

import heapq
import math
import warnings
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ... import Clustering, Corpus, TypicalFragment, typical_fragments
from ..._util.arrays import Int64s
from ...backend import corpus_from_arities
from ..items import Items

_KEY_WORDS, _PATTERNS = 8, 5  # the most for a cluster
# The memory for fragments grows with the nodes, and several times over with each size.
_MOST_NODES = 1_000_000


@dataclass(frozen=True)
class KeyWord:
    word: str
    inside: int  # how many of the cluster's items hold it
    outside: int


@dataclass(frozen=True)
class Cluster:
    number: int  # from 1
    members: Int64s
    medoid: int
    key_words: list[KeyWord]
    patterns: list[tuple[str, TypicalFragment]]  # each with the text that shows it


def describe(items: Items, found: Clustering, by_structure: bool) -> list[Cluster]:
    """Unassigned items count among those outside each cluster."""
    if items.japanese:
        from ...ja import terms

        words: Iterable[Iterable[Hashable]] = map(terms.content_words, items.values)
        patterns_of = terms.reduced_patterns if by_structure else terms.word_patterns
        patterns = _typical_patterns(map(patterns_of, items.values), found.labels)
    else:
        trees = Corpus(items.values)
        words = _labels((items.word_trees and items.word_trees()) or trees)
        patterns = _typical_fragments(trees, found.labels)
    marks = key_words(words, found.labels.tolist())
    return [
        Cluster(k + 1, np.flatnonzero(found.labels == k), medoid, marks[k], patterns[k])
        for k, medoid in enumerate(found.medoids.tolist())
    ]


def key_words(
    words: Iterable[Iterable[Hashable]], labels: Sequence[int]
) -> dict[int, list[KeyWord]]:
    """Each cluster's words by p log(p / q), for their shares of the items inside and outside."""
    sizes, everywhere = Counter(labels), Counter[Hashable]()
    counts = {label: Counter[Hashable]() for label in sizes}
    for label, held in zip(labels, words, strict=True):
        counts[label].update(dict.fromkeys(held).keys())
    for count in counts.values():
        everywhere.update(count)

    def best(size: int, count: Counter[Hashable]) -> list[KeyWord]:
        def score(key: KeyWord) -> float:
            # Half an item keeps q above 0. With no other items, the commonest words win.
            others = len(labels) - size
            p, q = key.inside / size, (key.outside + 0.5) / (others + 1 if others else size + 1)
            return p * math.log(p / q)

        shared = (
            KeyWord(str(word), inside, everywhere[word] - inside)
            for word, inside in count.items()
            if inside >= min(size, 2) and word not in ("", None)
        )
        return [key for key in heapq.nlargest(_KEY_WORDS, shared, score) if score(key) > 0]

    return {label: best(sizes[label], count) for label, count in counts.items()}


def _labels(trees: Corpus) -> Iterable[list[Hashable]]:
    (labels, _, offsets), vocabulary = trees.arrays, trees.vocabulary
    return ([vocabulary[k] for k in labels[a:b].tolist()] for a, b in pairwise(offsets))


def _typical_patterns(
    patterns: Iterable[list[str]], labels: Int64s
) -> dict[int, list[tuple[str, TypicalFragment]]]:
    """Each pattern is one leaf, so that a lone word cannot crowd out the arcs that it is in."""
    ids: dict[str, int] = {}
    leaves, offsets = [], [0]
    for held in patterns:
        leaves += [ids.setdefault(pattern, len(ids)) for pattern in held]
        offsets.append(len(leaves))
    zeros = np.zeros(len(leaves))
    forests = corpus_from_arities(list(ids), leaves, zeros, offsets, zeros)
    # A few sentences can pass no test, and their counts are still worth reading.
    found = typical_fragments(forests, labels, _PATTERNS, max_size=1, alpha=1)
    sizes = Counter(labels.tolist())
    return {
        label: [
            (str(f.tree.label), f)
            for f in fragments
            if f.inside > 1 and f.inside * (len(labels) - sizes[label]) > f.outside * sizes[label]
        ]
        for label, fragments in found.items()
    }


def _typical_fragments(
    trees: Corpus, labels: Int64s
) -> dict[int, list[tuple[str, TypicalFragment]]]:
    found = None
    if trees.sizes.sum() <= _MOST_NODES:
        with suppress(MemoryError):  # which must not cost the user the clusters
            found = typical_fragments(trees, labels, _PATTERNS)
    if found is None:
        warnings.warn("too many fragments of size 3; listing those up to size 2", stacklevel=1)
        found = typical_fragments(trees, labels, _PATTERNS, max_size=2)
    return {
        label: [(f"{f.tree}{'' if f.partial else ' (whole rules)'}", f) for f in fragments]
        for label, fragments in found.items()
    }
