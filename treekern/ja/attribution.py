"""Ranks the likely authors of a text, and says when the ranking is not to be trusted."""

from __future__ import annotations

import warnings
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, dataclass
from typing import Any, Literal, TypeAlias

import numpy as np

from .._util.arrays import Floats, Int64s
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Sentence, thread_count
from .kernel_ranker import kernel_scores
from .marker_model import MarkerModel, fewest_holders
from .markers import count_markers, learn_markers, summing
from .style import Writing, is_japanese, sentences_of

Doubt: TypeAlias = Literal["too short", "not Japanese", "like none", "tie", "unchecked"]

_PICKLE_VERSION = 2  # 0.1.0 wrote no number, and counts as 1
_WITH_CONTENT = {"characters": 0.35, "words": 0.35, "grammar": 0.15, "word arcs": 0.15}
_CONTENT_FREE = {"grammar": 0.8, "grammar arcs": 0.2}
_BLOCK, _MOST_BLOCKS = 5, 2000  # sentences in a training example; examples for each author
_LONGEST = 100  # sentences that are scored as one passage; a longer text gets the mean of several
_FEWEST_CHARACTERS = 100
_TIE = 1e-3  # scores are solved no more exactly than this
_FOLDS, _CHECKED_BLOCKS, _FEWEST_CHECKS = 3, (1, 2, 6, 20), 10
_LOW_SCORE, _LOW_FAMILIARITY = 0.05, 0.01  # the quantiles of held-out passages that set the floors

DOUBTS: dict[Doubt, str] = {
    "too short": f"the text is too short; it needs {_FEWEST_CHARACTERS} characters or more",
    "not Japanese": "the text is not Japanese",
    "like none": "the text is like none of the known authors",
    "tie": "the two likeliest authors tie",
    "unchecked": "there is too little known writing to check the ranking against",
}


@public("treekern.ja")
@dataclass(frozen=True)
class Attribution:
    """Who wrote a text, as ``AuthorRanker.attribute`` judges it.

    Attributes
    ----------
    author : str or None
        The likeliest author, or None if there is a doubt.
    doubt : {"too short", "not Japanese", "like none", "tie", "unchecked"} or None
        The text has under 100 characters; it has hardly any kana or kanji; it fits its likeliest
        author worse than the known authors' own passages do; the best two scores are equal; or
        there is too little known writing to tell.
    ranking : list of (str, float)
        The authors and their scores, likeliest first, even if there is a doubt.

    Examples
    --------
    >>> from treekern import ja
    >>> found = ja.AuthorRanker({"A": "雨が降った。", "B": "本を読みます。"}).attribute("はい。")
    >>> found.author, found.doubt
    (None, 'too short')
    """

    author: str | None
    doubt: Doubt | None
    ranking: list[tuple[str, float]]


