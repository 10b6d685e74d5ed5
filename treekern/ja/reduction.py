"""Cleaning and reduction: what is left of a sentence when its words are taken away."""

from __future__ import annotations

import re

from ..io.bunsetsu import Sentence
from ._reduction import reduce_chunk
from .parser import parse
from .splitting import split_sentences

_DROPPED = re.compile(r"[\s「」]+")


def clean(text: str) -> list[str]:
    """The sentences of a running text, without white space and the brackets 「」."""
    lines = (_DROPPED.sub("", line) for line in text.splitlines())
    sentences = (sentence for line in lines for sentence in split_sentences(line))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def reduce(sentence: Sentence | str) -> list[str]:
    """Each chunk's content words become one symbol, its particles stay, and the rest goes."""
    return [part for chunk in parse([sentence])[0].chunks for part in reduce_chunk(chunk)]
