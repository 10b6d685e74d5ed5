"""The distance between the ways in which two sentences are built, whatever they are about."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from .._util.public import public
from ..backend import Costs, EditMeasure, Labels, Sentence
from .items import SentenceMeasure
from .reduction import reduce


class Part(NamedTuple):
    """A symbol or a particle. A class of its own tells these trees from any others."""

    text: str

    def __repr__(self) -> str:
        return repr(self.text)

    def __str__(self) -> str:
        return self.text


@public("treekern.ja")
@dataclass(frozen=True)
class StructureDistance(SentenceMeasure, EditMeasure):
    """How differently two Japanese sentences are built, from 0 to 1. Content words do not count.

    It is the edit distance between the sequences that ``reduce`` gives, over the sum of their
    lengths. With this measure, every function takes raw text or ``Sentence`` objects in place of
    trees. It needs no ``fit``.

    Examples
    --------
    >>> from treekern import ja
    >>> texts = ["私は本を読んだ。", "猫は魚を食べた。", "猫は眠った。"]
    >>> tk.pdist(texts, ja.StructureDistance())
    array([0.  , 0.25, 0.25])
    >>> trees = ja.StructureDistance().trees(texts)  # parsed once, for any number of calls
    >>> tk.distance(trees[0], trees[2], ja.StructureDistance())
    0.25
    """

    symmetric = True
    _label_class = Part

    def _labels(self, sentence: Sentence) -> list[Part]:
        return list(map(Part, reduce(sentence)))

    def _scoring(self, labels: Labels) -> Costs:
        self._check(labels.vocabulary)
        return Costs.constant(1, 1, 1, True)
