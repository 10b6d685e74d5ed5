"""CoNLL-U dependency files, whose lines the ``conllu`` library parses."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from operator import itemgetter
from typing import Any

from .._core.brackets import MAX_LABEL
from ..corpus import Corpus
from ..measure import check_choice
from ..tree import Forest, Tree
from .dependencies import HeadError, from_heads
from .text import Text

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
SCHEMES = ("plain", "grct", "lct")

# Comments, then a word's line. A second column in brackets would be the tree after a class.
_START = re.compile(r"(?:\s*#.*\n)*\s*\d[\d.-]*(?:\t(?:[^({\s]|(?:[^\t\n]*\t){2}.*\S)| {2,}\S)")
_NAMES_A_SENTENCE = re.compile(r"#\s*(sent_id|text)\s*=")


@dataclass(frozen=True)
class Sentence:
    words: list[list[Any]]  # by column: ID and HEAD are numbers, and the others text
    lines: list[int]  # of each word

    @property
    def heads(self) -> list[int]:
        return [word[HEAD] - 1 for word in self.words]


def recognise(text: Text) -> bool:
    return bool(_START.match(text.content))


def read(text: Text, label: str | Sequence[str] | None = None, scheme: str = "plain") -> Corpus:
    """One item a sentence. A sentence with several roots is a forest."""
    if label is None:
        label = "deprel" if scheme == "plain" else "form"
    columns = [name.lower() for name in ([label] if isinstance(label, str) else label)]
    for column in columns or [""]:
        check_choice("label", column, COLUMNS)
    blank = set(columns) - {"feats", "deps", "misc"}  # those are rightly empty on most words

    def forests() -> Iterator[Forest]:
        for sentence in sentences(text):
            blank.difference_update(
                [c for c in blank if any(w[COLUMNS.index(c)] != "_" for w in sentence.words)]
            )
            yield Forest(_trees(text, sentence, columns, scheme))

    corpus = Corpus(forests())
    if not len(corpus):
        raise text.error(1, "the file has comments but no sentence")
    if blank:
        raise text.error(1, f"the column {min(blank)} is '_' on every word; choose another label")
    return corpus


def sentences(text: Text) -> Iterator[Sentence]:
    """The syntactic words of each sentence: no multiword ranges, and no empty nodes."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_id_value, parse_int_value, parse_line

    # The library's line parser takes longer than the whole matrix, so a line with ten columns
    # sends it only its id and head, and each distinct one once.
    read_id, read_head = cache(parse_id_value), cache(parse_int_value)
    as_text = {"id": lambda cells, k: cells[k]}
    sentence, named = Sentence([], []), 0
    for number, line in enumerate([*text.content.split("\n"), ""], 1):
        line = line.strip(" \t")
        if not line or line.isspace():
            if sentence.words:
                yield sentence
            elif named:
                raise text.error(named, "this sentence has no words")
            sentence, named = Sentence([], []), 0
            continue
        if line[0] == "#":
            named = number if _NAMES_A_SENTENCE.match(line) else named
            continue
        if len(line) > MAX_LABEL:
            raise text.error(number, f"this line is over the limit of {MAX_LABEL:,} characters")
        word: list[Any] = line.split("\t")
        try:
            if len(word) == 1:  # the columns may be lined up with spaces
                word = list(parse_line(line, (*COLUMNS, "surplus"), as_text).values())
            if len(word) != len(COLUMNS):
                raise ParseException(f"it has 10 columns between tabs, not {len(word)}")
            word[ID], word[HEAD] = read_id(word[ID]), read_head(word[HEAD])
        except (ParseException, ValueError) as error:
            raise text.error(number, f"not a CoNLL-U word: {error}") from None
        if word[ID] == len(sentence.words) + 1:
            if word[HEAD] is None:
                raise text.error(number, f"word {word[ID]} has no head; is the file parsed?")
            sentence.words.append(word)
            sentence.lines.append(number)
        elif not isinstance(word[ID], tuple):
            expected = f"expected word {len(sentence.words) + 1}, not {word[ID]}"
            raise text.error(number, f"{expected}; a blank line goes between sentences only")


def _trees(text: Text, sentence: Sentence, columns: list[str], scheme: str) -> list[Tree]:
    label_of = itemgetter(*map(COLUMNS.index, columns))

    def encode(index: int, before: list[Tree], after: list[Tree]) -> Tree:
        word = sentence.words[index]
        if scheme == "plain":
            return Tree(label_of(word), before + after)
        # The prefixes keep the word "case" apart from the relation.
        relation, tag = f"rel:{word[DEPREL]}", f"pos:{word[XPOS if word[UPOS] == '_' else UPOS]}"
        if scheme == "grct":
            return Tree(relation, [*before, Tree(tag, [Tree(label_of(word))]), *after])
        return Tree(label_of(word), [*before, *after, Tree(tag), Tree(relation)])

    try:
        return from_heads(sentence.heads, encode)
    except HeadError as error:
        cause, index = error.args
        head = sentence.words[index][HEAD]
        raise text.error(
            sentence.lines[index], f"the head of word {index + 1}, {head}, {cause}"
        ) from None
