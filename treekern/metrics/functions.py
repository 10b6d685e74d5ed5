"""The metrics as functions of two lists."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from .code import Tsed
from .records import JsonAccuracy
from .tables import Teds


@fill_docstring
def teds(
    predicted: Iterable[str | bytes | None],
    true: Iterable[str | bytes],
    structure_only: bool = False,
    variant: str | None = None,
    *,
    workers: int | None = None,
) -> Floats:
    """Score predicted tables by TEDS, the tree-edit-distance-based similarity.

    The score is 1 - d / n, where d is the edit distance between the tables' trees, and n counts
    the elements below the larger table. Changing a cell costs the share of its characters that
    change. It needs the ``teds`` extra.

    Parameters
    ----------
    predicted, true : iterable of str or bytes
        Tables in HTML or Markdown. Of an item with several, the first counts.
    structure_only : bool, default False
        Ignore the cells' content.
    variant : {"pubtabnet", "paddleocr", "docling-eval"}, optional
        Give that program's numbers, which can fall below 0. By default a ``th`` is a cell like a
        ``td``, and a flood of tags within cells cannot lift the score to 1.
    $workers

    Returns
    -------
    ndarray of float
        From 0 to 1 for each pair. A prediction that is missing or holds no table scores 0.

    Raises
    ------
    ValueError
        If a true item holds no table, the lengths differ, or the variant is unknown.
    TypeError
        If ``structure_only`` is not a bool.

    Examples
    --------
    >>> from treekern import metrics
    >>> true = "<table><tr><td>abcd</td></tr></table>"
    >>> metrics.teds(["<table><tr><td>abcx</td></tr></table>", None], [true, true]).tolist()
    [0.875, 0.0]
    """
    return Teds(structure_only, variant).score(predicted, true, workers).values


@fill_docstring
def json_accuracy(
    predicted: Iterable[Any],
    true: Iterable[Any],
    ordered: bool = True,
    *,
    workers: int | None = None,
) -> Floats:
    """Score predicted JSON by Donut's accuracy.

    The score is 1 - d / n, where d is the edit distance, and n is the cost of building the true
    item from nothing. A key costs 1, and a value 1 for each character, so a typo costs less than
    a wrong value. The order of keys is free.

    Parameters
    ----------
    predicted, true : iterable
        Parsed values, or JSON text, which may have prose or a code fence around it.
    ordered : bool, default True
        Whether the order of a list's items counts, as it does in Donut.
    $workers

    Returns
    -------
    ndarray of float
        From 0 to 1 for each pair. A prediction that is missing or is not JSON scores 0.

    Raises
    ------
    ValueError
        If a true item is not JSON or holds no value, or the lengths differ.
    TypeError
        If ``ordered`` is not a bool.

    Examples
    --------
    >>> from treekern import metrics
    >>> metrics.json_accuracy(['{"name": "tee"}', "{oops"], [{"name": "tea"}] * 2).tolist()
    [0.75, 0.0]
    """
    return JsonAccuracy(ordered).score(predicted, true, workers).values


@fill_docstring
def tsed(
    predicted: Iterable[str | bytes | None],
    true: Iterable[str | bytes],
    language: Any,
    *,
    workers: int | None = None,
) -> Floats:
    """Score predicted source code by TSED, as the ``tsed`` package does with weights of 1.

    The score is 1 - d / n, where d is the edit distance between the syntax trees, and n counts
    the nodes of the larger. Names, values and operators play no part. It needs the ``code`` extra.

    Parameters
    ----------
    predicted, true : iterable of str or bytes
        Source code, or chat with the code in a Markdown fence.
        A syntax error becomes a node of the tree.
    language : str or tree_sitter.Language
        A grammar, or its name. ``"python"`` comes with the extra; for another, such as
        ``"java"``, run ``pip install tree-sitter-java``.
    $workers

    Returns
    -------
    ndarray of float
        From 0 to 1 for each pair. A prediction that is missing or empty scores 0.

    Raises
    ------
    ValueError
        If a true item is missing or empty, or the lengths differ.
    ImportError
        If the language's grammar is not installed.

    Examples
    --------
    >>> from treekern import metrics
    >>> metrics.tsed(["y = 2", "x = a"], ["x = 1", "x = 1"], "python").tolist()
    [1.0, 0.8]
    """
    return Tsed(language).score(predicted, true, workers).values
