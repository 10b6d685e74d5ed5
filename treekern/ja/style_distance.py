"""How far apart authors' styles are, at equal sentence length."""

from __future__ import annotations

import warnings
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Sentence
from .lengths import length_class
from .markers import learn_markers, summing
from .style import Writing, check_two_sentences, is_japanese, sentences_of

_VIEWS = ("grammar", "grammar arcs")
_COMMONEST = 500  # markers of each view
_STIFFNESS = 0.002
_MOST_SENTENCES = 5000  # of each author, evenly spread


@public("treekern.ja")
@dataclass(frozen=True, eq=False)
class StyleTable:
    """How far apart each two authors' styles are, as ``compare_styles`` returns it.

    Attributes
    ----------
    authors : list of str
        The names, in the order of the other fields.
    distances : ndarray, shape (n, n)
        Near 0 for two samples of the same writing, if each has 100 sentences or more.
        A smaller sample is farther from everyone.
    sentences : list of int
        How many sentences each author has.
    lengths : list of float
        Their mean length in chunks, which the distances leave out.

    Examples
    --------
    >>> from treekern import ja
    >>> table = ja.compare_styles({"A": "雨が降った。風が吹いた。", "B": "本を読む。水を飲む。"})
    >>> table.authors, table.sentences, table.lengths
    (['A', 'B'], [2, 2], [2.0, 2.0])
    """

    authors: list[str]
    distances: Floats
    sentences: list[int]
    lengths: list[float]


@fill_docstring
def compare_styles(authors: Mapping[str, Writing]) -> StyleTable:
    """Measure how far apart authors' styles are, apart from the length of their sentences.

    An author's profile is how often they use common function words, runs of parts of speech and
    dependency arcs, beside the other authors' sentences of the same length. No content word
    counts. The distance is the chi-squared distance between profiles, less its sampling noise.

    Parameters
    ----------
    $authors

    Returns
    -------
    StyleTable
        The distances. They depend a little on which other authors are given.

    Raises
    ------
    ValueError
        If there are fewer than two authors, or one has fewer than 2 sentences.

    Examples
    --------
    >>> from treekern import ja
    >>> authors = {
    ...     "A": "雨が降った。風が吹いた。",
    ...     "B": "犬が走った。猫が鳴いた。",
    ...     "C": "本を読みます。水を飲みます。",
    ... }
    >>> ja.compare_styles(authors).distances[0] > 0.01
    array([False, False,  True])
    """
    texts = {author: sentences_of(writing) for author, writing in authors.items()}
    if len(texts) < 2:
        raise ValueError("comparing needs at least two authors")
    check_two_sentences(texts)
    samples = [_spread(sentences) for sentences in texts.values()]
    for author, sample in zip(texts, samples, strict=True):
        if not is_japanese(sample):
            warnings.warn(f"{author} is not Japanese, so its distances mean little", stacklevel=2)
    sentences = [sentence for sample in samples for sentence in sample]
    owners = np.repeat(np.arange(len(samples)), list(map(len, samples)))
    classes = np.unique(list(map(length_class, sentences)), return_inverse=True)[1]
    weights = _length_weights(owners, classes)
    squares = sum(_squares(_rates(view, sentences), owners, classes, weights) for view in _VIEWS)
    distances = np.sqrt(np.maximum(squares, 0) / len(_VIEWS))
    np.fill_diagonal(distances, 0)
    lengths = [float(np.mean([len(s.chunks) for s in own])) for own in texts.values()]
    return StyleTable(list(texts), distances, list(map(len, texts.values())), lengths)


def _spread(sentences: list[Sentence]) -> list[Sentence]:
    kept = min(len(sentences), _MOST_SENTENCES)
    return [sentences[k * len(sentences) // kept] for k in range(kept)]


def _length_weights(owners: Any, classes: Any) -> Floats:
    """Weights, 1 in all for each author, that bring their lengths towards one distribution."""
    counts = np.zeros((owners.max() + 1, classes.max() + 1))
    np.add.at(counts, (owners, classes), 1)
    shares = counts / counts.sum(axis=1, keepdims=True)
    # The geometric mean favours the lengths that everyone writes. The floor, and the 2 below,
    # keep a few sentences from standing for an author.
    common = np.exp(np.log(shares + 0.002).mean(axis=0))
    weights = (common / (counts + 2))[owners, classes]
    return np.asarray(weights / np.bincount(owners, weights)[owners])


def _rates(view: str, sentences: list[Sentence]) -> Any:
    """For each sentence, each common marker's share of its markers."""
    _, counts = learn_markers(view, ([sentence] for sentence in sentences))
    totals = np.maximum(np.asarray(counts.sum(axis=1), float), 1)
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return counts[:, np.argsort(-holders, kind="stable")[:_COMMONEST]].multiply(1 / totals).tocsr()


def _squares(rates: Any, owners: Any, classes: Any, weights: Floats) -> Floats:
    """Squared distances, from the fit of rate = the author's effect + the length's effect."""
    n_authors, n = owners.max() + 1, len(owners)
    usual = rates.T @ weights / n_authors
    rates = rates.multiply(1 / np.sqrt(usual)).tocsr()
    design = summing(np.column_stack((owners, n_authors + classes)), n_authors + classes.max() + 1)
    weighted = design.multiply(weights[:, None]).tocsr()
    # The length's effect should bend little, which carries it over lengths that nobody shares.
    # What is still open after that, the tiny ridge credits to the authors.
    of_lengths = np.eye(design.shape[1])[n_authors:]
    bends = np.diff(of_lengths, 2, axis=0)
    penalty = _STIFFNESS * bends.T @ bends + 1e-6 * of_lengths.T @ of_lengths
    inverse = np.linalg.inv((design.T @ weighted).toarray() + penalty)
    effects = inverse @ (weighted.T @ rates).toarray()

    # An effect is a weighted sum of sentences, so their residuals give the noise in it.
    fitted = (effects @ effects.T)[owners, n_authors + classes] * 2 + design @ (effects**2).sum(1)
    crossed = np.ravel(design.multiply(rates @ effects.T).sum(axis=1))
    residuals = np.ravel(rates.power(2).sum(axis=1)) - 2 * crossed + fitted
    influence = weighted @ inverse[:, :n_authors]
    leverage = np.ravel(design.multiply(weighted @ inverse).sum(axis=1))
    # The share of a sentence's noise that stays in its residual. A small sample's sentences weigh
    # much and draw the fit to themselves, so it is less than the 1 - leverage of equal weights.
    covariance = inverse @ (weighted.T @ weighted).toarray() @ inverse
    kept = 1 - 2 * leverage + np.ravel(design.multiply(design @ covariance).sum(axis=1))
    noise = influence.T @ (influence * (residuals / np.maximum(kept, 1 / n))[:, None])
    profiles = effects[:n_authors] - effects[:n_authors].mean(axis=0)
    products = profiles @ profiles.T - noise
    squares = products.diagonal()[:, None] + products.diagonal() - 2 * products
    return np.asarray((squares + squares.T) / 2)
