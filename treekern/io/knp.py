"""KNP's ``-tab`` format, and the Kyoto corpus's, which numbers its chunks and has fewer columns."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .bunsetsu import Chunk, Morpheme, Sentence, mark_words
from .cabocha import SAMPLE, checked
from .text import Text

_HEADER = re.compile(r"([*+]) (?:(\d+) )?(-?\d+)[DPAI](?: .*)?")  # a chunk, or a phrase within one
# Surface, reading, lemma, and then four tags. JUMAN gives each tag a number, and escapes a space.
_WORD = r"(\\ |[^ \n]+) (?:\\ |[^ \n]+) (\\ |[^ \n]+)"
_JUMAN_WORD = re.compile(_WORD + r" (\S+) \d+" * 4 + r"(?: .*)?")
_KYOTO_WORD = re.compile(_WORD + r" ([^\s\d]+)" + r" (\S+)" * 3 + r"(?: <.*)?")

_CHUNKS = re.compile(r"^[ \t]*\* (?:0 )?-?\d+[DPAI]\b.*\n+[^\t\n]+[ \t]*$", re.MULTILINE)
# Output that lacks the words or the arcs. It is recognised so that it is never parsed as prose.
_TREE = re.compile(r"^# S-ID:.*\n.*─[┐┤]", re.MULTILINE)
_WORDS = re.compile(r" (?:名詞 6|動詞 2|形容詞 3|助詞 9|特殊 1) \S+ \d+ \S+ \d+ \S+ \d+ ")


@dataclass
class _Draft:
    line: int
    parent: int
    morphemes: list[Morpheme] = field(default_factory=list)


def recognise(text: Text) -> bool:
    sample = text.content[:SAMPLE]
    return bool(_CHUNKS.search(sample) or _other_output(sample))


def _other_output(sample: str) -> str | None:
    if _TREE.search(sample):
        return "KNP's drawing of a tree, without the words"
    return "JUMAN's output, without chunks or arcs" if _WORDS.search(sample) else None


def read(text: Text) -> list[tuple[int, Sentence]]:
    """Each sentence with its first line."""
    sample = text.content[:SAMPLE]
    if not _CHUNKS.search(sample) and (other := _other_output(sample)):
        raise text.error(1, f"this is {other}; give the raw text, or the output of knp -tab")
    sentences = []
    drafts: list[_Draft] = []
    first = 0
    for number, line in enumerate(text.content.split("\n"), 1):
        if not (line := line.strip(" \t")):
            continue
        first = first or number
        if line == "EOS":
            if drafts:
                sentences.append((first, _sentence(text, drafts)))
            drafts, first = [], 0
        elif header := _HEADER.fullmatch(line):
            if header[1] == "+":
                continue
            if header[2] and int(header[2]) != len(drafts):
                raise text.error(number, f"expected chunk {len(drafts)}; is an EOS missing?")
            drafts.append(_Draft(number, int(header[3])))
        elif drafts and line.startswith("# S-ID"):
            break
        elif drafts and (word := _JUMAN_WORD.fullmatch(line) or _KYOTO_WORD.fullmatch(line)):
            drafts[-1].morphemes.append(_morpheme(word))
        elif not line.startswith("@ " if drafts else ("#", ";;")):  # another reading, or a comment
            raise text.error(number, f"not a line of KNP's -tab format: {line[:40]!r}")
    if drafts:
        raise text.error(first, "this sentence has no EOS; is the file cut short?")
    return sentences


def _morpheme(word: re.Match[str]) -> Morpheme:
    surface, lemma = (" " if form in ("\\ ", "\\␣") else form for form in word.group(1, 2))
    pos, pos1, conjugation, form = word.group(3, 4, 5, 6)
    lemma = surface if lemma == "*" else lemma
    return Morpheme(surface, pos, pos1, conjugation=conjugation, form=form, lemma=lemma)


def _sentence(text: Text, drafts: list[_Draft]) -> Sentence:
    chunks = []
    for draft in drafts:
        if not (morphemes := tuple(draft.morphemes)):
            raise text.error(draft.line, "this chunk has no words")
        surface = "".join(morpheme.surface for morpheme in morphemes)
        chunks.append(Chunk(surface, draft.parent, 1.0, morphemes, *mark_words(morphemes)))
    return checked(text, chunks, [draft.line for draft in drafts])
