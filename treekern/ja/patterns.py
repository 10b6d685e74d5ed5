"""Finds the sentences that hold some arcs, in any word order."""

from __future__ import annotations

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import pairwise, permutations, product
from typing import Any

import numpy as np

from .. import Corpus, PatternDistance, Tree, cdist, edit_script
from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Chunk, Morpheme, Sentence
from ._reduction import reduce_chunk
from .dictionaries import parse_by_ipadic
from .items import dependency_tree
from .parser import parse
from .phrases import Phrase, awaits_copula, phrase_of

ARROW = re.compile("[→⇒]|[-=ー−]>")
_SYMBOLIC = re.compile(r"(vccr|[nvjadcixNVJ*])([ぁ-ん]*)")
_AUXILIARIES = ("ない", "ます", "ません", "です", "た", "たい", "だ", "れる")
_COMMA = re.compile(r"[、;]|(?<!\d),|,(?!\d{3})")  # not in 1,000
_MOST_ORDERS = 720


class _Node:
    """One chunk of a pattern: a symbol or some words, and then any particles."""

    def __init__(self, text: str) -> None:
        self.text, self.symbol, self.particles = text, "", ""
        if symbolic := _SYMBOLIC.fullmatch(text):
            self.symbol, self.particles = symbolic[1].lower(), symbolic[2]
            if self.particles.endswith(_AUXILIARIES):
                raise ValueError(
                    f"{text!r}: a symbol takes only particles; use a word, as 入らない"
                )
            return
        morphemes = tuple(word for chunk in parse([text])[0].chunks for word in chunk.morphemes)
        self.phrase, self.particles = phrase_of(morphemes), _particles(morphemes)
        if self.particles in ("て", "で") and morphemes[-1].pos != "助詞":  # 届いていない
            self.particles = ""
        if not self.phrase.words or any(
            a.pos1 in ("格助詞", "係助詞", "連体化") and not (b.is_function or b.is_symbol)
            for a, b in pairwise(morphemes)
        ):
            raise ValueError(f"{text!r} is not one chunk; write a pattern such as 'nが → 走る'")

    def matches(self, chunk: Chunk, found: Phrase) -> bool:
        if self.symbol:
            symbol, *particles = reduce_chunk(chunk)
            return self.symbol in ("*", symbol) and self.particles in ("", "".join(particles))
        if _bare(chunk.text) == self.text:  # on its own, a word may have been cut differently
            return True
        wanted, held = ([word.lemma.lower() for word in x.words] for x in (self.phrase, found))
        return (
            any(held[k : k + len(wanted)] == wanted for k in range(len(held)))
            and self.phrase.marks <= found.marks
            and self.particles in ("", _particles(chunk.morphemes))
        )


def _phrases(sentence: Sentence) -> list[Phrase]:
    """Both chunks of 高く|ありません say what 高くない does."""
    phrases = [phrase_of(chunk.morphemes) for chunk in sentence.chunks]
    for k, (chunk, head) in enumerate(pairwise(sentence.chunks)):
        if (
            chunk.parent == k + 1
            and phrases[k + 1].word == "ある"
            and awaits_copula(chunk.morphemes)
        ):
            phrases[k] = phrases[k + 1] = phrase_of(chunk.morphemes + head.morphemes)
    return phrases


def _particles(morphemes: tuple[Morpheme, ...]) -> str:
    return "".join(word.surface for word in morphemes if word.pos == "助詞")


def _bare(text: str) -> str:
    return unicodedata.normalize("NFKC", text).strip().rstrip("。、!?")


def _rename(node: int, matched: frozenset[int]) -> float:
    return float(node not in matched)


_MEASURE = PatternDistance(rename=_rename)


