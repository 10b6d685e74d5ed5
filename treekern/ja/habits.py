"""The constructions of several arcs that authors favour, at equal sentence length."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from .. import Forest, Tree, typical_fragments
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Chunk, Sentence, from_heads
from ._reduction import reduced_forms
from .constructions import EXAMPLE_LENGTH
from .lengths import matched_samples
from .style import Writing, sentences_of

_Shape = tuple[Any, ...]  # a reduced form, and then the shapes of its dependents

_FEWEST_ARCS, _MOST_ARCS = 2, 3
_MOST_SENTENCES = 5000  # in each sample
_MOST_CHUNKS = 40  # a longer sentence holds nearly everything, and a great many fragments
_RAREST = 0.003  # share of sentences; each rarer one tested would raise the bar for all
_LEAST_Z = 2  # standard errors by which each author must lead the others


@public("treekern.ja")
@dataclass(frozen=True)
class Habit:
    """A construction of two or three arcs that authors favour, as ``Habits`` lists them.

    Its ``str`` is a chain such as ``nの → nを → v``, or ``(nは, nを) → v`` for two dependents.

    Attributes
    ----------
    tree : Tree
        The chunks' reduced forms (see ``reduce``), of which the root may keep its auxiliaries.
        In a sentence, they may have more dependents.
    counts : dict
        For each of the authors, how many sentences of their sample hold it.
    others : int
        The same for the sample of the other authors.
    sample : int
        The number of sentences in each sample. The samples' sentences are equally long.
    example : str
        A sentence of the first author's that holds it.

    Examples
    --------
    >>> from treekern import ja
    >>> print(ja.Habit(tk.parse("(v nは (nを nの))"), {"A": 30}, 10, 100, "私は兄の本を読む。"))
    (nは, nの → nを) → v
    """

    tree: Tree
    counts: dict[str, int]
    others: int
    sample: int
    example: str

    def __str__(self) -> str:
        return _arrows(self.tree)


@fill_docstring
@public("treekern.ja")
class Habits:
    """The constructions that mark an author or a pair, to explain ``compare_styles``.

    ``typical_fragments`` compares their constructions with the other authors', in samples
    that have equally many sentences of each length. What may be chance is not listed, so an
    author needs some hundreds of sentences.

    Parameters
    ----------
    $authors
    seed : int or None, default 0
        Seeds the samples. None gives other ones on each call.

    Examples
    --------
    >>> from treekern import ja
    >>> a, b = ["兄の本を読む。"], ["兄が本を読む。"]
    >>> habits = ja.Habits({"A": a * 30, "B": a * 30, "C": b * 30})
    >>> (found,) = habits.shared("A", "B")
    >>> str(found), found.counts, found.others, found.example
    ('nの → nを → v', {'A': 30, 'B': 30}, 0, '兄の本を読む。')
    >>> print(*habits.typical("C"))
    (nが, nを) → v
    """

    def __init__(self, authors: Mapping[str, Writing], *, seed: int | None = 0) -> None:
        self._seed = seed
        self._texts = {
            author: [s for s in sentences_of(writing) if 2 < len(s.chunks) <= _MOST_CHUNKS]
            for author, writing in authors.items()
        }

    def typical(self, author: str, top: int = 5) -> list[Habit]:
        """List the constructions that an author uses more than the others do.

        Parameters
        ----------
        author : str
            The author whose sentences give the examples.
        top : int, default 5
            The most constructions to list.

        Returns
        -------
        list of Habit
            The most surprising first.

        Raises
        ------
        KeyError
            If the author is unknown.
        """
        return self._favoured([author], top)

    def shared(self, first: str, second: str, top: int = 5) -> list[Habit]:
        """List the constructions that each of two authors uses more than the others do.

        Parameters
        ----------
        first, second : str
            The two authors. The examples come from the first.
        top : int, default 5
            The most constructions to list.

        Returns
        -------
        list of Habit
            The most surprising first. With no third author to compare with, there are none.

        Raises
        ------
        KeyError
            If an author is unknown.
        """
        return self._favoured([first, second], top)

    def _favoured(self, authors: list[str], top: int) -> list[Habit]:
        if top < 0:
            raise ValueError(f"top must be at least 0, not {top}")
        others = [text for author, text in self._texts.items() if author not in authors]
        groups = [*([self._texts[author]] for author in authors), others]
        samples = matched_samples(groups, _MOST_SENTENCES, np.random.default_rng(self._seed))
        if not (size := len(samples[0])):
            return []
        held = [[_constructions(sentence) for sentence in sample] for sample in samples]
        # Each construction is one node. In the dependency trees themselves, typical_fragments
        # would list a chunk or an arc in place of the larger constructions that it is part of.
        holders = Counter(c for sample in held for own in sample for c in own)
        leaves = {c: Tree(c) for c, n in holders.items() if n >= _RAREST * size * len(samples)}
        items = [Forest([leaves[c] for c in own if c in leaves]) for one in held for own in one]
        inside = np.arange(len(items)) < size * len(authors)
        found: list[Habit] = []
        for fragment in typical_fragments(items, inside, top=None, max_size=1)[True]:
            shape: Any = fragment.tree.label
            *counts, rest = (sum(shape in own for own in sample) for sample in held)
            if all(count - rest > _LEAST_Z * (count + rest) ** 0.5 for count in counts):
                texts = (s.text for s, own in zip(samples[0], held[0], strict=True) if shape in own)
                example = min(texts, key=lambda text: abs(len(text) - EXAMPLE_LENGTH))
                named = dict(zip(authors, counts, strict=True))
                found.append(Habit(_tree(shape), named, rest, size, example))
        # One ending, such as vました, would fill the list. So each root's best comes first.
        roots = [habit.tree.label for habit in found]
        turns = sorted(range(len(found)), key=lambda k: roots[:k].count(roots[k]))
        return [found[k] for k in sorted(turns[:top])]


def _constructions(sentence: Sentence) -> dict[_Shape, None]:
    """The connected parts of its tree that have two or three arcs, the smaller first.

    Those whose top has auxiliaries come twice: without them, and with them, as in vました.
    """
    forms, found = reduced_forms(sentence.chunks), list[tuple[int, _Shape]]()

    def parts(k: int, before: list[Any], after: list[Any]) -> Any:
        """Those whose top is chunk k, of up to three arcs, each with its number of arcs."""
        grown: dict[tuple[int, _Shape], None] = {(0, (forms[k],)): None}
        for below in before + after:
            grown |= {
                (arcs + more + 1, (*shape, dependent)): None
                for arcs, shape in grown
                for more, dependent in below
                if arcs + more < _MOST_ARCS
            }
        tops = dict.fromkeys((forms[k], _with_auxiliaries(sentence.chunks[k], forms[k])))
        found.extend((n, (top, *s[1:])) for top in tops for n, s in grown if n >= _FEWEST_ARCS)
        return grown

    from_heads([chunk.parent for chunk in sentence.chunks], parts)
    return dict.fromkeys(shape for _, shape in sorted(found, key=lambda part: part[0]))


def _with_auxiliaries(chunk: Chunk, form: str) -> str:
    after = [m for m in chunk.morphemes[chunk.head_index + 1 :] if m.is_function]
    if all(m.pos != "助動詞" for m in after):
        return form
    return form[0] + "".join(m.surface for m in after)


def _tree(shape: _Shape) -> Tree:
    return Tree(shape[0], map(_tree, shape[1:]))


def _arrows(tree: Tree) -> str:
    if not tree.children:
        return str(tree.label)
    dependents = ", ".join(map(_arrows, tree.children))
    return f"({dependents}) → {tree.label}" if tree.children[1:] else f"{dependents} → {tree.label}"
