"""Finds the sentences of a text. A full stop inside quotes or brackets ends none."""

import re
from itertools import pairwise

_CLOSERS = dict(zip("「『（(〈《【〔［[“｢", "」』）)〉》】〕］]”｣", strict=True))
_BRACKET = re.compile("[" + re.escape("".join([*_CLOSERS, *_CLOSERS.values()])) + "]")
# With their joiners. ★☆♀♂ and ♭♮♯ are left out, as names and terms hold them.
EMOJI = "\U0001f000-\U0001faff☀-☄☇-☿♁♃-♬♰-➿⭐⭕‼⁉⌚⌛⏰-⏳\u200d\ufe0f"
_GOES_ON = "(?:[がをにはへのとでも](?![ぁ-ん])|[、，,」』）)]|って|こと|の[はがをでに])"
_ANY_END = re.compile(rf"[。｡．！？!?\n\r\u3000{EMOJI}]\s*\S")
_END = re.compile(
    rf"""
    (?=[。｡．！？!?\n\r\u3000{EMOJI}])                                   # a quick test first
    (?: [。｡！？!?][」』](?=\s*[「『]|\s+\S)                  # speech, and then more speech
      | [。｡]+
      | (?<=[ぁ-ん一-鿿ァ-ー）」])．+(?![0-9０-９])           # not in 3．5 or Ｊ．Ｋ．
      | (?<![A-Za-zＡ-Ｚａ-ｚ])[！？!?]+(?![！？!?と]|って)  # not in Yahoo!ニュース or 何？と聞いた
      | [\n\r]
      | (?: (?<=[たないすんるうくつむぶぐだかよねわぞ])       # after a predicate,
            (?:\u3000(?![a-z])|[{EMOJI}])                     # a wide space or an emoji
          | (?<=[^\W\dはがをにでとのもへやら])[{EMOJI}]       # an emoji after no particle
        )(?![\s{EMOJI}]*{_GOES_ON})
    )[。｡！？!?{EMOJI}]*\s*
    """,
    re.VERBOSE,
)


def split_sentences(text: str) -> list[str]:
    """Split a text into sentences. A full stop inside quotes or brackets ends none.

    An emoji ends a sentence too, unless a particle is beside it, and so does a full-width space
    after what looks like a predicate.

    Parameters
    ----------
    text : str
        The text.

    Returns
    -------
    list of str
        The sentences, which join back to the text.

    Examples
    --------
    >>> from treekern import ja
    >>> ja.split_sentences("「雨だ。寒い。」と言った。風も吹いた。")
    ['「雨だ。寒い。」と言った。', '風も吹いた。']
    """
    if not _ANY_END.search(text):
        return [text] if text else []
    inside = enclosed(text)
    cuts = [0]
    for end in _END.finditer(text):
        last = end.start() + max(0, len(end[0].rstrip()) - 1)
        if not inside[last] and text[cuts[-1] : end.end()].strip():
            cuts.append(end.end())
    if cuts[-1] < len(text):
        cuts.append(len(text))
    return [text[start:end] for start, end in pairwise(cuts)]


def enclosed(text: str) -> bytearray:
    """Marks what lies between a pair of brackets. An unpaired bracket encloses nothing."""
    spans: list[tuple[int, int]] = []
    opened: dict[str, list[int]] = {closer: [] for closer in _CLOSERS.values()}
    for bracket in _BRACKET.finditer(text):
        if bracket[0] in _CLOSERS:
            opened[_CLOSERS[bracket[0]]].append(bracket.end())
        elif opened[bracket[0]]:
            start = opened[bracket[0]].pop()
            while spans and spans[-1][0] >= start:
                spans.pop()
            spans.append((start, bracket.start()))
    inside = bytearray(len(text))
    for start, end in spans:
        inside[start:end] = b"\1" * (end - start)
    return inside
