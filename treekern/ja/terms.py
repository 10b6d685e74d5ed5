"""A sentence's words and patterns, as they are shown to describe a group of sentences."""

from __future__ import annotations

from itertools import pairwise

from ..backend import Sentence
from ._reduction import reduce_chunk
from .phrases import NEGATIVE, Phrase, find_phrases

_TOPICAL = frozenset({"名詞", "動詞", "形容詞", "形状詞", "接尾辞"})
_LIGHT_WORDS = frozenset({"する", "ある", "いる", "なる", "できる"})


def content_words(sentence: Sentence) -> list[str]:
    """Nouns, verbs and adjectives in their dictionary forms. A compound noun is one word."""
    return [_written(phrase) for phrase in find_phrases(sentence)[0] if _is_topical(phrase)]


def word_patterns(sentence: Sentence) -> list[str]:
    """Each arc in words, without tense or politeness: ``電源が → 入る+ない``."""
    phrases, parents = find_phrases(sentence)
    stems = [_written(phrase) + "+ない" * (NEGATIVE in phrase.marks) for phrase in phrases]
    return [
        f"{stem}{phrase.role} → {stems[parent]}"
        for phrase, stem, parent in zip(phrases, stems, parents, strict=True)
        if phrase.words and parent >= 0 and phrases[parent].words
    ]


def reduced_patterns(sentence: Sentence) -> list[str]:
    """Each arc in reduced forms, and two that meet: ``nの → nが → v`` or ``nが + nを → v``."""
    chunks, patterns = sentence.chunks, []
    forms = ["".join(reduce_chunk(chunk)) for chunk in chunks]
    for chunk, head, dependents in zip(chunks, forms, sentence.dependents(), strict=False):
        arcs = [f"{forms[k]} → {head}" for k in dependents]
        patterns += arcs + [f"{forms[a]} + {forms[b]} → {head}" for a, b in pairwise(dependents)]
        if chunk.parent >= 0:
            patterns += [f"{arc} → {forms[chunk.parent]}" for arc in arcs]
    return patterns


def _written(phrase: Phrase) -> str:
    """Only the last word takes its dictionary form, as in 飛び回る."""
    words = phrase.words
    if len(words) > 1 and words[-1].lemma == "なる":  # 入らなくなる, whose negation is a mark
        words = words[:-1]
    return "".join([word.surface for word in words[:-1]] + [word.lemma for word in words[-1:]])


def _is_topical(phrase: Phrase) -> bool:
    if not phrase.words or phrase.word in _LIGHT_WORDS or not any(map(str.isalpha, phrase.word)):
        return False
    first, last = phrase.words[0], phrase.words[-1]
    return last.pos in _TOPICAL and first.pos1 not in ("非自立", "代名詞")
