"""A sentence's words and patterns, as they are shown to describe a group of sentences."""

from __future__ import annotations

from itertools import groupby, pairwise

from ..backend import Chunk, Morpheme, Sentence
from ._reduction import reduce_chunk

_NOUNS = frozenset({"名詞", "接頭詞", "接頭辞", "接尾辞", "形状詞"})
_NEGATIONS = frozenset({"ない", "ぬ", "ん", "ず"})
_LIGHT_WORDS = frozenset(
    {"する", "為る", "ある", "有る", "いる", "居る", "なる", "成る", "できる", "ない"}
)


def content_words(sentence: Sentence) -> list[str]:
    """Nouns, verbs and adjectives in their dictionary forms. A compound noun is one word."""
    words = (word for chunk in sentence.chunks for word in _words(chunk))
    return [word for word in words if word not in _LIGHT_WORDS]


def word_patterns(sentence: Sentence) -> list[str]:
    """Each arc in words, without tense or politeness: ``電源が → 入る+ない``."""
    chunks = sentence.chunks
    stems = [_stem(chunk) for chunk in chunks]
    return [
        f"{stem}{_particles(chunk)} → {stems[chunk.parent]}"
        for chunk, stem in zip(chunks, stems, strict=True)
        if chunk.parent >= 0 and stem and stems[chunk.parent]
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


def _words(chunk: Chunk) -> list[str]:
    words = []
    for are_nouns, run in groupby(chunk.morphemes, _is_noun):
        if are_nouns:
            words.append("".join(word.surface for word in run))
        else:
            words += [w.lemma for w in run if w.pos in ("動詞", "形容詞") and not w.is_function]
    return [word for word in words if any(map(str.isalpha, word))]


def _is_noun(word: Morpheme) -> bool:
    return word.pos in _NOUNS and word.pos1 not in ("非自立", "代名詞") and not word.is_function


def _stem(chunk: Chunk) -> str:
    stem = "".join(_words(chunk)) or ("" if chunk.head.is_symbol else chunk.head.lemma)
    negated = any(word.lemma in _NEGATIONS and word.pos == "助動詞" for word in chunk.morphemes)
    return f"{stem}+ない" if stem and negated else stem


def _particles(chunk: Chunk) -> str:
    """Those after a noun. A verb's would not fit its dictionary form."""
    if chunk.head.pos in ("動詞", "形容詞"):
        return ""
    return "".join(w.surface for w in chunk.morphemes[chunk.head_index + 1 :] if w.pos == "助詞")
