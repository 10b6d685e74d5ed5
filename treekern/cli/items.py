"""The items of a file for the commands that take either trees or Japanese sentences."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from ..io import read_text
from ..io.conllu import looks_like_conllu
from ..io.text import Text
from ..measure import Measure
from ..tree import parse
from .options import Reader, Recipe

_BRACKETS = re.compile(r"\s*(?:[^\t\n]*\t)? *[({]")
_JAPANESE = re.compile("[ぁ-ヿ一-鿿]")


@dataclass(frozen=True)
class Items:
    values: Sequence[Any]  # a Corpus, or Sentences
    japanese: bool
    numbers: Sequence[int]  # what the output calls each: a sentence's line, a tree's place from 1
    groups: list[Any] | None = None

    def text(self, index: int) -> str:
        return str(self.values[index].text if self.japanese else self.values[index])


def load_items(path: str, reader: Reader, **table: Any) -> Items:
    """``table`` holds the options that choose columns of Japanese text."""
    from ..ja.files import ENCODINGS, read_entries

    settings = reader.reading()
    encoding = settings.pop("encoding", None)
    name, data = Text.raw(path)
    text = Text.decoded(name, data, encoding, ENCODINGS)
    if not settings and (any(table.values()) or _is_japanese(text)):
        entries = read_entries(text, None, **table)
        return Items(entries.sentences, True, entries.lines, entries.groups)
    corpus = read_text(Text.decoded(name, data, encoding), **settings)
    return Items(corpus, False, range(1, len(corpus) + 1), corpus.classes)


def _is_japanese(text: Text) -> bool:
    if not _JAPANESE.search(text.content):
        return False
    if looks_like_conllu(text):
        return "BunsetuBILabel=" in text.content
    if not (start := _BRACKETS.match(text.content)):
        return True
    # A sentence may start with a bracket, but a tree also ends with one.
    line = text.content[start.end() - 1 :].partition("\n")[0].rstrip()
    return line.count("(") == line.count(")") and not line.endswith((")", "}"))


def given_items(texts: Sequence[str], japanese: bool) -> Items:
    from ..ja import parse as parse_japanese

    values = parse_japanese(texts) if japanese else [parse(text) for text in texts]
    return Items(values, japanese, range(1, len(texts) + 1))


def choose_measure(recipe: Recipe, case: str | None, items: Items, default: str = "H") -> Measure:
    """The recipe's measure for trees, or a case of the sentence distance, fitted on the items."""
    if not items.japanese:
        if case:
            raise ValueError("--case applies to Japanese sentences, and these are trees")
        return recipe.build(items.values)
    from ..ja import SentenceDistance

    for option in sorted(recipe.settings.keys() - {"normalize"}):
        raise ValueError(f"--{option} applies to trees, and these are Japanese sentences")
    measure = SentenceDistance.case(case or default)
    return replace(measure, **recipe.settings).fit(items.values)
