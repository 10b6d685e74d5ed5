"""Bunsetsu from CoNLL-U, where ``BunsetuBILabel=B`` marks the first word of each."""

from __future__ import annotations

import re
from itertools import accumulate, groupby
from typing import Any

from . import conllu
from .bunsetsu import Chunk, Morpheme, Sentence, mark_words
from .cabocha import SAMPLE, checked
from .conllu import FORM, LEMMA, MISC, UPOS, XPOS
from .dependencies import HeadError, find_dependents
from .text import Text

_FIRST_WORD = re.compile(r"^ *1[ \t].*[ \t|]BunsetuBILabel=", re.MULTILINE)


def recognise(text: Text) -> bool:
    return bool(_FIRST_WORD.search(text.content, 0, SAMPLE))


def read(text: Text) -> list[tuple[int, Sentence]]:
    """Each sentence with its first line."""
    return [(sentence.lines[0], _sentence(text, sentence)) for sentence in conllu.sentences(text)]


def _sentence(text: Text, sentence: conllu.Sentence) -> Sentence:
    words, heads = sentence.words, sentence.heads
    begins = ["BunsetuBILabel=B" in word[MISC].split("|") for word in words]
    if not begins[0]:
        raise text.error(sentence.lines[0], "the first word lacks BunsetuBILabel=B")
    try:
        from_the_root = find_dependents(heads)[1]
    except HeadError as error:
        cause, index = error.args
        raise text.error(sentence.lines[index], f"the head of this word {cause}") from None
    owners = [count - 1 for count in accumulate(begins)]
    highest: dict[int, int] = {}
    for word in from_the_root:  # a chunk hangs where its highest word does
        highest.setdefault(owners[word], word)

    chunks, lines = [], []
    for owner, group in groupby(range(len(words)), owners.__getitem__):
        members = list(group)
        morphemes = tuple(_morpheme(words[k]) for k in members)
        surface = "".join(morpheme.surface for morpheme in morphemes)
        top = highest[owner]
        parent = owners[heads[top]] if heads[top] >= 0 else -1
        marks = mark_words(morphemes, last_head=top - members[0])
        chunks.append(Chunk(surface, parent, 1.0, morphemes, *marks))
        lines.append(sentence.lines[members[0]])
    return checked(text, chunks, lines)


def _morpheme(word: list[Any]) -> Morpheme:
    tags = word[UPOS if word[XPOS] == "_" else XPOS].split("-")[:3]
    if word[UPOS] == "AUX" and tags[1:2] == ["非自立可能"] and word[LEMMA] not in ("為る", "する"):
        tags[1] = "非自立"  # UniDic says only that it may be an auxiliary
    lemma = word[FORM if word[LEMMA] == "_" else LEMMA]
    return Morpheme.from_columns(word[FORM], tags)._replace(lemma=lemma)
