"""The sentence distance of Mikami, Hirano and Kawamata: an edit distance over bunsetsu."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import groupby
from typing import Any, Literal, NamedTuple

from .. import Corpus, Forest, Tree
from .._util.checks import check_choice, check_number
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Chunk, Description, Sentence, TraitDistance, require_collection
from .parser import parse

# The paper's cases: (TF-IDF weights, a discount for moves, sorted children)
CASES = {
    "A": (False, False, False),
    "B": (False, False, True),
    "C": (False, True, False),
    "D": (False, True, True),
    "E": (True, False, False),
    "F": (True, False, True),
    "G": (True, True, False),
    "H": (True, True, True),
}
_MOVE_DISCOUNT = 0.5


@public("treekern.ja")
class Bunsetsu(NamedTuple):
    """The label of a node in the trees that ``SentenceDistance`` compares.

    Children are sorted by the first three fields.

    Attributes
    ----------
    function_pos : str
        The part of speech of the chunk's function word.
    word : str
        The head word, in dictionary form.
    pos : str
        The head word's part of speech.
    key : str
        What the node's weight is looked up under.
    copy : int
        With ``move="counted"``, how many nodes before this one have its word.

    Examples
    --------
    >>> from treekern import ja
    >>> label = ja.SentenceDistance().trees(["雨が降った。"])[0].label
    >>> label.word, label.pos, label.function_pos
    ('降る', '動詞', '助動詞')
    """

    function_pos: str
    word: str  # the head word, in dictionary form
    pos: str
    key: str  # what its weight is looked up under
    copy: int = 0  # with move="counted": how many nodes before it have this word

    def __str__(self) -> str:
        return f"{self.word}/{self.function_pos}"


@public("treekern.ja")
@dataclass(frozen=True)
class SentenceDistance(TraitDistance):
    """The edit distance between Japanese sentences of Mikami, Hirano and Kawamata.

    With this measure, every function takes raw text or ``Sentence`` objects in place of trees.
    A node is a chunk. Deleting or inserting it costs its weight. Renaming costs up to half the
    two weights, and less the more the chunks' words and parts of speech agree.

    Parameters
    ----------
    tfidf : bool or "idf", default True
        Weigh nodes by TF-IDF, or by IDF alone. Either needs ``fit``. False weighs them alike.
    move : bool or "counted", default True
        Halve the costs of a node whose head word the other text has too. With ``"counted"``,
        only as many copies of a word are discounted as the other text holds.
    sort : bool, default True
        Sort each node's children, so that word order does not count.
    sort_within : int, optional
        Leave children in place that are more than this many chunks from their head.
    key : {"head", "prefix"}, default "head"
        Count weights by the head word, or by the chunk's text up to and including it.
    base : float, default 2
        Multiplies every weight.
    normalize : bool, default False
        Divide by the cost of deleting all of one text and inserting all of the other.
    weights : mapping, optional
        Set by ``fit``: the weight of each key, and under None that of an unseen one.

    Raises
    ------
    ValueError
        If an argument is out of range. On use, if ``tfidf`` is set and ``fit`` was not called.

    Examples
    --------
    >>> from treekern import ja
    >>> texts = ["犬が猫を追った。", "猫を犬が追った。", "雨が降った。"]
    >>> measure = ja.SentenceDistance().fit(texts)
    >>> tk.pdist(texts, measure).round(2)
    array([0.  , 0.32, 0.32])
    >>> trees = measure.trees(texts)  # parsed once, for any number of calls
    >>> tk.distance(trees[0], trees[1], measure)
    0.0
    """

    tfidf: bool | Literal["idf"] = True
    move: bool | Literal["counted"] = True
    sort: bool = True
    sort_within: int | None = None
    key: Literal["head", "prefix"] = "head"
    base: float = 2
    normalize: bool = False
    # Set by fit: the weight of each key, and under None that of an unseen one.
    weights: Mapping[str | None, float] | None = field(default=None, hash=False, repr=False)

    # By the equal traits: 1 for the head's POS, 2 for the head word, 4 for the function word's POS.
    _factors = (1 / 2, 1 / 2, 1 / 4, 1 / 4, 1 / 6, 1 / 8, 0, 0)

    def __post_init__(self) -> None:
        check_choice("tfidf", self.tfidf, (True, False, "idf"))
        check_choice("move", self.move, (True, False, "counted"))
        check_choice("key", self.key, ("head", "prefix"))
        check_number("base", self.base, zero=False)
        if self.sort_within is not None:
            check_number("sort_within", self.sort_within)

    @staticmethod
    def case(name: str) -> SentenceDistance:
        """Make the measure of one of the paper's eight cases.

        Parameters
        ----------
        name : str
            ``"A"`` to ``"H"``. B, D, F and H sort; C, D, G and H discount moves; E to H use TF-IDF.

        Returns
        -------
        SentenceDistance
            The measure, not yet fitted.

        Raises
        ------
        ValueError
            If there is no such case.

        Examples
        --------
        >>> from treekern import ja
        >>> ja.SentenceDistance.case("B") == ja.SentenceDistance(tfidf=False, move=False)
        True
        """
        check_choice("the case", name, CASES)
        tfidf, move, sort = CASES[name]
        return SentenceDistance(tfidf=tfidf, move=move, sort=sort)

    @fill_docstring
    def fit(self, sentences: Iterable[Sentence | str]) -> SentenceDistance:
        """Count the TF-IDF weights on a collection. An unseen word will count as seen once.

        Parameters
        ----------
        $sentences

        Returns
        -------
        SentenceDistance
            A copy with the weights, or this very measure if ``tfidf`` is False.

        Raises
        ------
        ValueError
            If every weight would be 0, as each word is in every text.
        """
        if not self.tfidf:
            return self
        texts = [[self._key(chunk) for chunk in s.chunks] for s in parse(sentences)]
        counts = Counter(key for text in texts for key in text)
        holders = Counter(key for text in texts for key in set(text))
        total = counts.total()

        def weight(count: int, n_holders: int) -> float:
            return math.log(len(texts) / n_holders) * (1 if self.tfidf == "idf" else count / total)

        weights: dict[str | None, float] = {k: weight(n, holders[k]) for k, n in counts.items()}
        if not any(weights.values()):
            raise ValueError(
                "every TF-IDF weight would be 0, as each word is in every text; "
                "fit on more varied texts, or use tfidf=False"
            )
        return replace(self, weights={**weights, None: weight(1, 1)})

    def _reusable(self, items: Iterable[Any]) -> list[Sentence]:
        return parse(items)

    def _key(self, chunk: Chunk) -> str:
        before = chunk.morphemes[: chunk.head_index] if self.key == "prefix" else ()
        return "".join([morpheme.surface for morpheme in before]) + chunk.head.lemma

    def _arrange(self, sentence: Sentence) -> tuple[Forest, list[int]]:
        """The forest that is compared, and the chunk at each of its nodes in postorder."""
        chunks, children = sentence.chunks, sentence.dependents()
        labels = [Bunsetsu(c.function.pos, c.head.lemma, c.head.pos, self._key(c)) for c in chunks]
        if self.sort:
            for head in _postorder(children, -1):
                if len(children[head]) > 1:
                    self._sort(head, children, labels)
        order = _postorder(children, -1)
        copies: Counter[str] = Counter()
        built: dict[int, Tree] = {}
        for chunk in order:
            label = labels[chunk]
            if self.move == "counted":
                label = label._replace(copy=copies[label.word])
                copies[label.word] += 1
            built[chunk] = Tree(label, [built.pop(child) for child in children[chunk]])
        return Forest([built[root] for root in children[-1]]), order

    def _arranged(self, item: Any) -> tuple[Tree | Forest, list[int] | None]:
        return (item, None) if _is_arranged(item) else self._arrange(parse([item])[0])

    def _item(self, value: Any) -> Tree | Forest:
        return self._arranged(value)[0]

    def _sort(self, head: int, children: list[list[int]], labels: list[Bunsetsu]) -> None:
        def whole(child: int) -> list[tuple[Bunsetsu, int]]:
            return [(labels[k], len(children[k])) for k in _postorder(children, child)]

        reach = math.inf if self.sort_within is None else self.sort_within
        places = [k for k, child in enumerate(children[head]) if abs(head - child) <= reach]
        near = sorted([children[head][k] for k in places], key=labels.__getitem__)
        ordered: list[int] = []
        for _, equal in groupby(near, labels.__getitem__):
            tied = list(equal)
            ordered += sorted(tied, key=whole) if len(tied) > 1 else tied
        for place, child in zip(places, ordered, strict=True):
            children[head][place] = child

    def _corpus(self, items: Iterable[Any]) -> Corpus:
        if isinstance(items, Corpus) and all(isinstance(x, Bunsetsu) for x in items.vocabulary):
            return items
        require_collection(items)
        given = list(items)
        parsed = iter(parse(item for item in given if not _is_arranged(item)))
        return Corpus(x if _is_arranged(x) else self._arrange(next(parsed))[0] for x in given)

    @fill_docstring
    def trees(self, sentences: Iterable[Sentence | str]) -> Corpus:
        """Make the forests that this measure compares.

        Parameters
        ----------
        $sentences

        Returns
        -------
        Corpus
            One item for each text, labelled by ``Bunsetsu``. Pass it in place of the sentences,
            to save parsing and sorting them again.
        """
        return self._corpus(sentences)

    @property
    def _discount(self) -> float:
        return _MOVE_DISCOUNT if self.move else 1

    def _describe(self, label: Any) -> Description:
        if not isinstance(label, Bunsetsu):
            raise TypeError("expected Japanese text or a Sentence, not Tree")
        weight = float(self.base)
        if self.tfidf:
            if self.weights is None:
                raise ValueError("TF-IDF weights need a collection: use measure.fit(sentences)")
            weight *= self.weights.get(label.key, self.weights[None])
        return Description(
            weight, (label.pos, label.word, label.function_pos), (label.word, label.copy)
        )


def _is_arranged(item: object) -> bool:
    """Whether it came from ``SentenceDistance.trees``."""
    return isinstance(item, Tree | Forest) and all(
        isinstance(node.label, Bunsetsu) for node in item.preorder()
    )


def _postorder(children: list[list[int]], top: int) -> list[int]:
    """The chunks of one subtree, or for -1 of them all."""
    pending, order = list(children[-1]) if top < 0 else [top], []
    while pending:
        order.append(pending.pop())
        pending += children[order[-1]]
    return order[::-1]
