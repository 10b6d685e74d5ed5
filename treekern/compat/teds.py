"""TEDS, the tree-edit-distance-based similarity of two HTML tables (Zhong and others)."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import EditDistance, Forest, Tree, Vectorized, paired
from .._util.arrays import Floats
from .._util.extras import require
from ..backend import from_postorder
from .comparison import Walked

etree = require("lxml.etree", "teds")
process = require("rapidfuzz.process", "teds")
levenshtein = require("rapidfuzz.distance", "teds").Levenshtein

_SPAN = re.compile(r"\s*\+?(\d{1,9})")


class _Label(NamedTuple):
    kind: Any  # the tag, with a cell's spans
    tokens: str  # one character for each


class TEDS:
    """Score how alike two HTML tables are, as PubTabNet's ``TEDS`` does.

    The score is 1 - d / n, where d is the edit distance between the tables' trees, and n counts
    the elements below the larger table. It needs the ``teds`` extra.

    Parameters
    ----------
    structure_only : bool, default False
        Ignore the cells' content.
    n_jobs : int, default 1
        The number of threads.
    ignore_nodes : iterable of str, optional
        Tags to drop, such as ``"b"``. Their content stays.

    Raises
    ------
    ValueError
        If ``n_jobs`` is below 1.

    Examples
    --------
    >>> from treekern.compat.teds import TEDS
    >>> true = "<table><tr><td>abcd</td></tr></table>"
    >>> found = "<table><tr><td>abcx</td></tr></table>"
    >>> TEDS().evaluate(found, true)
    0.875
    >>> TEDS(structure_only=True).batch_evaluate({"page": found}, {"page": {"html": true}})
    {'page': 1.0}
    """

    def __init__(
        self,
        structure_only: bool = False,
        n_jobs: int = 1,
        ignore_nodes: Iterable[str] | None = None,
    ) -> None:
        if n_jobs < 1:
            raise ValueError(f"n_jobs must be at least 1, not {n_jobs}")
        self.structure_only, self.n_jobs, self.ignore_nodes = structure_only, n_jobs, ignore_nodes

    def evaluate(self, pred: str | None, true: str | None) -> float:
        """Score one table against the true one.

        Parameters
        ----------
        pred, true : str or None
            The HTML of the predicted table and of the true one.

        Returns
        -------
        float
            1 for equal tables, and 0 if either is missing.
        """
        return self._scores([(pred, true)])[0]

    def batch_evaluate(
        self, pred_json: Mapping[str, str], true_json: Mapping[str, Mapping[str, Any]]
    ) -> dict[str, float]:
        """Score many tables, in parallel.

        Parameters
        ----------
        pred_json : mapping
            Each predicted table's HTML, by name.
        true_json : mapping
            For each name, a dict that holds the true table under ``"html"``.

        Returns
        -------
        dict
            The score for each name of ``true_json``. One that ``pred_json`` lacks scores 0.
        """
        pairs = [(pred_json.get(name), true["html"]) for name, true in true_json.items()]
        return dict(zip(true_json, self._scores(pairs), strict=True))

    def _scores(self, pairs: Sequence[tuple[str | None, str | None]]) -> list[float]:
        tags: dict[str, str] = {}
        tables = [[self._table(html, tags) for html in pair] for pair in pairs]
        both = [(k, pred, true) for k, (pred, true) in enumerate(tables) if pred and true]
        X, Y = [pred[0] for _, pred, _ in both], [true[0] for _, _, true in both]
        distances = paired(X, Y, EditDistance(rename=Vectorized(_renames)), workers=self.n_jobs)
        scores = [0.0] * len(pairs)
        for (k, pred, true), distance in zip(both, distances.tolist(), strict=True):
            scores[k] = 1 - distance / max(pred[1], true[1], 1)
        return scores

    def _table(self, html: str | None, tags: dict[str, str]) -> tuple[Tree | Forest, int] | None:
        """The table's tree, and the number of elements below it."""
        parser = etree.HTMLParser(remove_comments=True, remove_pis=True, encoding="utf-8")
        document = etree.fromstring(html.encode(errors="replace"), parser) if html else None
        found = (
            [] if document is None else document.xpath("body/table") or document.xpath("//table")
        )
        if not found:
            return None
        etree.strip_tags(found[0], *(self.ignore_nodes or ()))
        nodes, sizes = Walked.of(found[:1], lambda node: () if node.tag == "td" else node)
        labels = [
            self._cell(node, tags) if node.tag == "td" else _Label(node.tag, "") for node in nodes
        ]
        return from_postorder(labels, sizes), int(found[0].xpath("count(.//*)"))

    def _cell(self, cell: Any, tags: dict[str, str]) -> _Label:
        kind = _span(cell.get("colspan")), _span(cell.get("rowspan"))
        if self.structure_only or not len(cell):
            return _Label(kind, "" if self.structure_only else cell.text or "")
        tokens = []
        for event, node in etree.iterwalk(cell, ("start", "end")):
            opens = event == "start"
            # The published metric gives <unk> no closing token, and drops what follows an inner td.
            if node is not cell and (opens or node.tag != "unk"):
                # Surrogates are in no parsed text, so they can stand for tags.
                spare = 0xD800 + len(tags) if len(tags) < 2048 else 0x100000 + len(tags) % 0xFFFE
                tokens.append(tags.setdefault(event + node.tag, chr(spare)))
            tokens.append((node.text if opens else node.tail if node.tag != "td" else "") or "")
        return _Label(kind, "".join(tokens))


def _span(value: str | None) -> int:
    number = _SPAN.match(value) if value else None
    return int(number[1]) if number else 1


def _renames(old: list[_Label], new: list[_Label]) -> Floats:
    texts = ([label.tokens for label in labels] for labels in (old, new))
    costs: Floats = process.cdist(*texts, scorer=levenshtein.normalized_distance, dtype=np.float64)
    ids: dict[Any, int] = {}
    kinds = ([ids.setdefault(label.kind, len(ids)) for label in labels] for labels in (old, new))
    costs[np.not_equal.outer(*kinds)] = 1
    return costs
