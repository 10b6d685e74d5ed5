"""Spells out Aozora Bunko's repeat marks and accents, which the parser's dictionary lacks."""

from __future__ import annotations

import re
import unicodedata

_REPEAT = re.compile("／″?＼|[〳〴]〵|[〱〲ゝゞヽヾ]")
_VOICED_MARKS = ("／″＼", "〴〵", "〲", "ゞ", "ヾ")
_VOICING = "\u3099"
_LONGEST_REPEATED = 8
# The long mark does not say how much it repeats. Two morae are by far the most usual.
_LONGER_WORDS = """
    ところ かわる かはる かえす かへす かさね おそる おもい おもひ はなれ ひとり ひとつ どうして
    いつも いつまでも どこまでも だれも どれも
    ゆらり ふらり ぶらり ひらり ちらり ぽつり ぽたり のそり のらり そろり じわり ふわり ふはり
"""
_MORA = "[ぁ-ゖァ-ヺー一-鿿々][ぁぃぅぇぉゃゅょァィゥェォャュョ]?"
_LONGER_PATTERNS = (
    "[ァ-ヺー]{2,4}",
    "[何幾][一-鿿]{1,2}も",  # 何度も
    "[きしちひぎじぢびぴ][やゆよ][ぁ-ゖ]",  # old kana write ちょい as ちよい
)
_REPEATED_WORD = re.compile(
    rf"(?:{'|'.join([*_LONGER_WORDS.split(), *_LONGER_PATTERNS])}|(?:{_MORA}){{1,2}})\Z"
)
_KANJI_WORD = re.compile(r"[一-鿿]{1,2}\Z")
_KANA = re.compile(r"[ぁ-ゖァ-ヺ]\Z")

_DIACRITICS = {  # the sign: its combining character, and the letters that take it
    "`": ("\u0300", "aeiou"),
    "'": ("\u0301", "aeiouy"),
    "^": ("\u0302", "aeiou"),
    "~": ("\u0303", "ano"),
    "_": ("\u0304", "aeiou"),
    ":": ("\u0308", "aeiouy"),
    "&": ("\u030a", "a"),
    ",": ("\u0327", "c"),
}
_LETTERS = {
    **{"ae&": "æ", "AE&": "Æ", "oe&": "œ", "OE&": "Œ", "s&": "ß", "o/": "ø", "O/": "Ø"},
    **{"!@": "¡", "?@": "¿", "qu'": "qu'", "Qu'": "Qu'"},  # qu'il has an apostrophe
    **{
        letter + sign: unicodedata.normalize("NFC", letter + combining)
        for sign, (combining, letters) in _DIACRITICS.items()
        for letter in letters + letters.upper()
    },
}
# Before a blank, a colon or a comma is punctuation.
_DECOMPOSED = re.compile(rf"(?:{'|'.join(map(re.escape, _LETTERS))})(?!(?<=[:,]) )")
_BRACKETED = re.compile(r"〔([^〔〕\n]*)〕")


def expand_repeats(text: str) -> str:
    """いよ／＼ becomes いよいよ, しみ／″＼ しみじみ, and こゝろ こころ."""
    parts, at, recent = [], 0, ""
    for mark in _REPEAT.finditer(text):
        parts.append(text[at : mark.start()])
        recent = (recent + parts[-1])[-_LONGEST_REPEATED:]
        parts.append(_repeated(recent, mark[0]))
        recent, at = recent + parts[-1], mark.end()
    return "".join(parts) + text[at:]


def _repeated(before: str, mark: str) -> str:
    if mark in "ゝゞヽヾ":
        word = _KANA.search(before)
    else:
        word = _KANJI_WORD.search(before) or _REPEATED_WORD.search(before)
    if not word:
        return mark
    if mark not in _VOICED_MARKS:
        return word[0]
    voiced = unicodedata.normalize("NFC", word[0][0] + _VOICING)
    return voiced.removesuffix(_VOICING) + word[0][1:]


def compose_accents(text: str) -> str:
    """〔cafe'〕 becomes café. Brackets around anything else are the author's own, and stay."""
    return _BRACKETED.sub(_composed, text)


def _composed(bracketed: re.Match[str]) -> str:
    composed = _DECOMPOSED.sub(lambda letter: _LETTERS[letter[0]], bracketed[1])
    return bracketed[0] if composed == bracketed[1] else composed
