"""Plain words for polite ones, and one spelling for the commonest."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..backend import Morpheme
from .words import find_words

_GROUPS = """
    する いたす 致す なさる, いる おる 居る いらっしゃる, ある ござる 有る, ない 無い,
    言う いう おっしゃる 仰る 申す 申し上げる, 食べる 召し上がる, 見る 拝見 ご覧 御覧,
    行く いく 参る まいる 伺う うかがう, 知る 存じる 存ずる 存じ上げる ご存じ ご存知,
    もらう いただく 頂く 貰う 頂戴, もらえる いただける 頂ける 貰える, くれる くださる 下さる,
    あげる 差し上げる, できる 出来る, 願う お願い 願える, 分かる わかる 解る, 欲しい ほしい,
    いい よい 良い よろしい, どう いかが, 誰 だれ どなた, どこ どちら, 足りる 足る, なる なれる,
    これ この ここ こちら, それ その そこ そちら, やすい 易い, にくい づらい, すぎる 過ぎる,
    何 なに なん, 私 わたし わたくし 僕 俺, 今日 本日, 少し 少々 ちょっと, さっき 先ほど 先程,
    客 お客 お客様 お客さま お客さん, 父 お父さん お父様, 母 お母さん お母様,
    子供 子ども お子様 お子さん
"""
_PLAIN = {word: group[0] for group in map(str.split, _GROUPS.split(",")) for word in group}
_PREFIXES = frozenset({"お", "ご", "御"})
_PREFIXED = re.compile("[おご][一-鿿]")
_TITLES = frozenset({"さん", "様", "さま", "ちゃん", "君", "くん", "殿", "氏"})
# Between お and one of these, a noun is a verb's stem: お送りする, お読みになる
_FRAMES = frozenset({"する", "できる", "くれる", "もらう", "もらえる", "願う", "言う", "なる"})


def plain_words(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """A chunk's words with plain lemmas, and without honorific prefixes and titles."""
    given = [_plain(word) for word in _mended(morphemes)]
    words, is_honoured = list[Morpheme](), False
    for k, word in enumerate(given):
        if word.pos == "接頭詞" and word.lemma in _PREFIXES:
            is_honoured = True
            continue
        if word.pos == "名詞" and _PREFIXED.match(word.lemma):
            reading = tuple(kana[1:] for kana in word.reading)
            word, is_honoured = word._replace(lemma=word.lemma[1:], reading=reading), True
        if is_honoured and word.pos == "名詞":
            following = [after.lemma for after in given[k + 1 : k + 3] if after.lemma != "に"]
            word = _as_verb(word) if _FRAMES.intersection(following[:1]) else word
        if not (words and word.lemma in _TITLES and word.pos1 == "接尾"):
            words.append(word)
        is_honoured = False
    return words


def is_honorific(word: Morpheme) -> bool:
    return word.lemma in _PREFIXES or bool(_PREFIXED.match(word.lemma))


def _plain(word: Morpheme) -> Morpheme:
    return word._replace(lemma=_PLAIN[word.lemma], reading=()) if word.lemma in _PLAIN else word


def _mended(morphemes: Sequence[Morpheme]) -> list[Morpheme]:
    """MeCab may cut いただけません into い, た, だけ and the rest."""
    words = list[Morpheme]()
    for word in morphemes:
        if word.pos == "助動詞" and [w.surface for w in words[-3:]] == ["い", "た", "だけ"]:
            words[-3:] = [Morpheme("いただけ", "動詞", "非自立", lemma="いただける")]
        words.append(word)
    return words


def _as_verb(stem: Morpheme) -> Morpheme:
    if stem.lemma in ("越し", "見え"):  # お越しになる, お見えになる
        return Morpheme(stem.surface, "動詞", "自立", lemma="来る")
    verb = find_words(stem.lemma + "ます")[0][0].morpheme
    return _plain(verb) if verb.pos == "動詞" and verb.surface == stem.lemma else stem
