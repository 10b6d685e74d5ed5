"""The table of formats, which ``read``, ``parse``, ``ja.read`` and every command share.

A new format is one module and one row.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..corpus import Corpus
from ..tree import Forest, Tree
from ..tree.lookalikes import lookalike
from . import (
    brackets,
    bunsetsu_conllu,
    cabocha,
    cells,
    conllu,
    convert,
    dot_bracket,
    json,
    knp,
    newick,
    nexus,
    prose,
    svmlight,
    xlsx,
    xml,
)
from .blank_lines import find_gaps
from .bunsetsu import Sentence
from .fit import Fit
from .headers import Row
from .table import Table, whole_table
from .text import FormatError, Text


@dataclass(frozen=True)
class Format:
    """Each reader takes a ``Text`` and the options. A format has those readers that suit it."""

    name: str
    extensions: tuple[str, ...]  # only those that no other format uses
    recognise: Callable[[Text], Fit | bool]
    trees: Callable[..., Corpus] | None = None
    options: tuple[str, ...] = ()
    one_item: Callable[[Text], Tree | Forest] | None = None  # if not all the trees as a forest
    parses: Callable[[Text], list[tuple[int, Sentence]]] | None = None  # with their first lines
    rows: Callable[..., list[Row]] | None = None  # of raw text
    table: Callable[..., Table] | None = None  # all the cells around those rows
    load: Callable[[str | os.PathLike[str]], Text] | None = None  # if the file is not text
    unordered: bool = False  # the order of a node's children has no meaning
    sequence_label: str | None = None  # but it has below this label

    def fit(self, text: Text) -> Fit:
        fit = self.recognise(text)
        return Fit.GOOD if fit is True else Fit(fit)


def _brackets(name: str, extensions: tuple[str, ...], bracket: str) -> Format:
    return Format(
        name,
        extensions,
        partial(brackets.recognise, bracket=bracket),
        partial(brackets.read, bracket=bracket),
        one_item=partial(brackets.parse, bracket=bracket),
    )


def _json(
    name: str, extensions: tuple[str, ...], recognise: Callable[[Text], Fit | bool]
) -> Format:
    return Format(name, extensions, recognise, json.read, unordered=True, sequence_label="[]")


def _table(
    name: str, extensions: tuple[str, ...], recognise: Callable[[Text], Fit | bool]
) -> Format:
    options = ("column", "groups", "header")
    return Format(
        name, extensions, recognise, options=options, rows=prose.read_table, table=whole_table
    )


_TABLE = (
    _brackets("curly", (), "{"),
    _brackets("penn", (".mrg", ".psd", ".ptb", ".penn"), "("),
    Format(
        "conllu",
        (".conllu", ".conllup", ".conll", ".conllx"),
        conllu.recognise,
        conllu.read,
        options=("label", "scheme"),
        parses=bunsetsu_conllu.read,
    ),
    Format(
        "newick", (".nwk", ".newick", ".nw", ".nhx"), newick.recognise, newick.read, unordered=True
    ),
    Format("nexus", (".nex", ".nexus", ".nxs"), nexus.recognise, nexus.read, unordered=True),
    Format("dot-bracket", (".dbn",), dot_bracket.recognise, dot_bracket.read),
    _json("json", (".json",), json.recognise),
    _json("jsonl", (".jsonl", ".ndjson"), lambda text: False),  # json claims the text
    Format("xml", (".xml",), xml.recognise, xml.read),
    Format("svmlight", (), partial(svmlight.recognise, dialect="svmlight"), svmlight.read),
    Format("kelp", (".klp",), partial(svmlight.recognise, dialect="kelp"), svmlight.read),
    Format("cabocha", (".cabocha",), cabocha.recognise, parses=cabocha.read),
    Format("knp", (".knp",), knp.recognise, parses=knp.read),
    Format("lines", (), prose.recognise_lines, rows=prose.read_lines),
    _table("table", (), prose.recognise_table),
    replace(_table("xlsx", (".xlsx", ".xlsm"), lambda text: False), load=xlsx.load),
)
FORMATS = {format.name: format for format in _TABLE}
_BY_EXTENSION = {extension: format for format in _TABLE for extension in format.extensions}
_IN_CELLS = ("json", "jsonl", "newick", "dot-bracket")
_NAME_IT = "name the format with format= or --format"


@dataclass(frozen=True)
class Source:
    """A text and its format."""

    text: Text
    format: Format
    guessed: bool = False  # from the content
    classes: Sequence[str] | None = None  # if the text came out of cells, those beside them

    @property
    def is_japanese(self) -> bool:
        """Whether it is raw text, or a parse in bunsetsu."""
        if self.format.trees and self.format.parses:
            return bunsetsu_conllu.recognise(self.text)
        return not self.format.trees

    def trees(self, **options: Any) -> Corpus:
        """A Japanese parse gives a tree of its chunks, labelled by their text."""
        check_options(options, [self])
        if self.classes is not None:
            cells.check_one_column(self.text)
        if self.format.trees:
            corpus = self._explained(partial(self.format.trees, **options))
        elif self.format.parses:
            lines, sentences = zip(*self.parses(), strict=True)
            corpus = Corpus(map(_chunk_tree, sentences))
            corpus._gaps = find_gaps(self.text, len(corpus), lines)
        else:
            cause = "this is raw text, not trees; treekern.ja.read parses Japanese sentences"
            raise self.text.error(1, cause)
        if self.classes:
            if len(self.classes) != len(corpus):
                counts = f"{len(self.classes):,} classes for {len(corpus):,} trees"
                raise self.text.error(1, f"there are {counts}; give each row one of each")
            corpus = Corpus(corpus, self.classes)
        if corpus._gaps is None:
            corpus._gaps = find_gaps(self.text, len(corpus))
        return corpus

    def one_item(self, **options: Any) -> Tree | Forest:
        """All the trees of the text as one item."""
        if self.format.one_item:
            check_options(options, [self])
            return self.format.one_item(self.text)
        corpus = self.trees(**options)
        return corpus[0] if len(corpus) == 1 else Forest(corpus)

    def parses(self) -> list[tuple[int, Sentence]]:
        if not self.format.parses:
            cause = f"this is {self.format.name}, not Japanese text or a parse of it"
            raise self.text.error(1, f"{cause}; use treekern.read, or {_NAME_IT}")
        if not (records := self.format.parses(self.text)):
            raise self.text.error(1, "the file holds no sentence")
        return records

    def _explained(self, read: Callable[[Text], Corpus]) -> Corpus:
        try:
            return read(self.text)
        except FormatError as error:
            if not self.guessed:
                raise
            example = ', such as "lines" for raw text' if prose.has_japanese(self.text) else ""
            advice = f" (read as {self.format.name}; if it is not, {_NAME_IT}{example})"
            raise self.text.error(error.line, error.cause + advice) from None


def _chunk_tree(sentence: Sentence) -> Tree | Forest:
    chunks = sentence.chunks
    return convert.from_parents([chunk.parent for chunk in chunks], [c.text for c in chunks])


def from_file(
    path: str | os.PathLike[str],
    format: str | None = None,
    encoding: str | None = None,
    *,
    expect_prose: bool = False,
) -> Source:
    named = FORMATS.get(format) if format else _BY_EXTENSION.get(os.path.splitext(path)[1].lower())
    if named and named.load:
        return Source(named.load(path), named)
    name, data = Text.raw(path)
    text = Text.decoded(name, data, encoding or xml.declared_encoding(data))
    return identify(text, format, expect_prose)


def from_string(content: str, format: str | None = None) -> Source:
    content = content.removeprefix("\ufeff").replace("\r\n", "\n")
    text = Text(f"the text {content[:40]!r}", content)
    if not content.strip():
        raise text.error(1, "the text is empty")
    if "\0" in content and format not in ("curly", "penn"):  # as in a file; scanners rely on it
        raise text.error_at(content.index("\0"), "this is binary data, not text")
    return identify(text, format)


def identify(text: Text, format: str | None = None, expect_prose: bool = False) -> Source:
    """The format that is named, or else that of the extension, or else the best fit.

    With ``expect_prose``, a text is raw unless it can really be read as something else.
    """
    if format is not None and format not in FORMATS:
        choices = ", ".join(map(repr, FORMATS))
        raise ValueError(f"format must be one of {choices}, not {format!r}")
    if named := FORMATS[format] if format else _BY_EXTENSION.get(text.suffix):
        return _named(text, named)
    found = _in_cells(text, expect_prose) or _best_fits(text, expect_prose)
    if len(found) > 1:
        names = " and ".join(source.format.name for source in found)
        raise text.error(1, f"this fits the formats {names} equally; {_NAME_IT}")
    return found[0] if found else _raw_text(text, expect_prose)


def _named(text: Text, format: Format) -> Source:
    head = cells.head(text) if format.name in _IN_CELLS else None
    is_json = format.trees is json.read
    if head and (json.recognise(head) if is_json else format.fit(head)):
        bare, classes = cells.unwrap(text)
        if classes or not is_json or '""' in text.content:  # "[1]" is a string in JSON
            return Source(bare, format, classes=classes)
    return Source(text, format)


def _in_cells(text: Text, expect_prose: bool) -> list[Source]:
    """The best fits, if the text is a column of JSON, Newick or dot-bracket."""
    head = cells.head(text)
    formats = [source.format for source in _best_fits(head)] if head else []
    if not any(format.name in _IN_CELLS for format in formats):
        return []
    bare, classes = cells.unwrap(text)
    found = [Source(bare, format, guessed=True, classes=classes) for format in formats]
    return [source for source in found if not expect_prose or _holds_up(source)]


def _best_fits(text: Text, expect_prose: bool = False) -> list[Source]:
    fits = {row: fit for row in _TABLE if (fit := row.fit(text))}
    if expect_prose:
        fits = {row: fit for row, fit in fits.items() if _holds_up(Source(text, row))}
        if not fits:
            return []
    best = max(fits.values(), default=Fit.NO)
    if best <= Fit.FAINT and (other := lookalike(text.content.strip())):
        return [Source(text, FORMATS[other.format], guessed=True)]  # Penn has declined it
    return [Source(text, row, guessed=True) for row, fit in fits.items() if fit == best]


def _raw_text(text: Text, expect_prose: bool) -> Source:
    """No format fits the head of the text, but Japanese may come further down."""
    is_table = prose.is_table(text)
    if prose.holds_trees(text) and not (expect_prose and is_table):  # a column is yet to be chosen
        advice = (
            "; remove comments, headers and other columns from a file of trees, "
            f'or {_NAME_IT}: "lines" or "table" for raw text'
        )
    elif expect_prose or prose.JAPANESE.search(text.content):
        return Source(text, FORMATS["table" if is_table else "lines"], guessed=True)
    else:
        advice = f"; {_NAME_IT}, or read Japanese text with treekern.ja.read"
    raise brackets.no_tree(text, brackets.first_character(text), advice)


def _holds_up(source: Source) -> bool:
    """A damaged parse is an error, but a sentence may well start as a tree does."""
    if source.format.parses or source.format.rows:
        return True
    try:
        source.trees()
    except FormatError:
        return False
    return True


def as_table_for(options: Collection[str], source: Source) -> Source:
    """To ask for a column of what looks like lines is to say that it is a table."""
    table = FORMATS["table"]
    if source.guessed and source.format.rows and set(options) & set(table.options):
        return replace(source, format=table)
    return source


def given(**options: Any) -> dict[str, Any]:
    return {name: v for name, v in options.items() if v is not None and v is not False}


def check_options(options: Iterable[str], sources: Sequence[Source], prefix: str = "") -> None:
    """Refuse an option that applies to none of the sources."""
    for option in options:
        if not any(option in source.format.options for source in sources):
            takers = " and ".join(f.name for f in _TABLE if option in f.options)
            are = " and ".join(dict.fromkeys(f"{s.text.name} is {s.format.name}" for s in sources))
            raise ValueError(f"{prefix}{option} applies only to the format {takers}, but {are}")
