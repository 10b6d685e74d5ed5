"""Ranks the likely authors of a text, by its syntax alone."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np

from .. import Corpus, Forest, SubsetTreeKernel, Tree, document_gram
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Sentence, from_heads
from ._reduction import reduced_forms
from .style import Writing, sentences_of

_KERNEL = SubsetTreeKernel(0.4)  # weighting by information measured worse here
_BLOCK, _MOST_BLOCKS = 100, 100  # sentences in a training example; examples for each author
_RIDGE = 0.003
_START = Tree("^")


def grammar_tree(sentence: Sentence) -> Forest:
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


@fill_docstring
@public("treekern.ja")
class AuthorRanker:
    """Learn known authors' syntax, to rank them as the author of another text.

    This is kernel ridge regression, one author against the rest, on blocks of consecutive
    sentences. It sees function words, punctuation and parts of speech, and no content word.

    Parameters
    ----------
    $authors
    $workers

    Raises
    ------
    ValueError
        If there are fewer than two authors, or one has no sentences.

    Examples
    --------
    >>> from treekern import ja
    >>> authors = {"plain": "雨が降った。風が吹いた。", "polite": "本を読みます。水を飲みます。"}
    >>> [author for author, score in ja.AuthorRanker(authors).rank("手紙を書きます。")]
    ['polite', 'plain']
    """

    def __init__(self, authors: Mapping[str, Writing], *, workers: int | None = None) -> None:
        self.authors, self._workers = list(authors), workers
        self._blocks: list[Corpus] = []
        owners: list[int] = []
        for owner, (author, writing) in enumerate(authors.items()):
            if not (sentences := sentences_of(writing)):
                raise ValueError(f"{author} has no sentences")
            n_blocks = max(1, len(sentences) // _BLOCK)
            for block in np.linspace(0, n_blocks - 1, min(n_blocks, _MOST_BLOCKS)).astype(int):
                start, end = (len(sentences) * k // n_blocks for k in (block, block + 1))
                self._blocks.append(Corpus(map(grammar_tree, sentences[start:end])))
                owners.append(owner)
        if len(self.authors) < 2:
            raise ValueError("ranking needs at least two authors")
        kernel = document_gram(self._blocks, None, _KERNEL, normalize=True, workers=workers)
        targets = np.eye(len(self.authors))[owners]
        # More ridge on a prolific author's blocks gives every author the same say.
        ridge = _RIDGE * len(self.authors) * (targets @ targets.mean(axis=0))
        self._weights = np.linalg.solve(kernel + 1 + np.diag(ridge), targets)

    def rank(self, text: Writing) -> list[tuple[str, float]]:
        """Rank the known authors for a text, even if none of them wrote it.

        Parameters
        ----------
        text : str or iterable of Sentence or str
            One running text, or its sentences.

        Returns
        -------
        list of (str, float)
            The authors and their scores, likeliest first. A text that is typical of an author
            scores near 1. A score is not a probability.

        Raises
        ------
        ValueError
            If the text has no sentences.
        """
        if not (sentences := sentences_of(text)):
            raise ValueError("the text to attribute has no sentences")
        unknown = [Corpus(map(grammar_tree, sentences))]
        kernel = document_gram(unknown, self._blocks, _KERNEL, True, workers=self._workers)
        scores = ((kernel[0] + 1) @ self._weights).tolist()
        return sorted(zip(self.authors, scores, strict=True), key=lambda entry: -entry[1])
