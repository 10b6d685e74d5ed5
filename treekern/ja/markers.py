"""Markers: the things that are counted to tell authors apart, in several views of a sentence.

A stored ranker names its markers, so a change to a view needs a new version of its pickle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from itertools import chain, pairwise, repeat
from typing import Any

import numpy as np

from .._util.extras import require
from ..backend import Chunk, Morpheme, Sentence


def _masked(word: Morpheme) -> str:
    return word.surface if word.is_function or word.is_symbol else word.pos + word.pos1


def _link(chunk: Chunk) -> str:
    if chunk.function_index > chunk.head_index:
        return chunk.morphemes[chunk.function_index].surface
    return chunk.head.pos


def _characters(sentence: Sentence) -> list[str]:
    """Runs of 1 to 3 characters, which tell the sentence's ends from its middle."""
    text = f"\n{sentence.text}\n"
    return [text[k : k + n] for n in (1, 2, 3) for k in range(len(text) - n + 1)]


def _words(sentence: Sentence) -> list[str]:
    return [f"{m.surface} {m.pos}" for chunk in sentence.chunks for m in chunk.morphemes]


def _word_arcs(sentence: Sentence) -> list[str]:
    """Each chunk, and each function word with the head word that its chunk depends on."""
    chunks = sentence.chunks
    arcs = [f"{_link(c)}>{chunks[c.parent].head.lemma}" for c in chunks if c.parent >= 0]
    return arcs + [chunk.text for chunk in chunks]


def _grammar(sentence: Sentence) -> list[str]:
    """Runs of 1 to 3 words, with a part of speech in place of each content word."""
    words = ["^", *(_masked(m) for chunk in sentence.chunks for m in chunk.morphemes), "$"]
    pairs = [f"{a} {b}" for a, b in pairwise(words)]
    return words[1:-1] + pairs + [f"{a} {b}" for a, b in zip(pairs, words[2:], strict=False)]


def _grammar_arcs(sentence: Sentence) -> list[str]:
    """Each chunk from its head word on, and each arc between two, without content words."""
    chunks = sentence.chunks
    forms = [" ".join(map(_masked, c.morphemes[c.head_index :])) for c in chunks]
    return forms + [f"{forms[k]}>{forms[c.parent]}" for k, c in enumerate(chunks) if c.parent >= 0]


VIEWS: dict[str, Callable[[Sentence], list[str]]] = {
    "characters": _characters,
    "words": _words,
    "word arcs": _word_arcs,
    "grammar": _grammar,
    "grammar arcs": _grammar_arcs,
}


class _Numbering(dict[str, int]):
    def __missing__(self, marker: str) -> int:
        self[marker] = len(self)
        return self[marker]


def learn_markers(view: str, passages: Iterable[Sequence[Sentence]]) -> tuple[list[str], Any]:
    """Every marker of the passages, and a sparse matrix of each passage's counts of them."""
    columns = _Numbering()
    rows = [np.fromiter(map(columns.__getitem__, _markers(view, p)), np.int32) for p in passages]
    return list(columns), _counts(rows, len(columns))


def count_markers(
    view: str, passages: Iterable[Sequence[Sentence]], columns: Mapping[str, int]
) -> Any:
    """The counts of the given markers. One more column counts all the others."""
    other = repeat(len(columns))
    rows = [np.fromiter(map(columns.get, _markers(view, p), other), np.int32) for p in passages]
    return _counts(rows, len(columns) + 1)


def summing(groups: Iterable[Any], n_rows: int) -> Any:
    """The sparse matrix that, from the left, adds up each group of rows."""
    return _counts([np.asarray(group, np.int32) for group in groups], n_rows)


def _markers(view: str, passage: Sequence[Sentence]) -> Iterator[str]:
    return chain.from_iterable(map(VIEWS[view], passage))


def _counts(rows: list[Any], width: int) -> Any:
    columns, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows)])
    entries = np.ones(len(columns), np.float32), columns, starts
    counts = require("scipy.sparse", "ja").csr_matrix(entries, shape=(len(rows), width))
    counts.sum_duplicates()
    return counts
