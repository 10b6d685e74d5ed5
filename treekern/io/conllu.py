"""CoNLL-U dependency files, whose lines the ``conllu`` library parses."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from .._core.brackets import MAX_LABEL
from ..corpus import Corpus
from ..measure import check_choice
from ..tree import Forest, Tree
from .dependencies import HeadError, from_heads
from .text import Text

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
SCHEMES = ("plain", "grct", "lct")

# Comments, then a word's line. A second column in brackets would be the tree after a class.
_START = re.compile(r"(?:\s*#.*\n)*\s*\d[\d.-]*(?:\t(?:[^({\s]|(?:[^\t\n]*\t){2}.*\S)| {2,}\S)")
_NAMES_A_SENTENCE = re.compile(r"#\s*(sent_id|text)\s*=")


@dataclass(frozen=True)
class Sentence:
    words: list[dict[str, Any]]  # id and head are numbers, and the other columns text
    lines: list[int]  # of each word

    @property
    def heads(self) -> list[int]:
        return [word["head"] - 1 for word in self.words]


def looks_like_conllu(text: Text) -> bool:
    return text.suffix in (".conllu", ".conll") or bool(_START.match(text.content))


def read_conllu(text: Text, label: str | Sequence[str] | None, scheme: str) -> Corpus:
    """One item a sentence. A sentence with several roots is a forest."""
    check_choice("scheme", scheme, SCHEMES)
    if label is None:
        label = "deprel" if scheme == "plain" else "form"
    columns = [name.lower() for name in ([label] if isinstance(label, str) else label)]
    for column in columns or [""]:
        check_choice("label", column, COLUMNS)
    blank = set(columns) - {"feats", "deps", "misc"}  # those are rightly empty on most words

    def forests() -> Iterator[Forest]:
        for sentence in sentences(text):
            blank.difference_update([c for c in blank if any(w[c] != "_" for w in sentence.words)])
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
    from conllu.parser import DEFAULT_FIELD_PARSERS, parse_line

    parsers = {name: DEFAULT_FIELD_PARSERS[name] for name in ("id", "head")}
    numbered = enumerate((line.strip(" \t") for line in text.content.split("\n")), 1)
    for filled, block in groupby(numbered, lambda entry: bool(entry[1].strip())):
        sentence, named = Sentence([], []), 0
        for number, line in block if filled else ():
            if line.startswith("#"):
                named = number if _NAMES_A_SENTENCE.match(line) else named
                continue
            if len(line) > MAX_LABEL:
                raise text.error(number, f"this line is over the limit of {MAX_LABEL:,} characters")
            try:
                word = dict(parse_line(line, (*COLUMNS, "surplus"), parsers))
            except (ParseException, ValueError) as error:
                raise text.error(number, f"not a CoNLL-U word: {error}") from None
            if len(word) != len(COLUMNS):
                count = line.count("\t") + 1
                raise text.error(number, f"a CoNLL-U word has 10 columns between tabs, not {count}")
            if isinstance(word["id"], tuple):
                continue
            if word["id"] != len(sentence.words) + 1:
                expected = f"expected word {len(sentence.words) + 1}, not {word['id']}"
                raise text.error(number, f"{expected}; a blank line goes between sentences only")
            if word["head"] is None:
                raise text.error(number, f"word {word['id']} has no head; is the file parsed?")
            sentence.words.append(word)
            sentence.lines.append(number)
        if sentence.words:
            yield sentence
        elif named:
            raise text.error(named, "this sentence has no words")


def _trees(text: Text, sentence: Sentence, columns: list[str], scheme: str) -> list[Tree]:
    def encode(index: int, before: list[Tree], after: list[Tree]) -> Tree:
        word = sentence.words[index]
        label: Hashable = word[columns[0]] if len(columns) == 1 else tuple(word[c] for c in columns)
        if scheme == "plain":
            return Tree(label, before + after)
        # The prefixes keep the word "case" apart from the relation.
        relation, tag = f"rel:{word['deprel']}", word["xpos" if word["upos"] == "_" else "upos"]
        if scheme == "grct":
            return Tree(relation, [*before, Tree(f"pos:{tag}", [Tree(label)]), *after])
        return Tree(label, [*before, *after, Tree(f"pos:{tag}"), Tree(relation)])

    try:
        return from_heads(sentence.heads, encode)
    except HeadError as error:
        cause, index = error.args
        head = sentence.words[index]["head"]
        raise text.error(
            sentence.lines[index], f"the head of word {index + 1}, {head}, {cause}"
        ) from None
