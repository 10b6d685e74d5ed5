"""What each chunk says, with its politeness taken off: its words, its role and its polarity."""

from __future__ import annotations

from functools import lru_cache
from typing import NamedTuple

from ..backend import Morpheme, Sentence

NEGATIVE, PASSIVE = "否定", "受身"
SUBJECT, OBJECT = "が", "を"


def _table(text: str) -> dict[str, str]:
    """From groups of words between commas: each word, and the first of its group."""
    return {word: group[0] for group in map(str.split, text.split(",")) for word in group}


_PLAIN = _table("""
    する いたす 致す なさる, いる おる 居る いらっしゃる, ある ござる 有る ない 無い,
    言う いう おっしゃる 仰る 申す 申し上げる, 食べる 召し上がる, 見る 拝見 ご覧 御覧,
    行く いく 参る まいる 伺う うかがう, 知る 存じる 存ずる 存じ上げる ご存じ ご存知,
    もらう いただく 頂く 貰う 頂戴, くれる くださる 下さる, あげる 差し上げる, できる 出来る,
    いい よい 良い よろしい, どう いかが, 誰 だれ どなた, どこ どちら, 何 なに なん,
    私 わたし わたくし 僕 俺, 今日 本日, 分かる わかる 解る, 少し 少々 ちょっと
""")
_HONORIFIC_PREFIXES = frozenset({"お", "ご", "御"})
_TITLES = frozenset({"さん", "様", "さま", "ちゃん", "君", "くん", "殿", "氏"})
# After a content word in its chunk, these only make it a predicate.
_LIGHT = frozenset({"する", "ある", "いる", "できる", "もらう", "くれる", "いただける", "願える"})
_FAVOURS = frozenset({"もらう", "くれる", "いただける", "もらえる", "頂ける", "願える"})
_NEGATIONS = frozenset({"ない", "無い", "ぬ", "ん", "まい"})
_MARKS = {
    **dict.fromkeys(("れる", "られる"), PASSIVE),
    **dict.fromkeys(("せる", "させる"), "使役"),
    **dict.fromkeys(("か", "？"), "疑問"),
    **{"た": "過去", "たい": "希望", "できる": "可能"},
}
_TOPICS = frozenset({"は", "も"})
_ROLES = _table("に へ")
# With れる, these are polite and not passive.
_INTRANSITIVE = frozenset(
    "行く 来る 帰る 戻る 着く 入る 乗る 住む 会う なる 出る 座る 到着 出発 出席 参加".split()
)


class Phrase(NamedTuple):
    words: tuple[Morpheme, ...]  # the content words, with plain lemmas
    word: str  # their lemmas, joined
    role: str  # its particle, as it would be in the active voice
    marks: frozenset[str]  # polarity, tense, voice and mood
    parent: int = -1


def find_phrases(sentence: Sentence) -> list[Phrase]:
    """One for each chunk. A chunk without content, or one that another has taken in, has no words."""
    chunks = sentence.chunks
    phrases = [_phrase(chunk.morphemes)._replace(parent=chunk.parent) for chunk in chunks]
    for k in range(len(chunks) - 1):
        if phrases[k].parent == k + 1 and _continues(chunks[k].morphemes, phrases[k + 1]):
            whole = _phrase(chunks[k].morphemes + chunks[k + 1].morphemes)
            phrases[k + 1] = whole._replace(parent=phrases[k + 1].parent)
            phrases[k] = Phrase((), "", "", frozenset(), k + 1)
    dependents: dict[int, list[int]] = {}
    for k, phrase in enumerate(phrases):
        if phrase.parent >= 0 and not (above := phrases[phrase.parent]).words and above.parent >= 0:
            phrases[k] = phrase = phrase._replace(parent=above.parent)
        if phrase.role:
            dependents.setdefault(phrase.parent, []).append(k)
    for head, below in dependents.items():
        _settle_roles(phrases, head, below)
    return phrases


def _continues(before: tuple[Morpheme, ...], phrase: Phrase) -> bool:
    """Whether the phrase only ends the predicate before it, as in 高く|ありません."""
    if phrase.word != "ある":
        return False
    last = before[-2] if len(before) > 1 and before[-1].surface in _TOPICS else before[-1]
    return last.surface in ("で", "じゃ") or last.form == "連用テ接続"


def _settle_roles(phrases: list[Phrase], head: int, below: list[int]) -> None:
    """A topic takes the role that is free, and a passive's roles become those of the active."""
    roles = [phrases[k].role for k in below]
    for place, role in enumerate(roles):
        if role in _TOPICS:
            roles[place] = next((x for x in (SUBJECT, OBJECT) if x not in roles), "は")
    verb = phrases[head]
    if (
        head >= 0
        and PASSIVE in verb.marks
        and OBJECT not in roles
        and verb.word not in _INTRANSITIVE
    ):
        roles = [{SUBJECT: OBJECT, "に": SUBJECT}.get(role, role) for role in roles]
    for k, role in zip(below, roles, strict=True):
        if role != phrases[k].role:
            phrases[k] = phrases[k]._replace(role=role)


@lru_cache(1 << 15)
def _phrase(morphemes: tuple[Morpheme, ...]) -> Phrase:
    words, particles, marks = list[Morpheme](), list[str](), set[str]()
    is_favour = False
    for word in morphemes:
        plain = _PLAIN.get(word.lemma, word.lemma)
        if word.lemma in _NEGATIONS and word.pos in ("助動詞", "形容詞"):
            marks ^= {NEGATIVE}
        if _is_content(word, plain, bool(words)):
            words.append(word if plain == word.lemma else word._replace(lemma=plain, reading=()))
            particles.clear()
        elif word.pos == "助詞" and word.pos1 in (
            "格助詞",
            "係助詞",
            "連体化",
            "並立助詞",
            "副助詞",
        ):
            particles.append(_ROLES.get(word.surface, word.surface))
        else:
            is_favour |= plain in _FAVOURS
            if mark := _MARKS.get("た" if word.conjugation == "特殊・タ" else plain):
                marks.add(mark)
    if is_favour and "疑問" in marks and "過去" not in marks:  # いただけませんか is a request
        marks -= {NEGATIVE, "疑問"}
    role = "".join([x for x in particles if x not in _TOPICS] or particles[:1])
    if words and words[-1].pos == "形容詞":
        role = ""
    return Phrase(tuple(words), "".join(word.lemma for word in words), role, frozenset(marks))


def _is_content(word: Morpheme, plain: str, follows_content: bool) -> bool:
    if word.is_function or word.is_symbol:
        return False
    if word.pos == "接頭詞":
        return word.lemma not in _HONORIFIC_PREFIXES
    if not follows_content:
        return True
    return plain not in _LIGHT and plain not in _TITLES and word.pos1 != "非自立"
