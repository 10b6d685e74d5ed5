"""RNA structures in dot-bracket notation: bare, or as RNAfold and RNAsubopt write them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..corpus import Corpus
from ..tree.builder import Builder
from ..tree.flat import Flat
from ..tree.lookalikes import is_only_rna
from .dot_bracket_scanner import add_structure
from .fit import Fit
from .text import Text

_SAMPLE = 1 << 16
_CONTENT = re.compile(r"\S.*")
_NUMBERS = r"[-+0-9][-+.0-9eE= \t]*"
# The first kind that fits a line is its kind. RNAfold -p follows a structure with the ensemble's,
# whose energy is in square brackets, and the centroid and MEA structures, with theirs in braces.
_LINE = re.compile(
    rf"""(?:>|\#Name:)(?P<name>.*)
    | (?P<skipped>[#;].* | @ | (?:frequency[ ]of[ ]mfe|free[ ]energy[ ]of|ensemble[ ]diversity).*
        | \S+[ \t]+[\[{{][ \t]*[-+0-9][^\]}}]*[\]}}])
    | (?P<sequence>[A-Za-z&_~-]+) (?:[ \t]+{_NUMBERS})?
    | (?P<structure>[^\s0-9]+) (?:[ \t]+(?:\([ \t]*{_NUMBERS}\)|{_NUMBERS}))?""",
    re.VERBOSE,
)
_SUBOPT_RANGE = re.compile(r" \[[0-9]+\]$")
_STRUCTURE = re.compile(r"[.(][.()\[\]{}<>&+]*")
_BASES = re.compile(r"[ACGUTN&]{4}", re.IGNORECASE)


@dataclass
class _Record:
    """A name and a sequence, either of which may be missing, above any number of structures."""

    start: int
    name: str | None = None
    bases: int = 0
    sequence_lines: int = 0
    pieces: list[tuple[int, str]] = field(default_factory=list)  # each structure line, by position


def recognise(text: Text) -> Fit | bool:
    """Marks that the reader refuses are claimed too, or Penn or Newick would take them."""
    _, first = next(_lines(text.content[:_SAMPLE]), (0, None))
    if first and first["structure"] and is_only_rna(first["structure"]):
        return Fit.CERTAIN
    return _starts_with_a_structure(text)


def _starts_with_a_structure(text: Text) -> bool:
    """Whether the text starts with a structure, perhaps under a name and a sequence."""
    named = sequence = dots = False
    for _, line in _lines(text.content[:_SAMPLE]):
        if line is None:
            return False
        if line["name"] is not None:
            named = True
        elif line["sequence"]:
            if not (sequence or named or _BASES.search(line["sequence"])):
                return False
            sequence = True
        elif sequence or not _STRUCTURE.fullmatch(line["structure"]):
            return sequence and line["structure"][0] in ".([{<"
        elif named or ("." in line["structure"] and "(" in line["structure"]):
            return True
        else:  # brackets alone may be a failed parse, and dots alone may start prose
            dots |= "." in line["structure"]
    return dots or (sequence and len(text.content) > _SAMPLE)


def read(text: Text) -> Corpus:
    """One tree a structure, named by the ``>name`` line above it."""
    builder = Builder()
    names: list[str | None] = []
    for record in _records(text):
        if not record.pieces:
            raise text.error_at(record.start, "this sequence has no structure; fold it first")
        for at, structure in _structures(text, record):
            try:
                add_structure(builder, structure)
            except ValueError as error:
                raise text.error_at(at, str(error)) from None
            names.append(record.name or None)
    if not names:
        raise text.error(1, "the file has comments but no structure")
    return Corpus._from_flat(Flat(*builder.finish()), names=names if any(names) else None)


def _lines(content: str) -> Iterator[tuple[int, re.Match[str] | None]]:
    """Where each line that matters starts, and its parts, or None if it is of no known kind."""
    for found in _CONTENT.finditer(content):
        line = found[0].rstrip()
        if len(line) > 1 and line[0] == line[-1] == '"':  # saved by a spreadsheet
            line = line[1:-1].strip()
        parts = _LINE.fullmatch(line)
        if parts is None or not parts["skipped"]:
            yield found.start(), parts


def _records(text: Text) -> Iterator[_Record]:
    record = None
    for at, line in _lines(text.content):
        if line is None:
            found = text.content[at : at + 40].partition("\n")[0]
            cause = f"expected a '>name', a sequence or a structure such as ((...)), not {found!r}"
            raise text.error_at(at, cause)
        if record and (line["name"] is not None or (line["sequence"] and record.pieces)):
            yield record
            record = None
        record = record or _Record(at)
        if line["structure"]:
            record.pieces.append((at, line["structure"]))
        elif line["sequence"]:
            record.bases += len(line["sequence"])
            record.sequence_lines += 1
        else:
            record.name = _SUBOPT_RANGE.sub("", line["name"]).strip()
    if record:
        yield record


def _structures(text: Text, record: _Record) -> Iterator[tuple[int, str]]:
    """A structure is one line, or is wrapped over as many as its sequence."""
    wrapped = record.sequence_lines > 1 and len(record.pieces[0][1]) < record.bases
    step = record.sequence_lines if wrapped else 1
    for k in range(0, len(record.pieces), step):
        at, structure = record.pieces[k]
        if wrapped:
            structure = "".join(piece for _, piece in record.pieces[k : k + step])
        if record.bases and len(structure) != record.bases:
            cause = f"this structure has {len(structure):,} bases, its sequence {record.bases:,}"
            raise text.error_at(at, cause)
        yield at, structure
