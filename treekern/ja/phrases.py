"""What each chunk says, however it is worded: its words, its role and its polarity."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..backend import Morpheme, Sentence
from .politeness import is_honorific, plain_words

NEGATIVE = "否定"
_PASSIVE, _QUESTION, _PAST, _WISH = "受身", "疑問", "過去", "希望"
_MARKS = {
    **dict.fromkeys(("れる", "られる"), _PASSIVE),
    **dict.fromkeys(("せる", "させる"), "使役"),
    **dict.fromkeys(("か", "？"), _QUESTION),
    **{"たい": _WISH, "できる": "可能"},
}
_NEGATIONS = frozenset({"ない", "ぬ", "ん", "まい"})
# These negate a verb of that form: いたしかねます, 映らへん
_DENIALS = {"かねる": "連用", "兼ねる": "連用", "へん": "未然"}
_FAVOURS = frozenset({"もらう", "もらえる", "くれる", "願う"})
# After a content word in its chunk, these only make it a predicate.
_LIGHT = _FAVOURS | {"する", "ある", "ない", "いる", "できる", "なる", "言う", "思う", "よる"}
# The dictionary counts these as auxiliaries, but they change what is said.
_WEIGHTY = frozenset({"やすい", "にくい", "すぎる", "始める", "終わる", "続ける", "直す"})
# A verb that says little, and the particle of the noun that says the rest: 在庫がある, 掃除をする
_SUPPORTED = {"ある": "が", "できる": "が", "する": "を", "願う": "を"}
_COURTESIES = frozenset(
    {"すみません", "すいません", "恐れ入る", "申し訳", "恐縮", "手数", "どうぞ", "よろしく"}
)
_CASES = frozenset({"格助詞", "係助詞", "連体化", "並立助詞", "副助詞"})
_TOPICS = ("は", "も")
# With れる, these are polite and not passive.
_INTRANSITIVE = frozenset(
    {"行く", "来る", "帰る", "戻る", "着く", "入る", "乗る", "住む", "会う", "なる", "出る"}
    | {"座る", "到着", "出発", "出席", "参加"}
)


class Phrase(NamedTuple):
    words: tuple[Morpheme, ...]  # the content words, with plain lemmas
    word: str  # their lemmas, joined
    role: str  # its particle, as it would be in the active voice
    marks: frozenset[str]  # polarity, tense, voice and mood


_NOTHING = Phrase((), "", "", frozenset())


def find_phrases(sentence: Sentence) -> tuple[list[Phrase], list[int]]:
    """Each chunk's phrase, and its parent. One that its head has taken in has no words."""
    morphemes = [chunk.morphemes for chunk in sentence.chunks]
    parents = [chunk.parent for chunk in sentence.chunks]
    phrases, dependents = list(map(phrase_of, morphemes)), sentence.dependents()
    for head, below in enumerate(dependents[:-1]):
        while (taken := _complement(phrases, morphemes, head, below)) is not None:
            morphemes[head] = morphemes[taken] + morphemes[head]
            phrases[head], phrases[taken] = phrase_of(morphemes[head]), _NOTHING
            below[:] = sorted({*below, *dependents[taken]} - {taken})
            dependents[taken] = []
        if phrases[head].word in _COURTESIES and parents[head] >= 0 and not below:
            phrases[head] = _NOTHING
    for head, below in enumerate(dependents[:-1]):
        for k, role in zip(
            below, _roles(phrases[head], [phrases[k].role for k in below]), strict=True
        ):
            parents[k] = head
            if role != phrases[k].role:
                phrases[k] = phrases[k]._replace(role=role)
    return phrases, parents


