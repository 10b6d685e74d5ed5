"""Cleaning and reduction: what is left of a sentence when its words are taken away."""

from __future__ import annotations

import re

from ..backend import Sentence
from ._reduction import reduce_chunk
from .parser import parse
from .splitting import split_sentences

_DROPPED = re.compile(r"[\s「」]+")


def clean(text: str) -> list[str]:
    """Split a running text into sentences, without white space and the quotation marks 「」.

    Parameters
    ----------
    text : str
        The text.

    Returns
    -------
    list of str
        The sentences, less any that has no letter or digit.

    Examples
    --------
    >>> from treekern import ja
    >>> ja.clean("「雨だ。」 風も 吹いた。")
    ['雨だ。', '風も吹いた。']
    """
    lines = (_DROPPED.sub("", line) for line in text.splitlines())
    sentences = (sentence for line in lines for sentence in split_sentences(line))
    return [sentence for sentence in sentences if any(map(str.isalnum, sentence))]


def reduce(sentence: Sentence | str) -> list[str]:
    """Reduce a sentence to its structure, by taking its content words away.

    Each chunk's content words become one symbol, its particles stay, and the rest goes.

    Parameters
    ----------
    sentence : Sentence or str
        A parsed sentence, or a text, which is parsed first.

    Returns
    -------
    list of str
        The symbols and particles. The symbols are ``n`` (noun), ``v`` (verb), ``vccr`` (verb with
        ながら), ``j`` (adjective), ``a`` (adverb), ``d`` (adnominal), ``c`` (conjunction),
        ``i`` (interjection) and ``x`` (none).

    Examples
    --------
    >>> from treekern import ja
    >>> ja.reduce("私は本を読んだ。")
    ['n', 'は', 'n', 'を', 'v']
    """
    return [part for chunk in parse([sentence])[0].chunks for part in reduce_chunk(chunk)]
