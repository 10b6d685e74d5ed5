"""Patterns as they are typed, and their matches as they are printed."""

from __future__ import annotations

import re
import warnings
from collections.abc import Hashable, Sequence
from difflib import get_close_matches
from typing import Any

from .. import ANY, Corpus, Forest, PatternDistance, Tree, edit_script
from ..backend import from_postorder, labels_of, relabelled
from .items import Items

_WORD = re.compile(r"[^\s(){}\[\]]+")
_WILDCARDS = ("*", '"*"')  # the second is JSON's


def bracketed(pattern: str) -> str:
    """A bare label is a pattern of one node."""
    return f"{{{pattern}}}" if _WORD.fullmatch(pattern) else pattern


def as_pattern(tree: Tree | Forest) -> Tree | Forest:
    return relabelled(Corpus([tree]), lambda label: ANY if label in _WILDCARDS else label)[0]


def as_patterns(patterns: Sequence[Any], items: Items) -> Corpus:
    """With the wildcards, and the items' own labels for those that are typed as text."""
    known = labels_of(items.values)
    typed = {_typed(label): label for label in known} | {str(label): label for label in known}
    for name in {format.name for format in items.formats if format.unordered}:
        warnings.warn(f"a pattern keeps the order of children, in {name} too", stacklevel=1)

    def meant(label: Hashable) -> Hashable:
        text = _typed(label)
        if text.strip() in _WILDCARDS:
            return ANY
        for spelling in (text, text.strip()):
            if spelling in typed:
                return typed[spelling]
        alike = get_close_matches(text, list(typed)[:10_000], 3) or list(typed)[:3]
        hint = ", ".join(map(repr, alike)) + (
            "; --label chooses others" if items.word_trees else ""
        )
        warnings.warn(f"no tree has the label {text!r}; some that occur are {hint}", stacklevel=1)
        return label

    return relabelled(Corpus(patterns), meant)


def _typed(label: Hashable) -> str:
    """Several columns are typed as for --label."""
    return ",".join(map(str, label)) if isinstance(label, tuple) else str(label)


class Marker:
    """Shows where each pattern matches: in the tree, and for CoNLL-U by the words too."""

    def __init__(self, patterns: Sequence[Any], items: Items, measure: PatternDistance) -> None:
        self._patterns, self._trees, self._measure = patterns, items.values, measure
        self._words = items.word_trees() if items.word_trees else None
        self.headings = ("text",) if self._words is None else ("text", "words")

    def texts(self, pattern: int, item: int) -> tuple[str, ...]:
        tree = self._trees[item]
        script = edit_script(self._patterns[pattern], tree, self._measure)
        matched = [target for _, target in script.mapping]
        if self._words is None:
            return (_marked(tree, set(matched)),)
        words = [node.label for node in self._words[item].preorder()]
        return _marked(tree, set(matched)), " ".join(words[node] for node in matched)


def _marked(tree: Tree | Forest, matched: set[int]) -> str:
    labels, sizes, unfinished = list[str](), list[int](), list[tuple[int, str, int]]()
    for number, node in enumerate(tree.preorder()):
        label = f"«{_typed(node.label)}»" if number in matched else _typed(node.label)
        unfinished.append((number + len(node) - 1, label, len(node)))
        while unfinished and unfinished[-1][0] == number:  # its last descendant has come
            _, label, size = unfinished.pop()
            labels.append(label)
            sizes.append(size)
    return str(from_postorder(labels, sizes))