@public("treekern.ja")
class ArcPattern:
    """Arcs to look for in Japanese sentences, in any word order, by ``PatternDistance``.

    Parameters
    ----------
    text : str
        Chunks between arrows (``→`` or ``->``), each of which depends on the next. Commas part
        several such chains, and heads that are spelled alike in two of them are one chunk.
        A chunk is a symbol of ``reduce``, ``*`` or a word, and then its particles. Without
        particles it matches any. A word matches in any form that has the pattern's negation,
        tense and voice: 入る finds 入りません, but 入らない does not find 入ります.

    Raises
    ------
    ValueError
        If the text is no such pattern, or its chunks can stand in more than 720 orders.

    Examples
    --------
    >>> from treekern import ja
    >>> pattern = ja.ArcPattern("犬が → v, nを → v")
    >>> pattern.distances(["猫を犬が追った。", "犬が走った。", "猫が眠る。"])
    array([0., 1., 2.])
    >>> pattern.mark("猫を庭で犬が追った。")
    '«猫を»庭で«犬が»«追った。»'
    """

    def __init__(self, text: str) -> None:
        self._text = text
        self._nodes: list[_Node] = []
        self._parents: list[int] = []
        heads: dict[str, int] = {}
        for chain in _COMMA.split(unicodedata.normalize("NFKC", text)):
            self._add(["".join(part.split()) for part in ARROW.split(chain)], heads)
        if (
            math.prod(math.factorial(len(self._below(k))) for k in range(len(self._nodes)))
            > _MOST_ORDERS
        ):
            raise ValueError(f"the pattern {text!r} has too many dependents to try in every order")

    def __repr__(self) -> str:
        return f"ArcPattern({self._text!r})"

    def _add(self, chain: list[str], heads: dict[str, int]) -> None:
        if not all(chain):
            raise ValueError(f"the pattern {self._text!r} lacks a chunk; write it as 'nが → j'")
        numbers: list[int] = []
        for place, text in enumerate(chain):
            number = heads.get(text)
            # A dependent is an earlier chain's head only if that has no head of its own yet.
            is_last = place == len(chain) - 1
            if number is None or not (is_last or self._parents[number] < 0):
                number = len(self._nodes)
                self._nodes.append(_Node(_bare(text)))
                self._parents.append(-1)
            numbers.append(number)
        for dependent, head in pairwise(numbers):
            above = head
            while above not in (-1, dependent):
                above = self._parents[above]
            if above == dependent:
                raise ValueError(f"the arcs of the pattern {self._text!r} form a cycle")
            self._parents[dependent] = head
        heads.update(zip(chain[1:], numbers[1:], strict=True))

    def _below(self, node: int) -> list[int]:
        return [k for k, parent in enumerate(self._parents) if parent == node]

    def _orders(self, node: int) -> Iterator[Tree]:
        for order in permutations(self._below(node)):
            for children in product(*map(self._orders, order)):
                yield Tree(node, children)

    def _labels(self, sentence: Sentence) -> list[frozenset[int]]:
        return [
            frozenset(k for k, node in enumerate(self._nodes) if node.matches(chunk, phrase))
            for chunk, phrase in zip(sentence.chunks, _phrases(sentence), strict=True)
        ]

    @fill_docstring
    def distances(self, sentences: Iterable[Sentence | str], **options: Any) -> Floats:
        """Count the chunks that keep each sentence from holding the pattern.

        Parameters
        ----------
        $sentences
        **options
            ``workers`` and ``progress``, as for ``cdist``.

        Returns
        -------
        ndarray
            0 for a sentence that holds it. Each missing, other or intervening chunk adds 1.
        """
        parsed = parse_by_ipadic(sentences)
        trees = Corpus(dependency_tree(s, self._labels(s)) for s in parsed)
        total = np.zeros(len(trees))
        for root in self._below(-1):
            total += cdist(list(self._orders(root)), trees, _MEASURE, **options).min(axis=0)
        return total

    def mark(self, sentence: Sentence | str) -> str:
        """Show where the pattern matches best.

        Parameters
        ----------
        sentence : Sentence or str
            A parsed sentence, or a text.

        Returns
        -------
        str
            The text, with the chunks that match «like this».
        """
        (parsed,) = parse_by_ipadic([sentence])
        labels = self._labels(parsed)
        tree = dependency_tree(parsed, labels)
        chunks = [node.label for node in dependency_tree(parsed, range(len(labels))).preorder()]
        matched = set()
        for root in self._below(-1):
            orders = list(self._orders(root))
            best = orders[cdist(orders, [tree], _MEASURE).argmin()]
            nodes = [node.label for node in best.preorder()]
            mapping = edit_script(best, tree, _MEASURE).mapping
            matched |= {chunks[b] for a, b in mapping if nodes[a] in labels[chunks[b]]}
        return "".join(
            f"«{c.text}»" if k in matched else c.text for k, c in enumerate(parsed.chunks)
        )
