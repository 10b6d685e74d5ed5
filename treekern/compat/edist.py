"""The interfaces of ``edist.ted``, ``edist.uted`` and ``edist.multiprocess`` 1.2.2, in one module.

A tree is a list of nodes and a list of each node's children, numbered in any order.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from .. import Corpus, EditDistance, Forest, Tree, UnorderedDistance, cdist
from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from ..backend import from_postorder, map_by_nodes
from ._bridge import traceback_order
from .alignment import Alignment, Tuple
from .comparison import (
    ROUNDING,
    ByAsking,
    ByLabels,
    Comparison,
    Cost,
    Kind,
    UnorderedByCallbacks,
    Walked,
)
from .each_pair import each_pair
from .edist_lists import plain_costs, postorder

__all__ = [
    "Alignment",
    "Tuple",
    "pairwise_backtraces",
    "pairwise_distances",
    "pairwise_distances_symmetric",
    "standard_ted",
    "standard_ted_backtrace",
    "ted",
    "ted_backtrace",
    "uted",
    "uted_backtrace",
]

_SMALL_PAIR = 1000  # nodes


@fill_docstring
def ted(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> np.float64:
    """Compute the edit distance between two trees, as ``edist.ted.ted`` does.

    Parameters
    ----------
    $edist trees
    $delta

    Returns
    -------
    float
        The distance.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> print(edist.ted(["a", "b"], [[1], []], ["a"], [[]]))
    1.0
    """
    return np.float64(_compare(*_inputs(x_nodes, x_adj, y_nodes, y_adj), delta).distance())


@fill_docstring
def standard_ted(x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None) -> np.int64:
    """Compute the edit distance in which every edit costs 1.

    Parameters
    ----------
    $edist trees

    Returns
    -------
    int
        The distance.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> print(edist.standard_ted(["a", "b"], [[1], []], ["a"], [[]]))
    1
    """
    return np.int64(ted(x_nodes, x_adj, y_nodes, y_adj))


@fill_docstring
def ted_backtrace(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> Alignment:
    """Find which node becomes which, in a cheapest way to edit one tree into another.

    Parameters
    ----------
    $edist trees
    $delta

    Returns
    -------
    $alignment

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> list(edist.ted_backtrace(["a", "b"], [[1], []], ["a"], [[]]))
    [0 vs. 0, 1 vs. -]
    """
    # The reverse of the mirror images' postorder is the preorder.
    x, y = _inputs(x_nodes, x_adj, y_nodes, y_adj, mirrored=True)
    pairs = traceback_order(_compare(x, y, delta).mapping().partners, x[0].sizes, y[0].sizes)
    old, new = [*x[1], -1], [*y[1], -1]
    return _alignment([(old[i], new[j]) for i, j in pairs])


@fill_docstring
def standard_ted_backtrace(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None
) -> Alignment:
    """Do the same as ``ted_backtrace``, with a cost of 1 for every edit.

    Parameters
    ----------
    $edist trees

    Returns
    -------
    $alignment

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> list(edist.standard_ted_backtrace(["a"], [[]], ["a", "b"], [[1], []]))
    [0 vs. 0, - vs. 1]
    """
    return ted_backtrace(x_nodes, x_adj, y_nodes, y_adj)


@fill_docstring
def uted(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> np.float64:
    """Compute the constrained distance between two unordered trees, as ``edist.uted.uted`` does.

    Parameters
    ----------
    $edist trees
    $delta

    Returns
    -------
    float
        The distance.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> print(edist.uted(["a", "b", "c"], [[1, 2], [], []], ["a", "c", "b"], [[1, 2], [], []]))
    0.0
    """
    x, y = _inputs(x_nodes, x_adj, y_nodes, y_adj)
    small = _map_small(x[0], y[0], delta)
    return np.float64(small[1] if small else _compare(x, y, delta, UnorderedDistance).distance())


@fill_docstring
def uted_backtrace(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> Alignment:
    """Find which node becomes which, in a cheapest way to edit one unordered tree into another.

    Parameters
    ----------
    $edist trees
    $delta

    Returns
    -------
    Alignment
        A list of pairs of node indices: each node of the first tree in turn, and then the nodes
        that are inserted. -1 stands for the missing side of a deletion or an insertion.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> list(edist.uted_backtrace(["a", "b"], [[1], []], ["a", "c", "b"], [[1, 2], [], []]))
    [0 vs. 0, 1 vs. 2, - vs. 1]
    """
    x, y = _inputs(x_nodes, x_adj, y_nodes, y_adj)
    small = _map_small(x[0], y[0], delta)
    partners = small[0] if small else _compare(x, y, delta, UnorderedDistance).unordered_partners()
    pairs = sorted(zip(x[1], [-1 if w < 0 else y[1][w] for w in partners], strict=True))
    pairs += [(-1, j) for j in sorted(set(y[1]).difference(j for _, j in pairs))]
    return _alignment(pairs)


@fill_docstring
def pairwise_distances(
    Xs: Sequence[Any], Ys: Sequence[Any], dist: Cost, delta: Cost | None = None, num_jobs: int = 8
) -> Floats:
    """Compute the distance from each tree of one list to each tree of another.

    Parameters
    ----------
    Xs, Ys : sequence
        The trees, each a pair (nodes, children).
    $edist matrix

    Returns
    -------
    ndarray, shape (len(Xs), len(Ys))
        The distances.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> trees = [(["a"], [[]]), (["a", "b"], [[1], []])]
    >>> edist.pairwise_distances(trees[:1], trees, edist.ted)
    array([[0., 1.]])
    """
    if (matrix := _matrix(Xs, Ys, dist, delta, num_jobs)) is None:
        matrix = np.array(pairwise_backtraces(Xs, Ys, dist, delta, num_jobs), float)
    return matrix.reshape(len(Xs), len(Ys))


@fill_docstring
def pairwise_distances_symmetric(
    Xs: Sequence[Any], dist: Cost, delta: Cost | None = None, num_jobs: int = 8
) -> Floats:
    """Compute the distances within one list of trees, taking them to be symmetric.

    Parameters
    ----------
    Xs : sequence
        The trees, each a pair (nodes, children).
    $edist matrix

    Returns
    -------
    ndarray, shape (len(Xs), len(Xs))
        The distances for i < j, mirrored, with 0 on the diagonal.

    Raises
    ------
    $edist errors

    Examples
    --------
    >>> from treekern.compat import edist
    >>> edist.pairwise_distances_symmetric([(["a"], [[]]), (["b"], [[]])], edist.ted)
    array([[0., 1.],
           [1., 0.]])
    """
    if (matrix := _matrix(Xs, Xs, dist, delta, num_jobs)) is None:
        matrix, above = np.zeros((len(Xs), len(Xs))), np.triu_indices(len(Xs), 1)
        first, second = ([Xs[k] for k in side.tolist()] for side in above)
        matrix[above] = each_pair(_with_delta(dist, delta), first, second, num_jobs)
    upper = np.triu(matrix, 1)
    return upper + upper.T


@fill_docstring
def pairwise_backtraces(
    Xs: Sequence[Any],
    Ys: Sequence[Any],
    dist_backtrace: Cost,
    delta: Cost | None = None,
    num_jobs: int = 8,
) -> list[list[Any]]:
    """Align each tree of one list with each tree of another.

    Parameters
    ----------
    Xs, Ys : sequence
        The trees, each a pair (nodes, children).
    dist_backtrace : callable
        Aligns one pair, as ``ted_backtrace`` does.
    $delta
    num_jobs : int, default 8
        The most processes to use. A short job, or one that cannot be pickled, uses none.

    Returns
    -------
    list of list
        Entry ``[i][j]`` is the alignment of ``Xs[i]`` and ``Ys[j]``.

    Examples
    --------
    >>> from treekern.compat import edist
    >>> found = edist.pairwise_backtraces([(["a"], [[]])], [(["b"], [[]])], edist.ted_backtrace)
    >>> list(found[0][0])
    [0 vs. 0]
    """
    first, second = [x for x in Xs for _ in Ys], list(Ys) * len(Xs)
    found = each_pair(_with_delta(dist_backtrace, delta), first, second, num_jobs)
    return [found[k * len(Ys) : (k + 1) * len(Ys)] for k in range(len(Xs))]


def _with_delta(function: Cost, delta: Cost | None) -> Cost:
    return function if delta is None else partial(function, delta=delta)


def _matrix(
    Xs: Sequence[Any], Ys: Sequence[Any], dist: Cost, delta: Cost | None, num_jobs: int
) -> Floats | None:
    """None unless the distances can run as one job."""
    kind = _kind_of(dist)
    X = _corpus(Xs, delta) if kind else None
    if kind and X is not None and (Y := X if Ys is Xs else _corpus(Ys, delta)) is not None:
        measure = kind() if delta is None else _measure(delta, kind)
        with suppress(_Infinite):
            return cdist(X, Y, measure, workers=None if num_jobs == 8 else num_jobs)
    return None


def _alignment(pairs: list[tuple[int, int]]) -> Alignment:
    """In edist's own classes if the program has loaded them, as they equal no others."""
    theirs = sys.modules.get("edist.alignment")
    entry, found = (theirs.Tuple, theirs.Alignment()) if theirs else (Tuple, Alignment())
    found.extend([entry(None, i, j) for i, j in pairs])
    return found


