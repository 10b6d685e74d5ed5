"""Compares authors' syntax with the information kernel, after Kanagawa, Sawara and Okadome."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from .. import Corpus, InformationKernel, document_gram, paired
from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import JAPANESE, Sentence
from .arcs import ArcProbabilities, style_trees
from .parser import parse
from .reduction import clean

Writing: TypeAlias = str | Iterable[Sentence | str]  # running text, or its sentences


@public("treekern.ja")
@dataclass(frozen=True, eq=False)
class AuthorTable:
    """How alike each two authors' syntax is, as ``compare_authors`` returns it.

    Attributes
    ----------
    authors : list of str
        The names, in the order of the rows and columns.
    raw : ndarray
        The mean kernel over all pairs of two authors' sentences. It grows with their length.
    normalized : ndarray
        ``raw`` over the geometric mean of the two authors' values with their own other
        sentences. Two samples of one author score about 1, and a value may pass 1.
    raw_spread, normalized_spread : ndarray
        The standard deviations over the draws, or 0 without sampling.

    Examples
    --------
    >>> from treekern import ja
    >>> table = ja.compare_authors({"A": "雨が降った。風が吹いた。", "B": "本を読む。水を飲む。"})
    >>> table.authors, table.raw.shape
    (['A', 'B'], (2, 2))
    """

    authors: list[str]
    raw: Floats  # the mean kernel over all sentence pairs
    normalized: Floats  # over each author's mean with their own other sentences
    raw_spread: Floats
    normalized_spread: Floats


def sentences_of(writing: Writing) -> list[Sentence]:
    return parse(clean(writing) if isinstance(writing, str) else writing)


def is_japanese(sentences: list[Sentence]) -> bool:
    """Whether a fifth of the characters are kana or kanji, which leaves room for quotations."""
    text = "".join(sentence.text for sentence in sentences)
    return 5 * len(JAPANESE.findall(text)) >= len(text)


def check_two_sentences(texts: Mapping[str, list[Sentence]]) -> None:
    for author, sentences in texts.items():
        if len(sentences) < 2:
            raise ValueError(f"{author} has {len(sentences)} sentences, and at least 2 are needed")


@fill_docstring
def compare_authors(
    authors: Mapping[str, Writing],
    probabilities: ArcProbabilities | None = None,
    *,
    fragments: Literal["subset", "subtree"] = "subset",
    encoding: Literal["arcs", "heads"] = "arcs",
    decay: float = 0.4,
    sample: int | None = 100,
    draws: int = 10,
    seed: int | None = 0,
    **options: Any,
) -> AuthorTable:
    """Measure how alike authors' syntax is, by the method of Kanagawa, Sawara and Okadome.

    Sentences lose their content words, and are compared by the information kernel, in which a
    rare construction that two authors share counts for more than a common one. The values
    follow sentence length; ``compare_styles`` leaves it out.

    Parameters
    ----------
    $authors
    $arc probabilities
    fragments : {"subset", "subtree"}, default "subset"
        Count the fragments of ``SubsetTreeKernel``, or those of ``SubtreeKernel``.
    $arc encoding
    $decay
    sample : int or None, default 100
        How many sentences to draw from each author who has more. None uses them all.
    draws : int, default 10
        How many samples to average over.
    seed : int or None, default 0
        Seeds the samples. None gives other ones on each call.
    $matrix options

    Returns
    -------
    AuthorTable
        The raw and the normalised value for each two authors.

    Raises
    ------
    ValueError
        If an author has fewer than 2 sentences, ``sample`` is below 2, or ``draws`` is below 1.

    Examples
    --------
    >>> from treekern import ja
    >>> authors = {
    ...     "A": "雨が降った。風が吹いた。",
    ...     "B": "犬が走った。猫が鳴いた。",
    ...     "C": "本を読む。水を飲む。",
    ... }
    >>> ja.compare_authors(authors).normalized[0].round(2)
    array([1., 1., 0.])
    """
    if draws < 1 or (sample is not None and sample < 2):
        raise ValueError("sampling needs at least 1 draw of at least 2 sentences")
    kernel, rng = InformationKernel(None, decay, fragments), np.random.default_rng(seed)
    texts = {author: sentences_of(writing) for author, writing in authors.items()}
    check_two_sentences(texts)
    sampled = sample is not None and any(len(sentences) > sample for sentences in texts.values())

    def drawn(sentences: list[Sentence]) -> Corpus:
        if sample is not None and len(sentences) > sample:
            sentences = [sentences[k] for k in rng.choice(len(sentences), sample, replace=False)]
        return style_trees(sentences, probabilities, encoding)

    if sampled:
        options.pop("progress", None)  # each draw is over in a moment
    tables = np.array(
        [
            _tables([drawn(sentences) for sentences in texts.values()], kernel, options)
            for _ in range(draws if sampled else 1)
        ]
    )
    (raw, normalized), spreads = tables.mean(axis=0), tables.std(axis=0, ddof=len(tables) > 1)
    return AuthorTable(list(texts), raw, normalized, *spreads)


def _tables(
    documents: list[Corpus], kernel: InformationKernel, options: dict[str, Any]
) -> tuple[Floats, Floats]:
    raw = document_gram(documents, kernel=kernel, **options)
    # A sentence paired with itself would halve the normalised values of a small sample.
    n = np.array([len(document) for document in documents])
    selves = [paired(d, d, kernel, workers=options.get("workers")).sum() for d in documents]
    others = n * n * raw.diagonal() - selves
    own = np.where(others > 1e-9 * np.array(selves), others, 0) / (n * (n - 1))
    roots = np.sqrt(np.outer(own, own))
    normalized = np.divide(raw, roots, out=np.zeros_like(raw), where=roots > 0)
    np.fill_diagonal(normalized, own > 0)
    return raw, normalized
