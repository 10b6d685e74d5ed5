"""Lets a measure take raw text, parsed sentences, and the forests that it has made of them."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any, ClassVar

import numpy as np

from .. import Corpus, Forest, Measure, Tree
from .._util.docstrings import fill_docstring
from ..backend import Sentence, corpus_from_arities, from_heads, refuse_data_frame
from .dictionaries import parse_by_ipadic

_BATCH = 2048  # sentences whose parses are in memory at once


def dependency_tree(sentence: Sentence, labels: Sequence[Hashable]) -> Forest:
    """With one label for each chunk."""
    parents = [chunk.parent for chunk in sentence.chunks]
    return Forest(from_heads(parents, lambda k, before, after: Tree(labels[k], before + after)))


class SentenceMeasure(Measure):
    """Compares rows of labels, which a subclass makes of each sentence."""

    _label_class: ClassVar[type]

    def _labels(self, sentence: Sentence) -> Sequence[Hashable]:
        raise NotImplementedError

    @fill_docstring
    def trees(self, sentences: Iterable[Sentence | str]) -> Corpus:
        """Convert sentences once, for any number of calls.

        Parameters
        ----------
        $sentences

        Returns
        -------
        Corpus
            One item for each text. Pass it in place of the sentences, to ``fit`` too.
        """
        return self._corpus(sentences)

    def _item(self, value: Any) -> Tree | Forest:
        return self._corpus([value])[0]

    def _corpus(self, items: Iterable[Any]) -> Corpus:
        if isinstance(items, Corpus):
            self._check(items.vocabulary)
            return items
        if isinstance(items, str | Sentence | Tree | Mapping):
            raise TypeError(f"expected a list of texts, not one {type(items).__name__}")
        refuse_data_frame(items)
        ids: dict[Hashable, int] = {}
        labels, offsets = list[int](), [0]
        for row in self._rows(iter(items)):
            labels += [ids.setdefault(label, len(ids)) for label in row]
            offsets.append(len(labels))
        return corpus_from_arities(tuple(ids), labels, np.zeros(len(labels)), offsets, np.nan)

    def _rows(self, items: Iterator[Any]) -> Iterator[Sequence[Hashable]]:
        while batch := list(islice(items, _BATCH)):
            parsed = iter(parse_by_ipadic(x for x in batch if not isinstance(x, Tree | Forest)))
            for item in batch:
                if isinstance(item, Tree | Forest):
                    self._check(row := [node.label for node in item.postorder()])
                    yield row
                else:
                    yield self._labels(next(parsed))

    def _check(self, labels: Iterable[Hashable]) -> None:
        if not all(isinstance(label, self._label_class) for label in labels):
            raise TypeError("expected Japanese text, a Sentence or this measure's trees, not Tree")
