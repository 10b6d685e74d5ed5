"""Clusters sentences by structure or by meaning."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from .. import (
    Clustering,
    Corpus,
    EditDistance,
    Forest,
    InformationKernel,
    Tree,
    cdist,
    gram,
    kmedoids,
)
from .._util.arrays import Floats
from .._util.checks import check_choice
from .._util.docstrings import fill_docstring
from ..backend import Sentence
from .distance import CASES, SentenceDistance
from .parser import parse
from .reduction import reduce

METHODS = {
    "meaning": "by meaning (content words and their characters)",
    "structure": "by structure (edit distance between reduced forms)",
    "words": "by words (k-means on TF-IDF, the paper's baseline)",
    **{case: f"by the paper's tree edit distance, case {case}" for case in CASES},
}


@fill_docstring
def cluster(
    sentences: Iterable[Sentence | str],
    k: int | Sequence[int],
    by: str = "meaning",
    seed: int | None = 0,
    **options: Any,
) -> Clustering:
    """Divide Japanese sentences into clusters, by meaning or by structure.

    Parameters
    ----------
    $sentences
    k : int or sequence of int
        The number of clusters, or the indices of the sentences to start them from.
    by : str, default "meaning"
        ``"meaning"`` compares content words and their characters, and ``"structure"`` the
        sequences that ``reduce`` gives. ``"A"`` to ``"H"`` are the cases of
        ``SentenceDistance``, and ``"words"`` is its paper's baseline, k-means on TF-IDF.
    seed : int or None, default 0
        Seeds the random choices. None gives other ones on each call.
    $matrix options

    Returns
    -------
    Clustering
        Each sentence's cluster, and the sentence at the centre of each.

    Raises
    ------
    ValueError
        If ``by`` is unknown, or ``k`` does not suit the number of sentences.

    Examples
    --------
    >>> from treekern import ja
    >>> ja.cluster(["猫が鳴く。", "猫が眠る。", "電車が遅れた。", "電車に乗った。"], 2).labels
    array([0, 0, 1, 1])
    """
    check_choice("by", by, METHODS)
    parsed = parse(sentences)
    if by == "words":
        bags = [[m.lemma for chunk in s.chunks for m in chunk.morphemes] for s in parsed]
        return _kmeans(_cosines(bags, **options), k, seed)
    if by == "meaning":
        distances = np.maximum(1 - _cosines([_content(s) for s in parsed], **options), 0)
        np.fill_diagonal(distances, 0)
    elif by == "structure":
        rows = Corpus(Forest(map(Tree, reduce(sentence))) for sentence in parsed)
        distances = cdist(rows, rows, EditDistance(normalize=True), **options)
    else:
        measure = SentenceDistance.case(by).fit(parsed)
        return kmedoids(cdist(parsed, parsed, measure, **options), k, seed)
    return kmedoids(distances, k, seed, method="swap")


def _content(sentence: Sentence) -> list[str]:
    """Content words, and their characters other than hiragana, once each.

    A noun goes by its reading, which joins the spellings of one word.
    """
    terms: list[str] = []
    for chunk in sentence.chunks:
        for word in chunk.morphemes:
            if not (word.is_function or word.is_symbol):
                terms.append(word.reading[0] if word.reading and word.pos == "名詞" else word.lemma)
                terms += [letter for letter in word.lemma if not "ぁ" <= letter <= "ん"]
    return list(dict.fromkeys(terms))


def _cosines(bags: Sequence[Iterable[Hashable]], **options: Any) -> Floats:
    """Between TF-IDF vectors. A bag is a forest of one-rule trees, so a kernel gives them."""
    counts = [Counter(bag) for bag in bags]
    holders = Counter(term for count in counts for term in count)
    idf = {term: math.log((len(bags) + 1) / n) for term, n in holders.items()}
    leaf = [Tree(None)]
    forests = (Forest([Tree(t, leaf, (n * idf[t]) ** 2) for t, n in c.items()]) for c in counts)
    return gram(Corpus(forests), kernel=InformationKernel(None, 1, normalize=True), **options)


def _kmeans(products: Floats, k: int | Sequence[int], seed: int | None) -> Clustering:
    """Lloyd's k-means on vectors known by their inner products. It starts from medoids."""
    squares = products.diagonal()
    distances = np.maximum(squares[:, None] + squares - 2 * products, 0)
    medoids = kmedoids(distances, k, seed).medoids
    medoids = medoids if np.ndim(k) == 0 else np.array(k, np.int64)
    n, clusters = len(products), np.arange(len(medoids))
    labels = distances[medoids].argmin(axis=0)
    labels[medoids] = clusters
    for _ in range(100):
        shares = (labels == clusters[:, None]) / np.bincount(labels)[:, None]
        towards = shares @ products
        to_centres = (towards * shares).sum(axis=1)[:, None] - 2 * towards + squares
        medoids = np.where(shares > 0, to_centres, np.inf).argmin(axis=1)
        moved = to_centres.argmin(axis=0)
        moved[medoids] = clusters  # no cluster may empty
        if np.array_equal(moved, labels):
            break
        labels = moved
    return Clustering(labels, medoids, float(np.sqrt(distances[medoids[labels], range(n)]).sum()))
