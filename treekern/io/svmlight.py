"""The example files of SVM-light-TK, and of KeLP, whose syntax extends them.

A line is a class and then parts between markers. Only the trees are read:

    +1 |BT| (tree) |BT| (tree) |ET| 1:0.5 |EV|
    CLASS |BS:text| words |ES| |BT:name| (tree) |ET|
"""

from __future__ import annotations

import re

from ..corpus import Corpus
from ..tree.brackets import BracketError, scan_penn
from ..tree.builder import Builder
from ..tree.flat import Flat
from .fit import Fit
from .text import Text

_EXAMPLE = re.compile(r"^[^\S\n]*([^\s#].*)", re.MULTILINE)
_MARKER = re.compile(r"\|(?:B[A-Z]+(?::[^\s|]*)?|E[A-Z]+|[<,>])\|")
_TREE_MARKER = re.compile(r"\|(?:BT(?::[^\s|]*)?|ET)\|")
_RANKING = re.compile(r"\s(?:qid|cost|sid):\S*")


def recognise(text: Text, dialect: str) -> Fit:
    example = _EXAMPLE.search(text.content)
    first = example and _MARKER.search(example[1])
    if not example or not first or re.search(r"[({\[<]", example[1][: first.start()]):
        return Fit.NO
    return Fit.CERTAIN if (first[0] == "|BT|") == (dialect == "svmlight") else Fit.NO


def read(text: Text) -> Corpus:
    """The trees of one example make one item, and it may have none."""
    builder, classes = Builder(), []
    for example in _EXAMPLE.finditer(text.content):
        line = example[1]
        first = _MARKER.search(line)
        if not first:
            raise text.error_at(example.start(), f"expected |BT| and a tree in {line[:40]!r}")
        classes.append(" ".join(_RANKING.sub("", line[: first.start()]).split()))
        try:
            scan_penn(builder, " ".join(_trees(line)), 0, False)
        except BracketError as error:
            raise text.error_at(example.start(), error.args[0]) from None
    flat = Flat(*builder.finish())
    if not len(flat.labels):
        raise text.error(1, "no example holds a tree between |BT| and |ET|")
    return Corpus._from_flat(flat, classes if any(classes) else None)


def _trees(line: str) -> list[str]:
    trees, start = [], None
    for marker in _TREE_MARKER.finditer(line):
        if start is not None:
            trees.append(line[start : marker.start()].strip())
        elif marker[0] == "|ET|":
            raise BracketError("this |ET| ends no tree; is a |BT| missing?")
        start = None if marker[0] == "|ET|" else marker.end()
    if start is not None:
        raise BracketError("the last tree has no |ET|; is the line cut short?")
    return [tree for tree in trees if tree not in ("()", "(())")]
