"""A parsed Japanese text: bunsetsu chunks, and the arcs between them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .._util.public import public
from .dependencies import find_dependents

# Parts of speech as IPAdic, UniDic and JUMAN name them.
_SYMBOLS = frozenset({"記号", "補助記号", "特殊", "空白"})
_FUNCTION_WORDS = frozenset({"助詞", "助動詞", "判定詞"})
_AFFIXES = frozenset({"接頭辞", "接尾辞"})  # IPAdic has neither: it counts a suffix as a noun
# Words that are content words only where they open a chunk.
_DEPENDENT = frozenset({"非自立可能", "助動詞語幹", "形式名詞"})
_LIGHT_VERBS = frozenset({"する", "為る", "できる", "出来る"})
_CONJUGATED_FORM = re.compile("形|接続|語幹|縮約|命令")


@public("treekern.ja")
class Morpheme(NamedTuple):
    """A word, with the columns of the IPAdic dictionary. ``*`` marks an empty one.

    Attributes
    ----------
    surface : str
        The word as it is written.
    pos, pos1, pos2, pos3 : str
        The part of speech, and its ever finer subdivisions.
    conjugation, form : str
        How the word conjugates, and the form that it is in.
    lemma : str
        The dictionary form.
    reading : tuple of str
        The reading and the pronunciation, where the dictionary gives them.

    Examples
    --------
    >>> from treekern import ja
    >>> word = ja.parse(["読んだ"])[0].chunks[0].morphemes[0]
    >>> word.surface, word.pos, word.lemma
    ('読ん', '動詞', '読む')
    """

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
        """Make a word from a line of MeCab's output.

        Parameters
        ----------
        surface : str
            The word as it is written.
        columns : sequence of str
            Its features, in the layout of IPAdic, UniDic or JUMAN.

        Returns
        -------
        Morpheme
            The word, with the features in IPAdic's places.

        Examples
        --------
        >>> from treekern import ja
        >>> ja.Morpheme.from_columns("雨", "名詞,一般,*,*,*,*,雨,アメ,アメ".split(",")).reading
        ('アメ', 'アメ')
        """
        if _has_juman_columns(columns):
            pos, pos1, conjugation, form, lemma = columns[:5]
            return Morpheme(surface, pos, pos1, "*", "*", conjugation, form, lemma)
        tags = [column or "*" for column in columns[:6]] + ["*"] * (6 - len(columns))
        unidic = len(columns) > 10
        lemma = "".join(columns[10:11] if unidic else columns[6:7])
        lemma = surface if lemma in ("", "*") else lemma
        pos, pos1, pos2, pos3, conjugation, form = tags
        reading = () if unidic else tuple(columns[7:])
        return Morpheme(surface, pos, pos1, pos2, pos3, conjugation, form, lemma, reading)

    @property
    def is_symbol(self) -> bool:
        """Whether it is punctuation, white space or another sign that is no letter."""
        return self.pos in _SYMBOLS and self.pos1 not in ("アルファベット", "文字")

    @property
    def is_function(self) -> bool:
        """A particle, an auxiliary, or a verb or adjective that serves as one."""
        if self.pos in ("動詞", "形容詞"):
            return self.pos1 in ("非自立", "接尾")
        return self.pos in _FUNCTION_WORDS or self.pos1.endswith(("動詞性接尾辞", "述語接尾辞"))


def _has_juman_columns(columns: Sequence[str]) -> bool:
    """JUMAN has the lemma and the reading where IPAdic has the conjugation and its form."""
    if len(columns) != 7 or columns[4] in ("", "*"):
        return False
    return columns[3] != "*" or not _CONJUGATED_FORM.search(columns[5])


@public("treekern.ja")
class Chunk(NamedTuple):
    """A bunsetsu: content words and the function words after them.

    Attributes
    ----------
    text : str
        The chunk as it is written.
    parent : int
        The index of the chunk that it depends on, or -1 for a root.
    probability : float
        That this arc is right. It is 1 for a root, and where a file gives none.
    morphemes : tuple of Morpheme
        The words.
    head_index, function_index : int
        The places of ``head`` and ``function`` among them.

    Examples
    --------
    >>> from treekern import ja
    >>> chunk = ja.parse(["雨が降った。"])[0].chunks[0]
    >>> chunk.text, chunk.parent, chunk.head.lemma, chunk.function.lemma
    ('雨が', 1, '雨', 'が')
    """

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


@public("treekern.ja")
@dataclass(frozen=True, slots=True)
class Sentence:
    """One parsed text, as ``parse`` returns it. Several sentences give several roots.

    Attributes
    ----------
    chunks : tuple of Chunk
        The bunsetsu, in the text's order.

    Examples
    --------
    >>> from treekern import ja
    >>> (sentence,) = ja.parse(["私は本を読んだ。"])
    >>> sentence
    <Sentence 私は|本を|読んだ。>
    >>> sentence.dependents()
    [[], [], [0, 1], [2]]
    """

    chunks: tuple[Chunk, ...]

    @property
    def text(self) -> str:
        """The text that was parsed."""
        return "".join(chunk.text for chunk in self.chunks)

    def dependents(self) -> list[list[int]]:
        """List the chunks that depend on each chunk.

        Returns
        -------
        list of list of int
            Each chunk's dependents in the text's order, and then one more list, of the roots.
        """
        return find_dependents([chunk.parent for chunk in self.chunks])[0]

    def __repr__(self) -> str:
        return f"<Sentence {'|'.join(chunk.text for chunk in self.chunks)}>"


def mark_words(morphemes: Sequence[Morpheme], last_head: int | None = None) -> tuple[int, int]:
    """The indices of a chunk's head word and function word. With IPAdic, this is CaboCha's rule.

    The head is the last content word, up to ``last_head`` if a parser has found where they end.
    """
    words = [k for k, morpheme in enumerate(morphemes) if not morpheme.is_symbol]
    content = [k for k in words if not morphemes[k].is_function]
    stems = [k for k in content if morphemes[k].pos not in _AFFIXES] or content
    head = stems[0] if stems else 0
    for k in stems[1:]:
        if (last_head is None or k <= last_head) and not _is_auxiliary(*morphemes[k - 1 : k + 1]):
            head = k
    if not words or (stems and morphemes[words[-1]].pos in _AFFIXES and words[-1] in content):
        return head, head
    return head, words[-1]


def _is_auxiliary(before: Morpheme, word: Morpheme) -> bool:
    """As し in 発生した, or よっ in 雨によって. UniDic and JUMAN tag these as any other verb."""
    if word.pos1 in _DEPENDENT:
        return True
    if word.pos not in ("動詞", "形容詞") or word.pos1 == "自立":
        return False
    return before.is_function or word.lemma in _LIGHT_VERBS
