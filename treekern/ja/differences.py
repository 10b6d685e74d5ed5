"""Shows how two sentences differ, chunk by chunk."""

from __future__ import annotations

from typing import NamedTuple

from .. import EditScript, Forest, UnorderedDistance, edit_script
from ..backend import Sentence
from .dictionaries import parse_by_ipadic
from .items import dependency_tree
from .phrases import Phrase, find_phrases


class _Label(NamedTuple):
    text: str
    phrase: Phrase

    def __repr__(self) -> str:
        return repr(self.text)

    def __str__(self) -> str:
        return self.text


def diff(a: Sentence | str, b: Sentence | str) -> EditScript:
    """Find the chunks in which two Japanese sentences differ. Word order does not count.

    Deleting, inserting or replacing a chunk costs 1. Another role, polarity, tense or mood of the
    same words costs 1/2, and another wording of the same thing 1/8.

    Parameters
    ----------
    a, b : Sentence or str
        Parsed sentences, or texts.

    Returns
    -------
    EditScript
        Between the two dependency trees. Print it to see them side by side.

    Examples
    --------
    >>> from treekern import ja
    >>> print(ja.diff("電源が入ります", "電源が入りません").operations[0])
    rename '入ります' (node 0 of A) to '入りません'
    """
    first, second = map(_tree, parse_by_ipadic([a, b]))
    return edit_script(first, second, UnorderedDistance(rename=_rename))


def _tree(sentence: Sentence) -> Forest:
    chunks, phrases = sentence.chunks, find_phrases(sentence)[0]
    texts = (chunk.text.strip().rstrip("。、") or chunk.text for chunk in chunks)
    return dependency_tree(sentence, list(map(_Label, texts, phrases)))


def _rename(old: _Label, new: _Label) -> float:
    if old.text == new.text:
        return 0
    if old.phrase.word != new.phrase.word:
        return 1
    return 1 / 8 if old.phrase[1:] == new.phrase[1:] else 1 / 2
