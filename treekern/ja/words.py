"""Cuts text into words with MeCab and IPAdic, and keeps track of where each came from."""

from __future__ import annotations

import re
import threading
import unicodedata
from collections.abc import Sequence
from itertools import accumulate, pairwise

from .._util.extras import require
from ..backend import Morpheme
from ._assembly import read_words
from ._features import Word
from .splitting import EMOJI

# IPAdic knows punctuation in full width only, while MeCab groups Latin words best in half width.
_WIDTHS = str.maketrans(
    {chr(c + 0xFEE0): chr(c) for c in range(0x21, 0x7F) if chr(c).isalnum()}
    | {chr(c): chr(c + 0xFEE0) for c in range(0x21, 0x7F) if not chr(c).isalnum()}
)
_NEEDS_WIDTHS = re.compile("[" + re.escape("".join(map(chr, _WIDTHS))) + "]+")
_BLANK = "\\s\x00-\x1f\x7f\u200b\ufeff\ud800-\udfff"
# Where normalising changes the length: blanks, half-width kana and separate voicing marks.
_UNEVEN = re.compile(f"([{_BLANK}]+)|[^{_BLANK}][\u3099\u309a\uff9e\uff9f]|[\uff61-\uff9f]")
_HAS_UNEVEN = re.compile(f"[{_BLANK}\u3099\u309a\uff61-\uff9f]")
_UNUSUAL = re.compile("[^、-〟ぁ-ゖァ-ヿ一-鿿（）0-9A-Za-z]")  # a quick test for neither
_EMOJIS = re.compile(f"[{EMOJI}]+")
_TWO_TERMS = re.compile("[ァ-ー一-鿿]\u3000+[ァ-ー一-鿿]")
_PIECE = re.compile(r".{1,4000}(?:[、。]|$)|.{4000}", re.DOTALL)  # or MeCab's costs overflow

# IPAdic has として and によって as single particles. Kyoto's treebanks cut before the verb.
_COMPOUND = re.compile("([にとを])(.+?)([てた]?)")
_STEMS = """
    する し, よる よっ より, おく おい, おける, いう いっ, つく つい つき, 対する 対し, 関する 関し,
    かける かけ, 通じる 通じ, 通す 通し, あたる あたっ あたり, 当たる 当たっ 当たり,
    従う 従っ 従い, わたる わたっ わたり, とる とっ, 際する 際し, まつわる
"""
_VERBS = {stem: stems[0] for stems in map(str.split, _STEMS.split(",")) for stem in stems}

_local = threading.local()  # a tagger serves one thread


def find_words(text: str) -> tuple[list[Word], list[int] | None]:
    """The words in normalised form; and the source of each of their characters, unless in step."""
    places = None
    if _UNUSUAL.search(text):
        if _HAS_UNEVEN.search(text):
            text, places = _even(text)
        text = _NEEDS_WIDTHS.sub(_change_width, text)
    if not hasattr(_local, "parse"):
        _local.parse = require("MeCab", "ja").Tagger(require("ipadic", "ja").MECAB_ARGS).parse
    if len(text) <= 4000:
        return read_words(_local.parse(text), _words), places
    pieces = (read_words(_local.parse(piece), _words) for piece in _PIECE.findall(text))
    return [word for piece in pieces for word in piece], places


def _change_width(match: re.Match[str]) -> str:
    return match[0].translate(_WIDTHS)


def _even(text: str) -> tuple[str, list[int]]:
    """The text with those forms mended, and the source of each character other than a space."""
    parts: list[str] = []
    places: list[int] = []
    at = 0
    for match in _UNEVEN.finditer(text):
        start, end = match.span()
        places += range(at, start)
        if match[1]:
            # A space parts Latin words, and a wide one terms. Elsewhere it would mislead MeCab.
            is_latin = text[start - 1 : start].isascii() or text[start - 1] > "\uff00"
            mended = " " if is_latin or _TWO_TERMS.match(text, start - 1) else ""
        else:
            mended = unicodedata.normalize("NFKC", match[0]).replace(" ", "")
            places += [start] + [end - 1] * (len(mended) - 1)
        parts += text[at:start], mended
        at = end
    places += range(at, len(text))
    return "".join(parts) + text[at:], places


def _words(line: str) -> tuple[Word, ...]:
    """The word on one line of MeCab's output, or the parts of a compound particle."""
    surface, _, features = line.partition("\t")
    if _EMOJIS.fullmatch(surface):  # IPAdic guesses that an unknown sign is a noun
        features = "記号,一般"
    whole = Morpheme.from_columns(surface, features.split(","))
    compound = _COMPOUND.fullmatch(surface) if whole.pos2 == "連語" else None
    if not compound or compound[2] not in _VERBS:
        return (Word(whole),)
    particle, stem, ending = compound.groups()
    form = "基本形" if stem == _VERBS[stem] else "連用タ接続" if ending else "連用形"
    parts = [
        Morpheme(particle, "助詞", "格助詞", "一般", lemma=particle),
        Morpheme(stem, "動詞", "自立", form=form, lemma=_VERBS[stem]),
    ]
    if ending == "て":
        parts.append(Morpheme("て", "助詞", "接続助詞", lemma="て"))
    elif ending:
        parts.append(Morpheme("た", "助動詞", conjugation="特殊・タ", form="基本形", lemma="た"))
    return tuple(map(Word, parts))


def original_surfaces(text: str, morphemes: Sequence[Morpheme]) -> list[str]:
    """The morphemes of a chunk as its text spells them, less the blanks."""
    surfaces = [morpheme.surface for morpheme in morphemes]
    places = _even(text)[1]
    if "".join(surfaces) == text or len(places) != sum(map(len, surfaces)):
        return surfaces
    places.append(len(text))
    starts = [places[at] for at in accumulate(map(len, surfaces), initial=0)]
    return [re.sub(f"[{_BLANK}]", "", text[start:end]) for start, end in pairwise(starts)]