def _complement(
    phrases: list[Phrase], morphemes: list[tuple[Morpheme, ...]], head: int, below: list[int]
) -> int | None:
    """The dependent that makes one predicate with the head, as in 高く|ありません."""
    word = phrases[head].word
    if not below or (word and word not in _LIGHT):
        return None
    last = below[-1]
    end = _end(morphemes[last])
    if (
        not word
        or (word == "ある" and awaits_copula(morphemes[last]))
        or (word == "なる" and end.surface == "に" and is_honorific(morphemes[last][0]))
        or (word == "よる" and end.surface == "に")
        or (word == "思う" and _WISH in phrases[last].marks)
    ):
        return last
    if word not in _SUPPORTED or len(phrases[head].words) > 1:
        return None
    roles = (_SUPPORTED[word], *(_TOPICS if _SUPPORTED[word] == "が" else ()))
    return next((k for role in roles for k in below[::-1] if phrases[k].role == role), None)


def awaits_copula(morphemes: tuple[Morpheme, ...]) -> bool:
    """As 高く and 静かでは do, before ありません."""
    end = _end(morphemes)
    return end.surface in ("で", "じゃ") or end.form == "連用テ接続"


def _end(morphemes: tuple[Morpheme, ...]) -> Morpheme:
    return next((m for m in morphemes[::-1] if m.surface not in _TOPICS), morphemes[0])


def _roles(head: Phrase, roles: list[str]) -> list[str]:
    """A topic takes the role that is free, and a passive's roles become those of the active."""
    for place, role in enumerate(roles):
        if role in _TOPICS:
            roles[place] = next((free for free in "がを" if free not in roles), "は")
    if _PASSIVE in head.marks and "を" not in roles and head.word not in _INTRANSITIVE:
        return [{"が": "を", "に": "が", "によって": "が"}.get(role, role) for role in roles]
    return roles


@lru_cache(1 << 15)
def phrase_of(morphemes: tuple[Morpheme, ...]) -> Phrase:
    """What a chunk says on its own."""
    words, particles, marks = list[Morpheme](), list[str](), set[str]()
    negations, is_favour, is_complaint, before = 0, False, False, morphemes[0]
    for word in plain_words(morphemes):
        is_negation = _is_negation(before, word)
        negations += is_negation
        is_complaint |= negations > 0 and word.surface in ("の", "ん") and not is_negation
        before = word
        if is_negation and word.lemma not in _NEGATIONS:
            continue
        if _is_content(word, bool(words)):
            words.append(word._replace(lemma="ある") if word.lemma == "ない" else word)
        elif word.conjugation == "特殊・タ":
            marks.add(_PAST)
        elif word.lemma in _MARKS:
            marks.add(_MARKS[word.lemma])
        is_favour |= word.lemma in _FAVOURS
        if word.pos == "助詞" and word.pos1 in _CASES:
            particles.append("に" if word.surface == "へ" else word.surface)
        elif word.lemma == "よる" or particles[-1:] == ["よって"]:
            particles[1:] = ["よって"]
        elif not word.is_symbol:
            particles.clear()
    if is_favour:  # させていただく causes nothing, and いただけませんか denies nothing
        marks.discard("使役")
        if _QUESTION in marks and _PAST not in marks and not is_complaint:  # くれないのですか
            marks.remove(_QUESTION)
            negations = max(negations - 1, 0)
    if is_honorific(morphemes[0]) and not morphemes[0].surface.startswith("お"):
        marks.discard(_PASSIVE)  # ご連絡される is polite, but お願いされる is passive
    if negations:
        marks.add(NEGATIVE if negations % 2 else "二重否定")
    role = "".join([x for x in particles if x not in _TOPICS] or particles[:1])
    return Phrase(tuple(words), "".join(word.lemma for word in words), role, frozenset(marks))


def _is_negation(before: Morpheme, word: Morpheme) -> bool:
    if before.pos == "動詞" and word.lemma in _DENIALS:
        return before.form.startswith(_DENIALS[word.lemma])
    if word.pos in ("助動詞", "形容詞"):
        return word.lemma in _NEGATIONS
    return word.surface == "な" and (before.pos, before.form) == ("動詞", "基本形")  # 行くな


def _is_content(word: Morpheme, follows_content: bool) -> bool:
    if word.is_function or word.is_symbol:
        return word.lemma in _WEIGHTY
    if not follows_content:
        return True
    return word.lemma not in _LIGHT and word.pos1 != "非自立" and word.pos != "接続詞"
