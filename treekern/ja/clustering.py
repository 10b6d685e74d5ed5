"""Clusters sentences by structure or by meaning."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from typing import Any

import numpy as np

from .. import Clustering, Corpus, Forest, InformationKernel, Tree, cdist, gram, kmedoids
from .._util.arrays import Floats, Int64s
from .._util.checks import check_choice
from .._util.docstrings import fill_docstring
from ..backend import Sentence, compared_trees
from ..cluster.count import choose_count
from ..cluster.sampled import cluster_items
from .distance import CASES, SentenceDistance
from .meaning import MeaningDistance
from .parser import parse
from .structure import StructureDistance

METHODS = {
    "meaning": "by meaning (content words and their roles)",
    "structure": "by structure (edit distance between reduced forms)",
    "words": "by words (k-means on TF-IDF, the paper's baseline)",
    **{case: f"by the paper's tree edit distance, case {case}" for case in CASES},
}


@fill_docstring
def cluster(
    sentences: Iterable[Sentence | str],
    k: int | Sequence[int] | None = None,
    by: str = "meaning",
    seed: int | None = 0,
    **options: Any,
) -> Clustering:
    """Divide Japanese sentences into clusters, by meaning or by structure.

    Parameters
    ----------
    $sentences
    k : int or sequence of int, optional
        The number of clusters, or the indices of the sentences to start them from. By default it
        is chosen by the silhouette, and is at most 50.
    by : str, default "meaning"
        ``"meaning"`` uses ``MeaningDistance`` and ``"structure"`` ``StructureDistance``; past
        5,000 sentences, they take the medoids from a sample. ``"A"`` to ``"H"`` are the cases of
        ``SentenceDistance``, and ``"words"`` is its paper's baseline, k-means on TF-IDF.
    seed : int or None, default 0
        Seeds the random choices. None gives other ones on each call.
    $matrix options

    Returns
    -------
    Clustering
        Each sentence's cluster, and the sentence at the centre of each. By meaning or structure,
        a sentence that shares nothing with any of those has the label -1.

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
    if by in CASES:
        D = cdist(parsed, parsed, SentenceDistance.case(by).fit(parsed), **options)
        return kmedoids(D, choose_count(D, seed) if k is None else k, seed)
    unfitted: Any = MeaningDistance() if by == "meaning" else StructureDistance()
    trees = compared_trees(unfitted, parsed)
    measure = unfitted.fit(trees)

    def distances(rows: Int64s, columns: Int64s) -> Floats:
        X = trees[rows]
        return cdist(X, X if columns is rows else trees[columns], measure, **options)

    return cluster_items(distances, len(trees), k, seed, method="swap", unrelated=1)


def _cosines(bags: Sequence[Iterable[Hashable]], **options: Any) -> Floats:
    """Between TF-IDF vectors. A bag is a forest of one-rule trees, so a kernel gives them."""
    counts = [Counter(bag) for bag in bags]
    holders = Counter(term for count in counts for term in count)
    idf = {term: math.log((len(bags) + 1) / n) for term, n in holders.items()}
    leaf = [Tree(None)]
    forests = (Forest([Tree(t, leaf, (n * idf[t]) ** 2) for t, n in c.items()]) for c in counts)
    return gram(Corpus(forests), kernel=InformationKernel(None, 1, normalize=True), **options)


def _kmeans(products: Floats, k: int | Sequence[int] | None, seed: int | None) -> Clustering:
    """Lloyd's k-means on vectors known by their inner products. It starts from medoids."""
    squares = products.diagonal()
    distances = np.maximum(squares[:, None] + squares - 2 * products, 0)
    k = choose_count(distances, seed) if k is None else k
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
