"""Scores a text for an ``AuthorRanker`` that release 0.1.0 pickled: kernel ridge regression."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from .. import Corpus, Forest, SubsetTreeKernel, Tree, document_gram
from .._util.arrays import Floats
from ..backend import Sentence, from_heads
from ._reduction import reduced_forms

_KERNEL = SubsetTreeKernel(0.4)
_START = Tree("^")


def _grammar_tree(sentence: Sentence) -> Forest:
    """The ``arcs`` encoding, with each chunk's function words and parts of speech below it."""

    forms = reduced_forms(sentence.chunks)

    def encode(index: int, before: list[Tree], after: list[Tree]) -> Tree:
        chunk, tree = sentence.chunks[index], _START
        for m in chunk.morphemes:
            tree = Tree(m.lemma if m.is_function or m.is_symbol else m.pos + m.pos1, (tree,))
        form = forms[index]
        tree = Tree(form, (tree,))
        for dependent in before[::-1] + after:
            tree = Tree(form, (dependent, tree))
        return tree

    return Forest(from_heads([chunk.parent for chunk in sentence.chunks], encode))


def kernel_scores(state: Mapping[str, Any], sentences: list[Sentence]) -> Floats:
    """Each author's score, from the attributes that the pickle holds."""
    unknown = [Corpus(map(_grammar_tree, sentences))]
    kernel = document_gram(unknown, state["_blocks"], _KERNEL, True, workers=state["_workers"])
    scores: Floats = (kernel[0] + 1) @ state["_weights"]
    return scores
