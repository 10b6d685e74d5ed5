"""Dependency files with one word a line: CoNLL-U, CoNLL-U Plus and the older layouts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from .._util.checks import check_choice
from ..corpus import Corpus
from ..tree.brackets import MAX_LABEL
from ..tree.builder import Builder
from ..tree.flat import Flat
from .conllu_scanner import Scanner, cells_of
from .dependencies import HeadError, find_dependents
from .text import FormatError, Text

COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
ID, FORM, LEMMA, UPOS, XPOS, FEATS, HEAD, DEPREL, DEPS, MISC = range(10)
SCHEMES = ("plain", "grct", "lct")

# The layouts whose words are numbered, and those whose words are not, by their number of columns.
_NUMBERED = {
    10: COLUMNS,  # CoNLL-X too
    8: COLUMNS[:8],
    7: ("id", "form", "lemma", "xpos", "ner", "head", "deprel"),  # CoreNLP
    6: ("id", "form", "lemma", "xpos", "head", "deprel"),  # Sketch Engine
    4: ("id", "form", "head", "deprel"),
}
_MALT_TAB = {4: ("form", "xpos", "head", "deprel"), 3: ("form", "xpos", "head")}
_PAIRED_IN_2009 = ("lemma", "xpos", "feats", "head", "deprel")  # each gold, then predicted

_SAMPLE, _SAMPLE_WORDS = 1 << 16, 30
_LINE = re.compile(r"\S.*")
_ID = re.compile(r"[0-9]+(?:[-.][0-9]+)?")
_HEAD = re.compile(r"-?[0-9]{1,9}|_")
_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
# What only a spreadsheet writes: a comment, an id or a comma in quotes, or a doubled quote.
_SPREADSHEET = re.compile(r'^"(?:#|1"\t)|(?<=\t)"(?:,|"")"\t', re.MULTILINE)
_QUOTED_CELL = re.compile(r'(?<![^\t\n])"([^\t\n]+)"(?= *(?:[\t\n]|\Z))')


@dataclass(frozen=True)
class Sentence:
    words: list[list[Any]]  # by COLUMNS: ID and HEAD are numbers, and the others text
    lines: list[int]  # of each word

    @property
    def heads(self) -> list[int]:
        return [word[HEAD] - 1 for word in self.words]


class _Layout(NamedTuple):
    columns: tuple[str, ...]
    more_columns: bool = False  # whether lines may go on past the named columns


def recognise(text: Text) -> bool:
    """Whether the text starts with words in a known layout."""
    sample = _unquoted(text, _SAMPLE)
    declaration, lines = _opening(sample)
    if declaration:
        return True
    if not lines or (len(lines[0][0]) > _SAMPLE and "\t" not in lines[0][0]):
        return False
    try:
        columns = _layout(sample).columns
    except FormatError:  # with columns to spare, reading it will say what to do
        cells = cells_of(lines[0][0], 2)
        return len(cells) > 8 and cells[ID] == "1" and bool(_HEAD.fullmatch(cells[HEAD]))
    return (len(columns) > 4 and "\t" in lines[0][0]) or _starts_with_a_tree(sample, columns)


def read(text: Text, label: str | Sequence[str] | None = None, scheme: str = "plain") -> Corpus:
    """One item a sentence, named by its ``sent_id``. A sentence with several roots is a forest."""
    check_choice("scheme", scheme, SCHEMES)
    text = _unquoted(text)
    layout = _layout(text)
    if "deprel" not in layout.columns and (label is None or scheme != "plain"):
        raise text.error(1, "this file has no relations; choose a label, with the plain scheme")
    if label is None:
        label = "deprel" if scheme == "plain" else "form"
    columns = [name.lower() for name in ([label] if isinstance(label, str) else label)]
    for column in columns or [""]:
        check_choice("label", column, layout.columns)

    builder = Builder()
    names, filled = Scanner(text, *layout).add_trees(builder, columns, scheme)
    if not names:
        raise text.error(1, "the file has comments but no sentence")
    if blank := set(columns) - filled - {"feats", "deps", "misc"}:  # those are often rightly empty
        raise text.error(1, f"the column {min(blank)} is '_' on every word; choose another label")
    return Corpus._from_flat(Flat(*builder.finish()), names=names if any(names) else None)


def sentences(text: Text) -> Iterator[Sentence]:
    """The syntactic words of each sentence: no multiword ranges, and no empty nodes."""
    text = _unquoted(text)
    layout = _layout(text)
    places = [layout.columns.index(name) if name in layout.columns else -1 for name in COLUMNS]
    for rows, lines in Scanner(text, *layout).sentences():
        words: list[list[Any]] = [["_" if k < 0 else row[k] for k in places] for row in rows]
        for number, word in enumerate(words, 1):
            word[ID], word[HEAD] = number, int(word[HEAD])
        yield Sentence(words, lines)


def _unquoted(text: Text, most: int | None = None) -> Text:
    """The text, or its first ``most`` characters, without the quotes that a spreadsheet adds."""
    at = text.content.find('"', 0, _SAMPLE)
    while at >= 0 and not _SPREADSHEET.match(text.content, at):
        at = text.content.find('"', at + 1, _SAMPLE)
    if at < 0:
        return text
    # Not the csv module, which would take the word '"' for the start of a cell that spans tabs.
    content = _QUOTED_CELL.sub(lambda cell: cell[1].replace('""', '"'), text.content[:most])
    return replace(text, content=content)


def _opening(text: Text) -> tuple[re.Match[str] | None, list[re.Match[str]]]:
    """Any ``global.columns`` comment above the first word, and the first words' lines."""
    declaration = None
    lines: list[re.Match[str]] = []
    for line in _LINE.finditer(text.content, 0, 2 * MAX_LABEL):
        if not line[0].startswith("#"):
            lines.append(line)
        elif not lines:
            declaration = declaration or _DECLARATION.match(text.content, *line.span())
        if lines and (len(lines) == _SAMPLE_WORDS or line.end() > _SAMPLE):
            break
    return declaration, lines


