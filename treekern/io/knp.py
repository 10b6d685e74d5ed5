"""KNP's format, whose records the ``rhoknp`` library parses."""

from __future__ import annotations

import re
from typing import Any

from ..extras import require
from .bunsetsu import Chunk, Morpheme, Sentence, mark_words
from .cabocha import checked
from .text import Text

_START = re.compile(r"(?:\s*#.*\n)*\s*\* -?\d+[DPAI]\b.*\n\+ ")
# Tags of phrases may point to other sentences, and rhoknp would log each of those.
_TAGS = re.compile(r"^([*+] -?\d+[DPAI]) <.*")


def recognise(text: Text) -> bool:
    return bool(_START.match(text.content, 0, 20_000))


def read(text: Text) -> list[tuple[int, Sentence]]:
    """Each sentence with its first line."""
    from_knp = require("rhoknp", "ja").Sentence.from_knp
    sentences = []
    record: list[str] = []
    first = 0
    for number, line in enumerate(text.content.split("\n"), 1):
        if line.strip():
            first = first if record else number
            record.append(_TAGS.sub(r"\1", line.rstrip(" \t")))
        if line.strip() == "EOS":
            try:
                chunks = [_chunk(phrase) for phrase in from_knp("\n".join(record)).phrases]
            except (ValueError, AssertionError, IndexError, KeyError) as error:
                raise text.error(first, f"this sentence is not in KNP's format: {error}") from None
            if chunks:
                sentences.append((first, checked(text, chunks, [first] * len(chunks))))
            record = []
    if record:
        raise text.error(first, "this sentence has no EOS; is the file cut short?")
    return sentences


def _chunk(phrase: Any) -> Chunk:
    morphemes = tuple(
        Morpheme(m.text, m.pos, m.subpos, "*", "*", m.conjtype, m.conjform, m.lemma)
        for m in phrase.morphemes
    )
    if not morphemes or phrase.parent_index is None:
        raise ValueError("a chunk has no words, or no head")
    return Chunk(phrase.text, phrase.parent_index, 1.0, morphemes, *mark_words(morphemes))
