"""Names the arcs behind the author table, each with an example."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from .._util.public import public
from ..io.bunsetsu import Sentence
from ._reduction import arc_kinds, reduced_forms
from .arcs import ArcProbabilities
from .style import Writing, sentences_of

_Arc = tuple[str, str]  # the reduced forms of the dependent and the head
_EXAMPLE_LENGTH = 25  # long enough to show the arc at work, and short enough to read


@public("treekern.ja")
@dataclass(frozen=True)
class Construction:
    dependent: str  # a reduced form
    head: str
    score: float
    words: str  # the arc's two chunks in the example
    example: str

    def __str__(self) -> str:
        return f"{self.dependent} → {self.head}"


@public("treekern.ja")
class Constructions:
    """The arcs that each author uses."""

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
                misfit = abs(len(sentence.text) - _EXAMPLE_LENGTH)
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
        """The arcs that add most to two authors' raw kernel, as fragments of one rule.

        Each score is that fragment's exact part of the value over all sentences, for SST and the
        ``arcs`` encoding.
        """
        mine, theirs = self._rates[first], self._rates[second]
        scores = {arc: decay * rate * theirs[arc] for arc, rate in mine.items() if arc in theirs}
        return self._best(first, scores, top)

    def typical(self, author: str, top: int = 5) -> list[Construction]:
        """The arcs that mark an author: p log2(p / q), for their share p and the others' q."""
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
