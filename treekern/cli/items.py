"""The items of a file for the commands that take either trees or Japanese sentences."""

from __future__ import annotations

import re
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from .. import ja
from ..corpus import Corpus
from ..io import FORMATS, read_text
from ..io.conllu import looks_like_conllu
from ..io.headers import SENTENCE_END
from ..io.newick import SUFFIXES as NEWICK_SUFFIXES
from ..io.text import FormatError, Text
from ..ja import files
from ..measure import Measure
from ..tree import parse
from .options import Reader, Recipe, reading_options

_OPENING = re.compile(r"(?:\s*#.*\n)*\s*([^\t\n]*\t)?[ \t]*(?=[({])")  # up to the first tree
_JAPANESE = re.compile("[ぁ-ヿ一-鿿ｦ-ﾟ]")
_COLUMN_GAP = re.compile(r"\t| {2,}")
_SAMPLE = 20_000  # characters that show what a file holds

item_options = reading_options(dict.fromkeys([*FORMATS, *files.FORMATS]))


@dataclass(frozen=True)
class Items:
    values: Sequence[Any]  # a Corpus, or Sentences
    japanese: bool
    numbers: Sequence[int]  # what the output calls each: a sentence's line, a tree's place from 1
    groups: list[Any] | None = None

    def text(self, index: int) -> str:
        return str(self.values[index].text if self.japanese else self.values[index])


def load_items(path: str, reader: Reader, *, second: bool = False, **table: Any) -> Items:
    """``table`` chooses columns of Japanese text; in a ``second`` file, only if that is a table."""
    settings = reader.reading()
    encoding, format = settings.pop("encoding", None), settings.get("format")
    if settings and format in (None, *FORMATS):
        return _trees(reader.file(path))
    name, data = Text.raw(path)
    text = Text.decoded(name, data, encoding)
    if second and files.recognise(text) != "table":
        table = {}
    if format or any(table.values()) or _is_japanese(text):
        return _sentences(name, files.read_entries(text, format, **table))
    try:
        return _trees(read_text(text))
    except FormatError as error:
        hint = " (for sentences, pass --format lines)" if _JAPANESE.search(text.content) else ""
        raise text.error(error.line, error.cause + hint) from None


def _trees(corpus: Corpus) -> Items:
    return Items(corpus, False, range(1, len(corpus) + 1), corpus.classes)


def _sentences(name: str, entries: files.Entries) -> Items:
    kept = [k for k, sentence in enumerate(entries.sentences) if sentence.chunks]
    if blank := len(entries.sentences) - len(kept):
        warnings.warn(f"{name}: left out {blank} row(s) with no text", stacklevel=1)
    sentences, lines = [entries.sentences[k] for k in kept], [entries.lines[k] for k in kept]
    return Items(sentences, True, lines, entries.groups and [entries.groups[k] for k in kept])


def _is_japanese(text: Text) -> bool:
    """Trees may have Japanese labels, and sentences may hold brackets."""
    if not _JAPANESE.search(text.content) or text.suffix in NEWICK_SUFFIXES:
        return False
    sample = text.content[:_SAMPLE]
    ten_columns = any(len(_COLUMN_GAP.split(line)) == 10 for line in sample.split("\n"))
    if text.suffix == ".conllu" or (ten_columns and looks_like_conllu(text)):
        return "BunsetuBILabel=" in text.content
    opening = _OPENING.match(sample)
    if not opening or SENTENCE_END.search(opening[1] or ""):
        return True
    depth, outside = 0, ""  # of the first item
    for character in sample[opening.end() :]:
        if character == "\n" and depth <= 0:
            break
        outside += character if depth <= 0 else ""
        depth += (character in "({") - (character in ")}")
    return bool(_JAPANESE.search(outside)) and not outside.rstrip().endswith(";")


def given_items(texts: Sequence[str], japanese: bool) -> Items:
    values = ja.parse(texts) if japanese else [parse(text) for text in texts]
    return Items(values, japanese, range(1, len(texts) + 1))


def choose_measure(recipe: Recipe, case: str | None, items: Items, default: str = "H") -> Measure:
    """The recipe's measure for trees, or a case of the sentence distance, fitted on the items."""
    if not items.japanese:
        if case:
            raise ValueError("--case applies to Japanese sentences, and these are trees")
        return recipe.build(items.values)
    for option in sorted(recipe.settings.keys() - {"normalize"}):
        raise ValueError(f"--{option} applies to trees, and these are Japanese sentences")
    measure = ja.SentenceDistance.case(case or default)
    return replace(measure, **recipe.settings).fit(items.values)
