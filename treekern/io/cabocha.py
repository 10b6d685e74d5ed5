"""CaboCha's lattice format (``-f1`` or ``-f2``), with IPAdic's, UniDic's or JUMAN's columns."""

from __future__ import annotations

import csv
import math
import re
from dataclasses import dataclass, field

from .bunsetsu import Chunk, Morpheme, Sentence, mark_words
from .dependencies import HeadError, find_dependents
from .text import FormatError, Text

_HEADER = re.compile(r"\* (\d+) (-?\d+)[A-Z]*(?: (\d+)/(\d+))?(?: (-?[\d]+(?:\.\d+)?))?(?: .*)?")
SAMPLE = 20_000  # characters that show which parser wrote a file
_LATTICE = re.compile(r"^[ \t]*\* 0 -?\d+[A-Z].*\n+[^\t\n]+\t\S", re.MULTILINE)
_EOS = re.compile(r"^EOS[ \t]*$", re.MULTILINE)
# Output that lacks the words or the arcs. It is recognised so that it is never parsed as prose.
_TREE = re.compile(r"\S-D[ |]*$", re.MULTILINE)
_WORDS = re.compile(r"\t(?:名詞|代名詞|動詞|助詞|助動詞|形容詞|感動詞|記号|補助記号|特殊)[-,\t]")
_XML = re.compile(r"<sentence>\s*<chunk id=")


@dataclass
class _Draft:
    line: int
    header: re.Match[str]
    morphemes: list[Morpheme] = field(default_factory=list)

    @property
    def score(self) -> float:
        return float(self.header[5] or 0)


def recognise(text: Text) -> bool:
    sample = text.content[:SAMPLE]
    return bool(_LATTICE.search(sample) or _other_output(sample))


def _other_output(sample: str) -> str | None:
    if _XML.search(sample):
        return "CaboCha's XML"
    if _EOS.search(sample) and _TREE.search(sample):
        return "CaboCha's drawing of a tree, without the words"
    if _EOS.search(sample) and _WORDS.search(sample):
        return "MeCab's output, without chunks or arcs"
    return None


def read(text: Text) -> list[tuple[int, Sentence]]:
    """Each sentence with its first line. An empty record, as a blank line gives, is no sentence."""
    sample = text.content[:SAMPLE]
    if not _LATTICE.search(sample) and (other := _other_output(sample)):
        raise text.error(1, f"this is {other}; give the raw text, or the output of cabocha -f1")
    records = _records(text)
    scores = {draft.score for drafts in records for draft in drafts}
    margins = not all(0 <= score <= 1 for score in scores)
    return [(r[0].line, _sentence(text, r, margins, scores != {0})) for r in records]


def _records(text: Text) -> list[list[_Draft]]:
    records: list[list[_Draft]] = []
    drafts: list[_Draft] = []
    drawing: list[tuple[int, str]] = []  # -f2 draws each tree first, one line for each chunk
    drawing_ended = False
    for number, line in enumerate(text.content.split("\n"), 1):
        bare = line.strip(" \t")
        if bare == "EOS" and drafts:
            if len(drawing) > len(drafts):
                raise _not_lattice(text, *drawing[0])
            records.append(drafts)
            drafts, drawing, drawing_ended = [], [], False
        elif bare == "EOS":
            drawing_ended = bool(drawing)
        elif header := _HEADER.fullmatch(bare):
            if int(header[1]) != len(drafts):
                raise text.error(number, f"expected chunk {len(drafts)}; is an EOS missing?")
            drafts.append(_Draft(number, header))
        elif not bare or line.startswith("#! ") or (not drafts and bare.startswith("#")):
            continue
        elif drafts:
            drafts[-1].morphemes.append(_morpheme(text, number, line))
        elif drawing_ended or "\t" in bare:
            raise _not_lattice(text, *(drawing[0] if drawing else (number, line)))
        else:
            drawing.append((number, line))
    if drafts:
        raise text.error(drafts[0].line, "this sentence has no EOS; is the file cut short?")
    if drawing:
        raise _not_lattice(text, *drawing[0])
    return records


def _not_lattice(text: Text, number: int, line: str) -> FormatError:
    return text.error(number, f"not a line of CaboCha's -f1 format: {line[:40]!r}")


def _morpheme(text: Text, number: int, line: str) -> Morpheme:
    surface, *cells = line.rstrip(" ").split("\t")
    if not (surface and cells):
        raise _not_lattice(text, number, line)
    if len(cells) >= 3 and cells[0].count(",") < 2:  # ChaSen's columns, up to CaboCha 0.5
        _, lemma, pos, conjugation, form, *_ = [*cells, "", ""]
        tags = [*pos.split("-"), "", "", ""][:4]
        return Morpheme.from_columns(surface, [*tags, conjugation, form, lemma, cells[0]])
    return Morpheme.from_columns(surface, next(csv.reader([cells[0][:10_000]])))


def _sentence(text: Text, drafts: list[_Draft], margins: bool, scored: bool) -> Sentence:
    chunks = []
    for draft in drafts:
        morphemes, parent = tuple(draft.morphemes), int(draft.header[2])
        head, function = mark_words(morphemes, _last_head(text, draft))
        # CaboCha's own scores are an SVM's margins.
        probability = (1 + math.tanh(draft.score / 2)) / 2 if margins else draft.score
        surface = "".join(morpheme.surface for morpheme in morphemes)
        probability = probability if scored and parent >= 0 else 1.0
        chunks.append(Chunk(surface, parent, probability, morphemes, head, function))
    return checked(text, chunks, [draft.line for draft in drafts])


def _last_head(text: Text, draft: _Draft) -> int | None:
    """The last word that may be the head, by the chunk's marks."""
    head, function = int(draft.header[3] or 0), int(draft.header[4] or 0)
    # GiNZA marks the first function word, or the chunk's end if there is none.
    if head >= len(draft.morphemes) or function > len(draft.morphemes):
        raise text.error(draft.line, "this chunk lacks the words that it marks")
    if head == 0 and int(draft.header[2]) < 0:  # GiNZA does not look for a root's head
        return function - 1 if function else None
    return head if draft.header[3] else None


def checked(text: Text, chunks: list[Chunk], lines: list[int]) -> Sentence:
    try:
        find_dependents([chunk.parent for chunk in chunks])
    except HeadError as error:
        cause, index = error.args
        raise text.error(lines[index], f"the head of {chunks[index].text!r} {cause}") from None
    return Sentence(tuple(chunks))