@fill_docstring
@public("treekern.ja")
class AuthorRanker:
    """Learn known authors' writing, to rank them as the author of another text.

    This is ridge regression, one author against the rest, on the characters, words, grammar and
    dependency arcs of blocks of consecutive sentences. Each third of the writing is also held
    out in turn, to learn how well a known author's unseen text fits.

    Parameters
    ----------
    $authors
    content : bool, default True
        If False, see only function words, punctuation, parts of speech and the arcs between them.
        That is less accurate, but no content word can sway it.
    $workers

    Raises
    ------
    ValueError
        If there are fewer than two authors, or one has no sentences.

    Examples
    --------
    >>> import warnings
    >>> from treekern import ja
    >>> authors = {"plain": "雨が降った。風が吹いた。", "polite": "本を読みます。水を飲みます。"}
    >>> ranker = ja.AuthorRanker(authors)
    >>> ranker.attribute("手紙を書きます。").doubt
    'too short'
    >>> with warnings.catch_warnings(record=True):
    ...     warnings.simplefilter("always")
    ...     [author for author, score in ranker.rank("手紙を書きます。")]
    ['polite', 'plain']
    """

    _old_state: dict[str, Any] | None = None  # all that a pickle of version 1 holds

    def __init__(
        self, authors: Mapping[str, Writing], *, content: bool = True, workers: int | None = None
    ) -> None:
        self.authors, threads = list(authors), thread_count(workers)
        if len(self.authors) < 2:
            raise ValueError("ranking needs at least two authors")
        blocks = [_blocks(author, sentences_of(writing)) for author, writing in authors.items()]
        owners = np.repeat(np.arange(len(blocks)), list(map(len, blocks)))
        shares, counts = _WITH_CONTENT if content else _CONTENT_FREE, {}
        self._columns: dict[str, dict[str, int]] = {}
        for view in shares:
            self._columns[view], counts[view] = _usable_markers(view, blocks)
        # A fold is a stretch of each author's writing, so that it mostly holds other works.
        folds = np.concatenate([np.arange(len(own)) * _FOLDS // len(own) for own in blocks])
        with ThreadPoolExecutor(threads) as pool:
            model = pool.submit(MarkerModel.fit, counts, owners, shares)
            checks = pool.map(lambda k: _check(counts, owners, shares, folds == k), range(_FOLDS))
            self._floors = _floors(np.concatenate(list(checks)))
        self._model = model.result()

    def attribute(self, text: Writing) -> Attribution:
        """Name the author of a text, or say why none can be named.

        Parameters
        ----------
        text : str or iterable of Sentence or str
            One running text, or its sentences.

        Returns
        -------
        Attribution
            The author or the doubt, and the ranking.

        Raises
        ------
        ValueError
            If the text has no sentences.
        """
        if not (sentences := sentences_of(text)):
            raise ValueError("the text to attribute has no sentences")
        doubt: Doubt | None
        if self._old_state:
            scores, doubt = kernel_scores(self._old_state, sentences), "unchecked"
        else:
            scores, doubt = self._judge(sentences)
        if sum(map(len, {sentence.text for sentence in sentences})) < _FEWEST_CHARACTERS:
            doubt = "too short"
        elif not is_japanese(sentences):
            doubt = "not Japanese"
        elif not doubt and np.ptp(np.sort(scores)[-2:]) < _TIE:
            doubt = "tie"
        ranking = sorted(zip(self.authors, scores.tolist(), strict=True), key=lambda e: -e[1])
        return Attribution(None if doubt else ranking[0][0], doubt, ranking)

    def rank(self, text: Writing) -> list[tuple[str, float]]:
        """Rank the known authors for a text, with a warning if ``attribute`` has a doubt.

        Parameters
        ----------
        text : str or iterable of Sentence or str
            As for ``attribute``.

        Returns
        -------
        list of (str, float)
            The authors and their scores, likeliest first. A text that is typical of an author
            scores near 1. A score is not a probability.

        Raises
        ------
        ValueError
            If the text has no sentences.
        """
        found = self.attribute(text)
        if found.doubt and not self._old_state:
            warnings.warn(DOUBTS[found.doubt], stacklevel=2)
        return found.ranking

    def _judge(self, sentences: list[Sentence]) -> tuple[Floats, Doubt | None]:
        passages = _cut(sentences, -(-len(sentences) // _LONGEST))
        counts = {v: count_markers(v, passages, columns) for v, columns in self._columns.items()}
        scores = self._model.scores(counts).mean(axis=0)
        if not len(self._floors):
            return scores, "unchecked"
        lengths, *floors = self._floors.T
        score, familiarity = (np.interp(len(passages[0]), lengths, floor) for floor in floors)
        fits = scores.max() >= score and self._model.familiarity(counts).mean() >= familiarity
        return scores, None if fits else "like none"

    def __getstate__(self) -> dict[str, Any]:
        return self._old_state or {
            "version": _PICKLE_VERSION,
            "authors": self.authors,
            "markers": {view: list(columns) for view, columns in self._columns.items()},
            "model": asdict(self._model),
            "floors": self._floors,
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.get("version", 1)
        if version not in (1, _PICKLE_VERSION):
            raise ValueError(f"this AuthorRanker was pickled in format {version}; upgrade treekern")
        self.authors = state["authors"]
        if version == 1:
            self._old_state = state
            return
        self._columns = {view: _numbered(markers) for view, markers in state["markers"].items()}
        self._model, self._floors = MarkerModel(**state["model"]), state["floors"]


def _cut(sentences: list[Sentence], parts: int) -> list[list[Sentence]]:
    n = len(sentences)
    return [sentences[n * k // parts : n * (k + 1) // parts] for k in range(parts)]


def _blocks(author: str, sentences: list[Sentence]) -> list[list[Sentence]]:
    if not sentences:
        raise ValueError(f"{author} has no sentences")
    blocks = _cut(sentences, max(1, len(sentences) // _BLOCK))
    kept = min(len(blocks), _MOST_BLOCKS)
    return [blocks[k * len(blocks) // kept] for k in range(kept)]


def _numbered(markers: Sequence[str]) -> dict[str, int]:
    return {marker: column for column, marker in enumerate(markers)}


def _usable_markers(view: str, blocks: list[list[list[Sentence]]]) -> tuple[dict[str, int], Any]:
    """The markers that enough blocks hold, and their counts as ``count_markers`` lays them out."""
    markers, counts = learn_markers(view, (block for own in blocks for block in own))
    usable = np.bincount(counts.indices) >= fewest_holders(list(map(len, blocks)))
    column = np.where(usable, np.cumsum(usable) - 1, usable.sum())
    merged = type(counts)(
        (counts.data, column[counts.indices], counts.indptr), (counts.shape[0], usable.sum() + 1)
    )
    merged.sum_duplicates()
    return _numbered([markers[k] for k in np.flatnonzero(usable)]), merged


def _check(
    counts: Mapping[str, Any], owners: Int64s, shares: Mapping[str, float], held: Any
) -> Floats:
    """Fit without some blocks, and give (sentences, best score, familiarity) for their passages."""
    n_authors = owners.max() + 1
    held = held & (np.bincount(owners) >= _FOLDS)[owners]  # everyone keeps something to learn from
    passages = [
        own[start : start + size]
        for own in (np.flatnonzero(held & (owners == author)) for author in range(n_authors))
        for size in _CHECKED_BLOCKS
        # Equally many of each author, as far as they go, lest a prolific one set the floors.
        for start in range(0, len(own) - size + 1, max(size // 2, len(own) // 40, 1))
    ]
    if not passages:
        return np.empty((0, 3))
    model = MarkerModel.fit({v: rows[~held] for v, rows in counts.items()}, owners[~held], shares)
    adding = summing(passages, len(owners))
    tested = {view: adding @ rows for view, rows in counts.items()}
    lengths = [_BLOCK * len(passage) for passage in passages]
    return np.column_stack((lengths, model.scores(tested).max(axis=1), model.familiarity(tested)))


def _floors(checks: Floats) -> Floats:
    """For each length with enough checks: (it, a low score, a low familiarity)."""
    floors = []
    for length in np.unique(checks[:, 0]):
        _, scores, familiarities = checks[checks[:, 0] == length].T
        if len(scores) >= _FEWEST_CHECKS:
            low = np.quantile(scores, _LOW_SCORE), np.quantile(familiarities, _LOW_FAMILIARITY)
            floors.append((length, *low))
    return np.array(floors)