_Input = tuple[Walked, list[int]]  # the nodes in postorder, and the caller's index of each


def _inputs(
    x_nodes: Any, x_adj: Any, y_nodes: Any, y_adj: Any, mirrored: bool = False
) -> tuple[_Input, _Input]:
    x, y = (x_nodes, x_adj) if y_nodes is None else ((x_nodes, x_adj), (y_nodes, y_adj))
    return _walk(*x, mirrored=mirrored), _walk(*y, mirrored=mirrored)


def _walk(nodes: Sequence[Any], adj: Sequence[Sequence[int]], *, mirrored: bool = False) -> _Input:
    order, sizes = postorder(len(nodes), adj, mirrored)
    return Walked([nodes[node] for node in order], sizes), order


def _map_small(a: Walked, b: Walked, delta: Cost | None) -> tuple[list[int], float] | None:
    """(the partners, the unordered distance), if preparing the costs would be most of the work."""
    if delta is None or len(a.nodes) + len(b.nodes) > _SMALL_PAIR:
        return None
    if (costs := plain_costs(delta, a.nodes, b.nodes, ROUNDING)) is None:
        return None  # the other route names the cost
    partners, a_costs, b_costs = map_by_nodes(a.sizes, b.sizes, costs)
    kept = set(partners)
    return partners, math.fsum(a_costs + [c for w, c in enumerate(b_costs) if w not in kept])