def _layout(text: Text) -> _Layout:
    declaration, lines = _opening(text)
    if declaration:
        columns = tuple(declaration[1].lower().split())
        if "head" not in columns:
            raise text.error_at(declaration.start(), "these columns have no HEAD, so give no trees")
        return _Layout(columns)
    if not lines:
        return _Layout(COLUMNS)
    if len(lines[0][0]) > MAX_LABEL:
        cause = f"this line is over the limit of {MAX_LABEL:,} characters"
        raise text.error_at(lines[0].start(), cause)
    for spaces in (2, 1):
        if layout := _layout_of([cells_of(line[0][:MAX_LABEL], spaces) for line in lines]):
            return layout
    raise text.error_at(
        lines[0].start(),
        f"not a CoNLL-U word, which has 10 columns between tabs, nor one of a known layout: "
        f"{lines[0][0][:60]!r}; name the columns in a first line such as "
        "'# global.columns = ID FORM HEAD DEPREL'",
    )


def _layout_of(rows: list[list[str]]) -> _Layout | None:
    first, count = rows[0], len(rows[0])
    # The first word of a Malt-TAB file may be a number too, but not all of them.
    numbered = all(_ID.fullmatch(row[0]) for row in (rows if count in _MALT_TAB else rows[:1]))
    if numbered and count >= 12:
        return _layout_of_2009(rows)
    columns = (_NUMBERED if numbered else _MALT_TAB).get(count)
    if columns and _HEAD.fullmatch(first[columns.index("head")]):
        return _Layout(columns)
    return None


def _layout_of_2009(rows: list[list[str]]) -> _Layout | None:
    """Of each pair of columns, the gold one has the plain name, unless it was left empty."""
    if rows[0][HEAD].isdigit() or not all(map(_HEAD.fullmatch, rows[0][8:10])):
        return None  # CoNLL-U with more columns, or CoNLL-2008
    columns = ["id", "form"]
    for name in _PAIRED_IN_2009:
        gold = {cell for row in rows for cell in row[len(columns) : len(columns) + 1]}
        columns += [f"gold_{name}", name] if gold <= {"_", "-1"} else [name, f"predicted_{name}"]
    return _Layout(tuple(columns), more_columns=True)


def _starts_with_a_tree(text: Text, columns: tuple[str, ...]) -> bool:
    """Prose and tables may have a number where a head goes, but rarely heads that make a tree."""
    sample = replace(text, content=text.content[:_SAMPLE])
    if re.match(r"\s*[({]\S", sample.content):
        return False
    try:
        rows, _ = next(Scanner(sample, columns, len(columns) > 10).sentences())
        heads = [int(row[columns.index("head")]) - 1 for row in rows]
        roots = find_dependents(heads)[0][-1]
        return len(roots) == 1 or len(columns) > 4
    except (FormatError, HeadError, StopIteration):
        return False
