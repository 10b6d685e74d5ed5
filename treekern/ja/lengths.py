"""Holds sentence length equal between authors, so that what differs is their style."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import zip_longest

import numpy as np

from ..backend import Sentence

_EXACT = 12  # chunks; above that, too few sentences have any one length


def length_class(sentence: Sentence) -> int:
    """The number of chunks, or for long sentences a class that spans about a tenth of it."""
    n = len(sentence.chunks)
    return n if n <= _EXACT else _EXACT + 1 + int(10 * np.log(n / (_EXACT + 1)))


def matched_samples(
    groups: Sequence[Sequence[Sequence[Sentence]]], most: int, rng: np.random.Generator
) -> list[list[Sentence]]:
    """Draw up to ``most`` sentences from each group, with equally many of each length class.

    A group is one or more authors' sentences, and its authors give sentences in turn.
    """
    pools = [_by_length(group, rng) for group in groups]
    places = [
        (length, k)
        for length in sorted(pools[0])
        for k in range(min(len(pool.get(length, ())) for pool in pools))
    ]
    # Each class keeps its share, and its first sentences, in which the authors are most even.
    kept = [places[k][0] for k in rng.permutation(len(places))[:most]]
    sizes = list(zip(*np.unique(kept, return_counts=True), strict=True))
    return [[s for length, size in sizes for s in pool[length][:size]] for pool in pools]


def _by_length(
    authors: Sequence[Sequence[Sentence]], rng: np.random.Generator
) -> dict[int, list[Sentence]]:
    classes: dict[int, list[list[Sentence]]] = {}
    for author, sentences in enumerate(authors):
        for k in rng.permutation(len(sentences)).tolist():
            length = length_class(sentences[k])
            if length not in classes:
                classes[length] = [[] for _ in authors]
            classes[length][author].append(sentences[k])
    return {
        length: [s for turn in zip_longest(*lists) for s in turn if s is not None]
        for length, lists in classes.items()
    }