def _compare(x: _Input, y: _Input, delta: Cost | None, kind: Kind = EditDistance) -> Comparison:
    a, b = x[0], y[0]
    costs: tuple[Cost, Cost, Cost]
    if delta is None:
        try:
            return ByLabels(a, b, (a.nodes, b.nodes), (1, 1, 1), kind)
        except TypeError:  # unhashable nodes
            costs = (lambda _: 1), (lambda _: 1), (lambda old, new: int(old != new))
    else:
        costs = (lambda old: delta(old, None)), partial(delta, None), delta
    return ByAsking(a, b, costs) if kind is EditDistance else UnorderedByCallbacks(a, b, costs)


class _Infinite(Exception):
    """A rename is forbidden, which only the route for one pair allows."""


def _measure(delta: Cost, kind: Kind) -> EditDistance | UnorderedDistance:
    """For labels (type, node)."""

    def rename(old: Any, new: Any) -> Any:
        if (cost := delta(old[1], new[1])) == np.inf:
            raise _Infinite
        return 0 if -ROUNDING <= cost < 0 else cost

    return kind(lambda old: delta(old[1], None), lambda new: delta(None, new[1]), rename)


def _kind_of(dist: Cost) -> Kind | None:
    """None unless ``dist`` is a tree edit distance, ours or edist's."""
    name = getattr(dist, "__name__", "")
    modules = map(sys.modules.get, (__name__, "edist.ted", "edist.uted"))
    kinds: dict[str, Kind] = {
        "ted": EditDistance,
        "standard_ted": EditDistance,
        "uted": UnorderedDistance,
    }
    known = name in kinds and any(getattr(module, name, None) is dist for module in modules)
    return kinds[name] if known else None


def _corpus(trees: Sequence[Any], delta: Cost | None) -> Corpus | None:
    """None unless the nodes are hashable."""

    def converted(tree: Any) -> Tree | Forest:
        nodes, sizes = _walk(*tree)[0]
        # 1, 1.0 and True are equal, but `delta` may tell them apart.
        labels: list[Any] = nodes if delta is None else [(type(node), node) for node in nodes]
        return from_postorder(labels, sizes)

    with suppress(TypeError):
        return Corpus(map(converted, trees))
    return None
