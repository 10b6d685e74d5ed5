"""CaboCha's lattice format (``-f1``), with IPAdic's or UniDic's columns."""

from __future__ import annotations

import csv
import math
import re
from dataclasses import dataclass, field

from .bunsetsu import Chunk, Morpheme, Sentence, mark_words
from .dependencies import HeadError, find_dependents
from .text import Text

_HEADER = re.compile(r"\* (\d+) (-?\d+)[A-Z]*(?: (\d+)/(\d+))?(?: (-?[\d]+(?:\.\d+)?))?(?: .*)?")
_START = re.compile(r"(?:\s*(?:#.*|EOS)\n)*\s*\* 0 -?\d+[A-Z]")


@dataclass
class _Draft:
    line: int
    header: re.Match[str]
    morphemes: list[Morpheme] = field(default_factory=list)

    @property
    def score(self) -> float:
        return float(self.header[5] or 0)


def recognise(text: Text) -> bool:
    return bool(_START.match(text.content, 0, 20_000))


def read(text: Text) -> list[tuple[int, Sentence]]:
    """Each sentence with its first line. An empty record, as a blank line gives, is no sentence."""
    records: list[list[_Draft]] = [[]]
    for number, line in enumerate(text.content.split("\n"), 1):
        drafts, bare = records[-1], line.strip(" \t")
        if bare == "EOS":
            records.append([])
        elif header := _HEADER.fullmatch(bare):
            if int(header[1]) != len(drafts):
                raise text.error(number, f"expected chunk {len(drafts)}; is an EOS missing?")
            drafts.append(_Draft(number, header))
        elif bare and not line.startswith("#! ") and (drafts or not bare.startswith("#")):
            surface, tab, rest = line.rstrip(" ").partition("\t")
            if not (drafts and surface and tab):
                raise text.error(number, f"not a line of CaboCha's -f1 format: {line[:40]!r}")
            columns = next(csv.reader([rest.partition("\t")[0][:10_000]]))
            drafts[-1].morphemes.append(Morpheme.from_columns(surface, columns))
    if records[-1]:
        raise text.error(records[-1][0].line, "this sentence has no EOS; is the file cut short?")
    scores = {draft.score for drafts in records for draft in drafts}
    margins = not all(0 <= score <= 1 for score in scores)
    return [(r[0].line, _sentence(text, r, margins, scores != {0})) for r in records if r]


def _sentence(text: Text, drafts: list[_Draft], margins: bool, scored: bool) -> Sentence:
    chunks = []
    for draft in drafts:
        morphemes, parent = tuple(draft.morphemes), int(draft.header[2])
        head, function = mark_words(morphemes)
        if draft.header[3]:
            head, function = int(draft.header[3]), int(draft.header[4])
        if function == len(morphemes):  # GiNZA's mark for a chunk with no function word
            function = head
        if max(head, function) >= len(morphemes):
            raise text.error(draft.line, "this chunk lacks the words that it marks")
        # CaboCha's own scores are an SVM's margins.
        probability = (1 + math.tanh(draft.score / 2)) / 2 if margins else draft.score
        surface = "".join(morpheme.surface for morpheme in morphemes)
        probability = probability if scored and parent >= 0 else 1.0
        chunks.append(Chunk(surface, parent, probability, morphemes, head, function))
    return checked(text, chunks, [draft.line for draft in drafts])


def checked(text: Text, chunks: list[Chunk], lines: list[int]) -> Sentence:
    try:
        find_dependents([chunk.parent for chunk in chunks])
    except HeadError as error:
        cause, index = error.args
        raise text.error(lines[index], f"the head of {chunks[index].text!r} {cause}") from None
    return Sentence(tuple(chunks))
