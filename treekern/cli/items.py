"""The items of a file for the commands that take either trees or Japanese sentences."""

from __future__ import annotations

import warnings
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from .. import Corpus, Measure
from .._util.gaps import Gaps
from ..backend import (
    Format,
    FormatError,
    Source,
    Table,
    as_table_for,
    blank_lines_of,
    check_options,
    find_gaps,
    given,
)
from .options import MeasureChoice
from .reader import Reader, applicable
from .sentences import sentence_measure


@dataclass(frozen=True)
class Items:
    values: Sequence[Any]  # a Corpus, or Sentences
    japanese: bool
    numbers: Sequence[int]  # what the output calls each: its line or row, a tree's place from 1
    groups: list[Any] | None = None
    names: list[str] | None = None  # "" for an item without one
    gaps: Gaps | None = None
    formats: Sequence[Format] = ()  # of all the files that were loaded together
    word_trees: Callable[[], Corpus | None] | None = None  # for CoNLL-U, with words as labels
    table: Table | None = None  # that the sentences came from

    def text(self, index: int) -> str:
        return str(self.values[index].text if self.japanese else self.values[index])

    def name(self, index: int) -> tuple[str, ...]:
        """The item's cell in the column of names. A file without names has no such column."""
        return (self.names[index],) if self.names else ()

    def heading(self, title: str) -> tuple[str, ...]:
        return (title,) if self.names else ()


def load_items(
    paths: Sequence[str],
    reader: Reader,
    *,
    default_label: list[str] | None = None,
    prefer_trees: bool = False,
    keep_blank: bool = False,
    **table: Any,
) -> list[Items]:
    """The items of each file: all trees, or all sentences.

    ``table`` chooses columns of text. ``prefer_trees`` decides for CoNLL-U with bunsetsu marks,
    which can be read either way. ``keep_blank`` keeps a table's rows that have no text.
    """
    table = given(**table)
    sources = {path: reader.file(path, expect_prose=bool(table)) for path in dict.fromkeys(paths)}
    if not any(applicable(table, source) for source in sources.values()):
        sources[paths[-1]] = as_table_for(table, sources[paths[-1]])
    options = reader.options() | table
    check_options(options, list(sources.values()), "--")
    prefer_trees = prefer_trees and all(source.format.trees for source in sources.values())
    prefer_trees = prefer_trees or bool(reader.options()) or "format" in reader.settings

    loaded = {}
    for path, source in sources.items():
        if source.is_japanese and not (prefer_trees and source.format.trees):
            loaded[path] = _sentences(source, applicable(table, source), keep_blank)
        else:
            loaded[path] = _trees(source, applicable(options, source), default_label)
    if len({items.japanese for items in loaded.values()}) > 1:
        raise ValueError(f"one of {' and '.join(paths)} holds trees, and the other Japanese text")
    formats = [source.format for source in sources.values()]
    loaded = {path: replace(items, formats=formats) for path, items in loaded.items()}
    return [loaded[path] for path in paths]


def _trees(source: Source, options: dict[str, Any], default_label: list[str] | None) -> Items:
    default = {} if "label" in options else applicable(given(label=default_label), source)
    try:
        corpus = source.trees(**default, **options)
    except ValueError as error:
        if isinstance(error, FormatError) or not default:
            raise
        cause = f"{source.text.name} lacks a column of the default label, so give --label"
        raise ValueError(f"{cause}: {error}") from None
    if len(corpus) == 1 and (label := source.format.sequence_label) and corpus[0].label == label:
        note = f"{source.text.name} is one tree; for many, write one JSON value a line"
        warnings.warn(note, stacklevel=1)
    has_words = "label" in source.format.options and options.get("scheme", "plain") == "plain"
    return Items(
        corpus,
        japanese=False,
        numbers=range(1, len(corpus) + 1),
        groups=corpus.classes,
        names=_filled(corpus.names),
        gaps=blank_lines_of(corpus),
        word_trees=partial(_word_trees, source) if has_words else None,
    )


def _word_trees(source: Source) -> Corpus | None:
    with suppress(ValueError):  # a treebank may come without its words
        return source.trees(label="form")
    return None


def _sentences(source: Source, options: dict[str, Any], keep_blank: bool) -> Items:
    from ..ja.files import read_entries

    entries = read_entries(source, **options)
    kept = [k for k, sentence in enumerate(entries.sentences) if sentence.chunks or keep_blank]
    if blank := len(entries.sentences) - len(kept):
        warnings.warn(f"{source.text.name}: left out {blank} row(s) with no text", stacklevel=1)
    sentences, lines = [entries.sentences[k] for k in kept], [entries.lines[k] for k in kept]
    groups = entries.groups and [entries.groups[k] for k in kept]
    names = _filled(source.trees(label="form").names) if source.format.trees else None
    table = source.format.table(source.text, **options) if source.format.table else None
    numbers = [table.numbers[line] for line in lines] if table else lines
    gaps = find_gaps(source.text, len(kept), lines)
    return Items(sentences, True, numbers, groups, names, gaps, table=table)


def _filled(names: list[str | None] | None) -> list[str] | None:
    return [name or "" for name in names] if names and any(names) else None


def given_items(texts: Sequence[str], reader: Reader, japanese: bool) -> Items:
    """Items from the command line, to go with a file's."""
    numbers = range(1, len(texts) + 1)
    if japanese:
        from ..ja import parse

        return Items(parse(texts), True, numbers)
    return Items([reader.tree(reader.inline(text, True)) for text in texts], False, numbers)


def choose_measure(
    measure_choice: MeasureChoice,
    case: str | None,
    items: Items,
    by: str | None = None,
    others: Items | None = None,
) -> Measure:
    """The chosen measure, fitted on the items. ``others`` will be compared with them."""
    if not items.japanese:
        if case or by:
            flag = "--case" if case else "--by"
            raise ValueError(f"{flag} applies to Japanese sentences, and these are trees")
        measure: Measure = measure_choice.for_formats(items.formats).build(items.values)
        return measure
    unfitted: Measure = sentence_measure(measure_choice, by, case)
    if case and others is not None and others is not items:
        from ..ja.dictionaries import dictionary_of

        first, second = dictionary_of(others.values), dictionary_of(items.values)
        if first != second:
            raise ValueError(
                f"--case cannot compare words from {first} with words from {second} (raw text is "
                "parsed with IPAdic); parse both alike, or use --by meaning or --by structure"
            )
    return unfitted.fit(items.values)
