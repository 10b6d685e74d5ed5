"""The distance between what two sentences say: their words, and how the tree relates them."""

from __future__ import annotations

import math
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import CosineDistance, Morpheme, Sentence
from .items import SentenceMeasure
from .phrases import NEGATIVE, find_phrases

# Each kind of term: its weight, and the kind under which its word's rarity is counted.
KINDS = {
    "noun": (1.0, "noun"),
    "other": (0.7, "other"),  # verbs and the like vary more between paraphrases
    "letter": (1.0, "letter"),
    "phrase": (0.3, "phrase"),
    "role": (0.6, "phrase"),
    "arc": (0.2, "phrase"),
    "negative": (1.5, "phrase"),
    "mark": (0.15, "phrase"),
    "text": (0.05, None),
}


class Term(NamedTuple):
    kind: str
    word: str
    detail: str = ""

    def __str__(self) -> str:
        return self.word + self.detail


@public("treekern.ja")
@dataclass(frozen=True)
class MeaningDistance(SentenceMeasure, CosineDistance):
    """How far apart two Japanese sentences are in what they say, from 0 to 1.

    It is 1 - the cosine between weighted terms: content words and their characters, and from the
    tree each phrase's role, head and polarity. Word order and politeness hardly count. Only
    equal texts are at 0, and texts that share no content word or character are at 1.
    With this measure, every function takes raw text or ``Sentence`` objects in place of trees.

    Parameters
    ----------
    weights : mapping, optional
        Set by ``fit``: how rare each word is, and under None an unseen one. Without it, all
        words weigh alike.

    Examples
    --------
    >>> from treekern import ja
    >>> others = ["猫を犬が追いました。", "猫が犬を追った。", "犬が猫を追わなかった。", "雨だ。"]
    >>> tk.cdist(["犬が猫を追った。"], others, ja.MeaningDistance()).round(2)
    array([[0.  , 0.12, 0.14, 1.  ]])
    >>> trees = ja.MeaningDistance().trees(others)  # parsed once, for any number of calls
    >>> tk.nearest(["雨です"], trees, 1, ja.MeaningDistance().fit(trees))[1]
    array([[3]])
    """

    weights: Mapping[tuple[str, str] | None, float] | None = field(
        default=None, hash=False, repr=False
    )

    _label_class = Term

    @fill_docstring
    def fit(self, sentences: Iterable[Sentence | str]) -> MeaningDistance:
        """Weigh each word by how few sentences of a collection have it (IDF).

        Parameters
        ----------
        $sentences

        Returns
        -------
        MeaningDistance
            A copy with the weights. An unseen word will count as seen once.
        """
        corpus = self._corpus(sentences)
        n, holders = max(len(corpus), 1), np.bincount(corpus.arrays[0]).tolist()
        terms: Any = corpus.vocabulary
        weights: dict[tuple[str, str] | None, float] = {
            term[:2]: _rarity(count, n)
            for term, count in zip(terms, holders, strict=True)
            if count > 1 and KINDS[term.kind][1] == term.kind
        }
        return replace(self, weights={**weights, None: _rarity(1, n)})

    def _labels(self, sentence: Sentence) -> list[Term]:
        text = " ".join(unicodedata.normalize("NFKC", sentence.text).split()).rstrip("。")
        terms, (phrases, parents) = [Term("text", text)], find_phrases(sentence)
        affirmed = {phrase.word for phrase in phrases if NEGATIVE not in phrase.marks}
        for (words, word, role, marks), parent in zip(phrases, parents, strict=True):
            if not words:
                continue
            terms += _word_terms(words)
            terms.append(Term("phrase", word))
            if role:
                terms.append(Term("role", word, role))
            if parent >= 0:
                head = phrases[parent]
                terms.append(Term("arc", word, f"{role}→{head.word}"))
                # In Aは届くがBは届かない, only this tells which of the two is denied.
                if role and NEGATIVE in head.marks and head.word in affirmed:
                    terms.append(Term("negative", word, role + NEGATIVE))
            terms += [Term("negative" if x == NEGATIVE else "mark", word, x) for x in sorted(marks)]
        return list(dict.fromkeys(terms))

    def _weight(self, label: Any) -> float:
        self._check([label])
        weight, counted = KINDS[label.kind]
        if self.weights is None or counted is None:
            return weight
        return weight * self.weights.get((counted, label.word), self.weights[None])


def _rarity(holders: int, n: int) -> float:
    return math.log(1 + n / holders)


@lru_cache(1 << 15)
def _word_terms(words: tuple[Morpheme, ...]) -> list[Term]:
    """A noun goes by its reading, which joins the spellings of one word."""
    terms = []
    for word in words:
        if word.pos == "名詞" and (word.reading or not _is_hiragana(word.lemma[-1])):
            terms.append(Term("noun", word.reading[0] if word.reading else word.lemma))
        else:
            terms.append(Term("other", word.lemma))
        terms += [Term("letter", letter) for letter in word.lemma if not _is_hiragana(letter)]
    return terms


def _is_hiragana(letter: str) -> bool:
    return "ぁ" <= letter <= "ん"
