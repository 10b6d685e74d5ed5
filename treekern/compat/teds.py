"""PubTabNet's and PaddleOCR's interface to TEDS, on ``treekern.metrics``."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from typing import Any, TypeAlias

from .._util.extras import require
from ..metrics.metric import BadTrueItem, Parsed, Unusable
from ..metrics.tables import VARIANTS, TableLabel, Teds
from ..metrics.walks import markup_of, walk_table
from .apted.helpers import Tree

etree = require("lxml.etree", "teds")

Html: TypeAlias = str | bytes | None

_CELL_TAGS = VARIANTS["pubtabnet"].cell_tags


class _Published(Teds):
    """As in the original, Markdown is no table, and a true item without a table scores 0."""

    def _as_html(self, text: str) -> str:
        return text

    def _true_tree(self, index: int, true: Any) -> Parsed:
        try:
            return super()._true_tree(index, true)
        except BadTrueItem as error:
            raise Unusable("unparsable", error.cause) from None


class TableTree(Tree):
    """An element of a table, for apted. Only a ``td`` has spans, and its tokens as ``content``."""

    def __init__(
        self,
        tag: str,
        colspan: int | None = None,
        rowspan: int | None = None,
        content: list[str] | None = None,
        *children: TableTree,
    ) -> None:
        super().__init__(tag, *children)
        self.tag, self.colspan, self.rowspan, self.content = tag, colspan, rowspan, content

    def bracket(self) -> str:
        own = f'"tag": {self.tag}'
        if self.tag in _CELL_TAGS:
            own += f', "colspan": {self.colspan}, "rowspan": {self.rowspan}, "text": {self.content}'
        return "{" + own + "".join(child.bracket() for child in self.children) + "}"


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
    TypeError
        If an argument, here or of a method, has the wrong shape.

    Examples
    --------
    >>> from treekern.compat.teds import TEDS
    >>> true = "<table><tr><td>abcd</td></tr></table>"
    >>> found = "<table><tr><td>abcx</td></tr></table>"
    >>> TEDS().evaluate(found, true)
    0.875
    >>> TEDS(structure_only=True).batch_evaluate({"page": found}, {"page": {"html": true}})
    {'page': 1.0}
    >>> TEDS().batch_evaluate_html([found, None], [true, true])
    [0.875, 0.0]
    >>> from lxml import html
    >>> scorer, cell = TEDS(), html.fromstring(true).find(".//td")
    >>> scorer.load_html_tree(cell).content
    ['a', 'b', 'c', 'd']
    >>> scorer.tokenize(cell)
    >>> scorer.__tokens__
    ['<td>', 'a', 'b', 'c', 'd', '</td>']
    """

    def __init__(
        self,
        structure_only: bool = False,
        n_jobs: int = 1,
        ignore_nodes: Iterable[str] | None = None,
    ) -> None:
        if n_jobs < 1:
            raise ValueError(f"n_jobs must be at least 1, not {n_jobs}")
        if isinstance(ignore_nodes, str):
            raise TypeError(f"ignore_nodes must be a list of tags, such as [{ignore_nodes!r}]")
        self.structure_only, self.n_jobs, self.ignore_nodes = structure_only, n_jobs, ignore_nodes
        self.__tokens__: list[str] = []

    def evaluate(self, pred: Html, true: Html) -> float:
        """Score one table against the true one.

        Parameters
        ----------
        pred, true : str, bytes or None
            The HTML of the predicted table and of the true one.

        Returns
        -------
        float
            1 for equal tables, and 0 if either is missing.
        """
        return self.batch_evaluate_html([_html(pred, "pred")], [_html(true, "true")])[0]

    def batch_evaluate(
        self, pred_json: Mapping[str, Html], true_json: Mapping[str, Mapping[str, Any]]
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
        for argument, given in ("pred_json", pred_json), ("true_json", true_json):
            if not isinstance(given, Mapping):
                raise TypeError(
                    f"{argument} must be a dict by name, not {type(given).__name__}; "
                    "lists go to batch_evaluate_html"
                )
        predicted, true = [], []
        for name, entry in true_json.items():
            if not (isinstance(entry, Mapping) and "html" in entry):
                raise TypeError(f'true_json[{name!r}] must be a dict with its table under "html"')
            predicted.append(_html(pred_json.get(name), f"pred_json[{name!r}]"))
            true.append(_html(entry["html"], f'true_json[{name!r}]["html"]'))
        return dict(zip(true_json, self.batch_evaluate_html(predicted, true), strict=True))

    def batch_evaluate_html(
        self, pred_htmls: Iterable[Html], true_htmls: Iterable[Html]
    ) -> list[float]:
        """Score many tables in parallel, as PaddleOCR's ``TEDS`` does.

        Parameters
        ----------
        pred_htmls, true_htmls : iterable of str, bytes or None
            The predicted tables, and as many true ones.

        Returns
        -------
        list of float
            The score of each pair.
        """
        metric = _Published(bool(self.structure_only), "pubtabnet", self.ignore_nodes or ())
        lists = _htmls(pred_htmls, "pred_htmls"), _htmls(true_htmls, "true_htmls")
        scores: list[float] = metric.score(*lists, self.n_jobs).values.tolist()
        return scores

    def tokenize(self, node: Any) -> None:
        """Add an element's tags and characters to the list ``__tokens__``.

        Parameters
        ----------
        node : lxml element
            A cell, or an element within one.
        """
        self.__tokens__ += _tokens(markup_of(_without_comments(node), _CELL_TAGS))

    def load_html_tree(self, node: Any, parent: TableTree | None = None) -> TableTree | None:
        """Convert an element to the tree that the original gives to apted.

        Parameters
        ----------
        node : lxml element
            A table, or a part of one.
        parent : TableTree, optional
            The node that gets the tree as its last child.

        Returns
        -------
        TableTree or None
            The tree, unless it has a parent. Each node has a ``tag``, ``colspan``, ``rowspan``,
            ``content`` and ``children``.
        """
        labels, sizes, _ = walk_table(_without_comments(node), _CELL_TAGS, self.structure_only)
        waiting: list[tuple[int, TableTree]] = []  # for a parent, each with its place in postorder
        for place, (label, size) in enumerate(zip(labels, sizes, strict=True)):
            tag, colspan, rowspan, pieces = TableLabel.of(*label)
            cell = tag in _CELL_TAGS
            tree = TableTree(tag, colspan, rowspan, [*_tokens(pieces)]) if cell else TableTree(tag)
            while waiting and waiting[-1][0] > place - size:
                tree.children.insert(0, waiting.pop()[1])
            waiting.append((place, tree))
        if parent is None:
            return tree
        parent.children.append(tree)
        return None


def _html(given: Any, name: str) -> Html:
    if given is None or isinstance(given, str | bytes):
        return given
    raise TypeError(f"{name} must be one table's HTML, as str or bytes, not {type(given).__name__}")


def _htmls(given: Any, name: str) -> list[Html]:
    if isinstance(given, str | bytes | Mapping) or not isinstance(given, Iterable):
        raise TypeError(f"{name} must be a list of tables, not {type(given).__name__}")
    return [_html(item, f"{name}[{index}]") for index, item in enumerate(given)]


def _without_comments(node: Any) -> Any:
    if not etree.iselement(node):
        raise TypeError(f"node must be an element that lxml has parsed, not {type(node).__name__}")
    copy = deepcopy(node)
    etree.strip_tags(copy, etree.Comment, etree.ProcessingInstruction)
    return copy


def _tokens(pieces: Sequence[str]) -> Iterator[str]:
    for place, piece in enumerate(pieces):
        yield from [piece] if place % 2 else piece
