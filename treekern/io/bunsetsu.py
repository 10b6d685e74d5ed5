"""A parsed Japanese text: bunsetsu chunks, and the arcs between them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .dependencies import find_dependents

# Parts of speech as IPAdic, UniDic and JUMAN name them.
_SYMBOLS = frozenset({"記号", "補助記号", "特殊", "空白"})
_FUNCTION_WORDS = frozenset({"助詞", "助動詞", "判定詞"})


class Morpheme(NamedTuple):
    """A word with IPAdic's columns. ``*`` marks an empty one."""

    surface: str
    pos: str
    pos1: str = "*"
    pos2: str = "*"
    pos3: str = "*"
    conjugation: str = "*"
    form: str = "*"
    lemma: str = "*"  # the dictionary form
    reading: tuple[str, ...] = ()

    @staticmethod
    def from_columns(surface: str, columns: Sequence[str]) -> Morpheme:
        """From MeCab's features, IPAdic's or UniDic's."""
        tags = [column or "*" for column in columns[:6]] + ["*"] * (6 - len(columns))
        unidic = len(columns) > 10
        lemma = "".join(columns[10:11] if unidic else columns[6:7])
        lemma = surface if lemma in ("", "*") else lemma
        pos, pos1, pos2, pos3, conjugation, form = tags
        reading = () if unidic else tuple(columns[7:])
        return Morpheme(surface, pos, pos1, pos2, pos3, conjugation, form, lemma, reading)

    @property
    def is_symbol(self) -> bool:
        return self.pos in _SYMBOLS and self.pos1 != "アルファベット"

    @property
    def is_function(self) -> bool:
        """A particle, an auxiliary, or a verb or adjective that serves as one."""
        if self.pos in ("動詞", "形容詞"):
            return self.pos1 in ("非自立", "接尾")
        return self.pos in _FUNCTION_WORDS or self.pos1.endswith(("動詞性接尾辞", "述語接尾辞"))


class Chunk(NamedTuple):
    """A bunsetsu: content words and the function words after them."""

    text: str
    parent: int  # the chunk that it depends on, or -1
    probability: float  # that the arc is right; 1 for a root, and where a file gives none
    morphemes: tuple[Morpheme, ...]
    head_index: int
    function_index: int

    @property
    def head(self) -> Morpheme:
        """The last content word: 器 in 変圧器の."""
        return self.morphemes[self.head_index]

    @property
    def function(self) -> Morpheme:
        """The last function word after the head, or else the head: の in 変圧器の."""
        return self.morphemes[self.function_index]


@dataclass(frozen=True, slots=True)
class Sentence:
    """One input text. If it holds several sentences, several chunks are roots."""

    chunks: tuple[Chunk, ...]

    @property
    def text(self) -> str:
        return "".join(chunk.text for chunk in self.chunks)

    def dependents(self) -> list[list[int]]:
        """Each chunk's dependents in text order, and last the roots."""
        return find_dependents([chunk.parent for chunk in self.chunks])[0]

    def __repr__(self) -> str:
        return f"<Sentence {'|'.join(chunk.text for chunk in self.chunks)}>"


def mark_words(morphemes: Sequence[Morpheme]) -> tuple[int, int]:
    """The indices of a chunk's head word and function word, by CaboCha's rule."""
    words = [k for k, morpheme in enumerate(morphemes) if not morpheme.is_symbol]
    content = [k for k in words if not morphemes[k].is_function]
    return (content[-1] if content else 0), (words[-1] if words else 0)
