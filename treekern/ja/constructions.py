"""Names the arcs behind the author table, each with an example."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Sentence
from ._reduction import arc_kinds, reduced_forms
from .arcs import ArcProbabilities
from .style import Writing, sentences_of

_Arc = tuple[str, str]  # the reduced forms of the dependent and the head
EXAMPLE_LENGTH = 25  # long enough to show the arc at work, and short enough to read


@public("treekern.ja")
@dataclass(frozen=True)
class Construction:
    """A kind of dependency arc with an example of it, as ``Constructions`` lists them.

    Attributes
    ----------
    dependent, head : str
        The reduced forms of the two chunks (see ``reduce``).
    score : float
        What the list was sorted by.
    words : str
        The arc's two chunks in the example.
    example : str
        A sentence of the author's that has the arc.

    Examples
    --------
    >>> from treekern import ja
    >>> (found,) = ja.Constructions({"A": "雨が降った。", "B": "風が吹いた。"}).shared("A", "B")
    >>> found.dependent, found.head, found.words
    ('nが', 'v', '雨が → 降った。')
    """

    dependent: str  # a reduced form
    head: str
    score: float
    words: str  # the arc's two chunks in the example
    example: str

    def __str__(self) -> str:
        return f"{self.dependent} → {self.head}"


@fill_docstring
@public("treekern.ja")
class Constructions:
    """The kinds of dependency arc that each author uses, to explain a table of authors.

    Parameters
    ----------
    $authors
    $arc probabilities

    Examples
    --------
    >>> from treekern import ja
    >>> authors = {"A": "雨が降った。本を読んだ。本を買った。", "B": "風が吹いた。犬が走った。"}
    >>> constructions = ja.Constructions(authors)
    >>> print(*constructions.typical("A"))
    nを → v
    >>> print(*constructions.shared("A", "B"))
    nが → v
    """

    def __init__(
        self, authors: Mapping[str, Writing], probabilities: ArcProbabilities | None = None
    ) -> None:
        bits = (probabilities or ArcProbabilities.default()).bits
        self._counts: dict[str, Counter[_Arc]] = {}
        self._rates: dict[str, dict[_Arc, float]] = {}  # of sqrt(bits), in a sentence
        self._examples: dict[str, dict[_Arc, tuple[int, Sentence, int]]] = {}
        for author, writing in authors.items():
            sentences = sentences_of(writing)
            counts = self._counts[author] = Counter()
            rates, examples = (
                self._rates.setdefault(author, {}),
                self._examples.setdefault(author, {}),
            )
            for sentence in sentences:
                kinds = arc_kinds(sentence.chunks, reduced_forms(sentence.chunks))
                misfit = abs(len(sentence.text) - EXAMPLE_LENGTH)
                for k, kind in enumerate(kinds):
                    if kind is None:
                        continue
                    arc, root_bits = kind[:2], math.sqrt(bits(kind))
                    counts[arc] += 1
                    rates[arc] = rates.get(arc, 0) + root_bits / len(sentences)
                    rank = misfit + 50 * (sentence.chunks[k].probability < 0.9)  # sure arcs first
                    if arc not in examples or rank < examples[arc][0]:
                        examples[arc] = rank, sentence, k

    def shared(
        self, first: str, second: str, top: int = 5, decay: float = 0.4
    ) -> list[Construction]:
        """List the arcs that add most to two authors' raw kernel value.

        Each score is the exact part of that value which the arc gives as a fragment of one rule,
        over all sentences, for subset trees and the ``"arcs"`` encoding.

        Parameters
        ----------
        first, second : str
            The two authors. The examples come from the first.
        top : int, default 5
            The most to list.
        decay : float, default 0.4
            The kernel's decay.

        Returns
        -------
        list of Construction
            The greatest score first.

        Raises
        ------
        KeyError
            If an author is unknown.
        """
        mine, theirs = self._rates[first], self._rates[second]
        scores = {arc: decay * rate * theirs[arc] for arc, rate in mine.items() if arc in theirs}
        return self._best(first, scores, top)

    def typical(self, author: str, top: int = 5) -> list[Construction]:
        """List the arcs that set an author apart from the others.

        The score is p log2(p / q), where p is the arc's share of the author's arcs, and q its
        share of the others'.

        Parameters
        ----------
        author : str
            The author's name.
        top : int, default 5
            The most to list.

        Returns
        -------
        list of Construction
            Those with a score above 0, the greatest first.

        Raises
        ------
        KeyError
            If the author is unknown.
        """
        mine = self._counts[author]
        others = sum((c for name, c in self._counts.items() if name != author), Counter[_Arc]())
        total, other_total = mine.total(), others.total() + 0.5
        scores = {
            arc: n / total * math.log2(n / total * other_total / (others[arc] + 0.5))
            for arc, n in mine.items()
        }
        return self._best(author, scores, top)

    def _best(self, author: str, scores: dict[_Arc, float], top: int) -> list[Construction]:
        found = []
        for arc in sorted(scores, key=scores.__getitem__, reverse=True)[:top]:
            _, sentence, k = self._examples[author][arc]
            words = f"{sentence.chunks[k].text} → {sentence.chunks[sentence.chunks[k].parent].text}"
            if scores[arc] > 0:
                found.append(Construction(*arc, scores[arc], words, sentence.text))
        return found
