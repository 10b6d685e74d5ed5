"""The information of dependency arcs, and the weighted trees that the style kernel compares."""

from __future__ import annotations

import gzip
import json
import math
import os
from collections.abc import Iterable, Mapping
from functools import cache
from importlib.resources import as_file, files
from typing import Any, Literal, TypeAlias

from .. import Corpus
from .._util.atomic import atomic_file
from .._util.checks import check_choice
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..backend import Sentence, Text, corpus_from_arities
from ._reduction import arc_kinds, reduced_forms, style_nodes
from .parser import parse

Kind: TypeAlias = tuple[str, str, int]  # the dependent's reduced form, the head's, distance group
By: TypeAlias = Literal["count", "score"]

_FORMAT, _VERSION = "treekern arc probabilities", 1
_SMOOTHING = 0.5


@fill_docstring
@public("treekern.ja")
class ArcProbabilities:
    """How common each kind of dependency arc is, so that rare ones can count for more.

    A kind is a tuple: the dependent's reduced form (see ``reduce``), the head's, and their
    ``distance_group``. ``table[kind]`` is its share of a corpus. Half an arc is added to every
    kind, and to one more that stands for any unseen kind. Get a table from ``default``, ``fit``
    or ``load``.

    Parameters
    ----------
    tallies : mapping
        For each kind, its count and the sum of the parser's scores for it.
    $arcs by

    Raises
    ------
    ValueError
        If there are no arcs, or ``by`` is unknown.

    Examples
    --------
    >>> from treekern import ja
    >>> table = ja.ArcProbabilities.fit(["雨が降った。"])
    >>> round(table["nが", "v", 0], 2), table.bits(("nを", "v", 0))
    (0.75, 2.0)
    >>> table.counted_by("score").save("arcs.json")
    >>> ja.ArcProbabilities.load("arcs.json").by
    'score'
    >>> ja.ArcProbabilities.default().by
    'count'
    """

    def __init__(self, tallies: Mapping[Kind, tuple[float, float]], by: By = "count") -> None:
        check_choice("by", by, ("count", "score"))
        if not tallies:
            raise ValueError("there are no arcs to count: no sentence has two chunks")
        self.by, self._tallies = by, dict(tallies)
        amounts = {kind: tally[by == "score"] for kind, tally in tallies.items()}
        total = math.fsum(amounts.values()) + _SMOOTHING * (len(amounts) + 1)
        self._bits = {kind: math.log2(total / (n + _SMOOTHING)) for kind, n in amounts.items()}
        self._unseen_bits = math.log2(total / _SMOOTHING)

    @classmethod
    @fill_docstring
    def fit(cls, sentences: Iterable[Sentence | str], by: By = "count") -> ArcProbabilities:
        """Count the arcs of a corpus.

        Parameters
        ----------
        $sentences
        $arcs by

        Returns
        -------
        ArcProbabilities
            The table for that corpus.

        Raises
        ------
        ValueError
            If no sentence has two chunks.
        """
        tallies: dict[Kind, tuple[float, float]] = {}
        for sentence in parse(sentences):
            kinds = arc_kinds(sentence.chunks, reduced_forms(sentence.chunks))
            for chunk, kind in zip(sentence.chunks, kinds, strict=True):
                if kind:
                    count, score = tallies.get(kind, (0, 0))
                    tallies[kind] = count + 1, score + chunk.probability
        return cls(tallies, by)

    def counted_by(self, by: By) -> ArcProbabilities:
        """Give the same corpus's table, by count or by score.

        Parameters
        ----------
        by : {"count", "score"}
            Count each arc as 1, or as the parser's probability that it is right.

        Returns
        -------
        ArcProbabilities
            This table if it is already so, or else a new one.
        """
        return self if by == self.by else ArcProbabilities(self._tallies, by)

    def bits(self, kind: Kind) -> float:
        """Give the information of a kind of arc.

        Parameters
        ----------
        kind : (str, str, int)
            The dependent's reduced form, the head's, and the distance group.

        Returns
        -------
        float
            -log2 of its probability. This is finite for an unseen kind too.
        """
        return self._bits.get(kind, self._unseen_bits)

    def __getitem__(self, kind: Kind) -> float:
        return float(2 ** -self.bits(kind))

    __iter__ = None  # every kind has a probability, so there is no end to them

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the table as JSON, for ``load``.

        Parameters
        ----------
        path : str or path
            The file, which is gzipped if its name ends in ``.gz``.

        Raises
        ------
        OSError
            If the file cannot be written.
        """
        arcs = [[*kind, *tally] for kind, tally in sorted(self._tallies.items())]
        table = {"format": _FORMAT, "version": _VERSION, "by": self.by, "arcs": arcs}
        data = json.dumps(table, ensure_ascii=False, separators=(",", ":")).encode()
        with atomic_file(path) as file:
            file.write(gzip.compress(data, mtime=0) if str(path).lower().endswith(".gz") else data)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> ArcProbabilities:
        """Read a table that ``save`` wrote.

        Parameters
        ----------
        path : str or path
            The file.

        Returns
        -------
        ArcProbabilities
            The table.

        Raises
        ------
        FormatError
            If the file is no such table, is damaged, or comes from a newer treekern.
        OSError
            If the file cannot be read.
        """
        text = Text.load(path)
        try:
            table = json.loads(text.content)
        except json.JSONDecodeError as error:
            raise text.error(error.lineno, f"this is not JSON: {error.msg}") from None
        if not isinstance(table, dict) or table.get("format") != _FORMAT:
            raise text.error(1, "this is not a table that ArcProbabilities.save wrote")
        if table.get("version") != _VERSION:
            raise text.error(1, f"this table is in format {table.get('version')}; upgrade treekern")
        try:
            return cls(dict(map(_entry, table["arcs"])), table["by"])
        except (KeyError, TypeError, ValueError) as error:
            raise text.error(1, f"this table is damaged: {error}") from None

    @staticmethod
    @fill_docstring
    def default(by: By = "count") -> ArcProbabilities:
        """Give the built-in table, from two treebanks' text and 166 works of Aozora Bunko.

        Parameters
        ----------
        $arcs by

        Returns
        -------
        ArcProbabilities
            The table.
        """
        return _shipped().counted_by(by)


@cache
def _shipped() -> ArcProbabilities:
    with as_file(files(__package__) / "data/arcs.json.gz") as path:
        return ArcProbabilities.load(path)


def _entry(row: list[Any]) -> tuple[Kind, tuple[float, float]]:
    dependent, head, group, count, score = row
    if not (0 <= count < math.inf and 0 <= score < math.inf):
        raise ValueError(f"the amounts of {row} must be finite and not negative")
    return (dependent, head, group), (count, score)


@fill_docstring
def style_trees(
    sentences: Iterable[Sentence | str],
    probabilities: ArcProbabilities | None = None,
    encoding: Literal["arcs", "heads"] = "arcs",
) -> Corpus:
    """Turn sentences into trees of their syntax alone, for ``InformationKernel(None)``.

    Parameters
    ----------
    $sentences
    $arc probabilities
    $arc encoding

    Returns
    -------
    Corpus
        One item for each sentence. Labels are reduced forms, and weights are the arcs' bits.

    Raises
    ------
    ValueError
        If ``encoding`` is unknown.

    Examples
    --------
    >>> from treekern import ja
    >>> print(ja.style_trees(["私は本を読んだ。"])[0])
    {v{nは}{v{nを}{v}}}
    """
    check_choice("encoding", encoding, ("arcs", "heads"))
    table = probabilities or ArcProbabilities.default()
    vocabulary, labels, arities, weights, offsets = style_nodes(
        parse(sentences), table._bits, table._unseen_bits, encoding == "heads"
    )
    firsts = [len(labels) - offset for offset in offsets[::-1]]
    return corpus_from_arities(vocabulary, labels[::-1], arities[::-1], firsts, weights[::-1])
