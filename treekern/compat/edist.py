"""The interfaces of ``edist.ted`` and ``edist.multiprocess``, version 1.2.2, in one module.

A tree is a list of nodes and a list of each node's children, numbered in any order.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from .. import Corpus, EditDistance, Forest, Tree, cdist
from .._util.arrays import Floats
from ..backend import from_postorder
from .alignment import Alignment, Tuple
from .comparison import ROUNDING, ByCallbacks, ByLabels, Comparison, Cost, Walked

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
]


def ted(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> np.float64:
    """``delta(x, None)`` deletes x, and ``delta(None, y)`` inserts y."""
    return np.float64(_compare(*_inputs(x_nodes, x_adj, y_nodes, y_adj), delta).distance())


def standard_ted(x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None) -> np.int64:
    return np.int64(ted(x_nodes, x_adj, y_nodes, y_adj))


def ted_backtrace(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None, delta: Cost | None = None
) -> Alignment:
    """Every node of both trees, in preorder."""
    # The reverse of the mirror images' postorder is the preorder.
    x, y = _inputs(x_nodes, x_adj, y_nodes, y_adj, mirrored=True)
    alignment = Alignment()
    for i, j, _ in reversed(list(_compare(x, y, delta).pairs())):
        alignment.append_tuple(-1 if i is None else x[1][i], -1 if j is None else y[1][j])
    return alignment


def standard_ted_backtrace(
    x_nodes: Any, x_adj: Any, y_nodes: Any = None, y_adj: Any = None
) -> Alignment:
    return ted_backtrace(x_nodes, x_adj, y_nodes, y_adj)


def pairwise_distances(
    Xs: Sequence[Any], Ys: Sequence[Any], dist: Cost, delta: Cost | None = None, num_jobs: int = 8
) -> Floats:
    """A tree edit distance runs as one parallel matrix. Any other ``dist`` goes pair by pair."""
    X = _corpus(Xs, dist, delta)
    if X is not None and (Y := X if Ys is Xs else _corpus(Ys, dist, delta)) is not None:
        measure = None if delta is None else _measure(delta)
        with suppress(_Infinite):
            return cdist(X, Y, measure, workers=None if num_jobs == 8 else num_jobs)
    return np.array(pairwise_backtraces(Xs, Ys, dist, delta), float).reshape(len(Xs), len(Ys))


def pairwise_distances_symmetric(
    Xs: Sequence[Any], dist: Cost, delta: Cost | None = None, num_jobs: int = 8
) -> Floats:
    upper = np.triu(pairwise_distances(Xs, Xs, dist, delta, num_jobs), 1)
    return upper + upper.T


def pairwise_backtraces(
    Xs: Sequence[Any],
    Ys: Sequence[Any],
    dist_backtrace: Cost,
    delta: Cost | None = None,
    num_jobs: int = 8,
) -> list[list[Any]]:
    options = {} if delta is None else {"delta": delta}
    return [[dist_backtrace(x, y, **options) for y in Ys] for x in Xs]


_Input = tuple[Walked, list[int]]  # the nodes in postorder, and the caller's index of each


def _inputs(
    x_nodes: Any, x_adj: Any, y_nodes: Any, y_adj: Any, mirrored: bool = False
) -> tuple[_Input, _Input]:
    x, y = (x_nodes, x_adj) if y_nodes is None else ((x_nodes, x_adj), (y_nodes, y_adj))
    return _walk(*x, mirrored=mirrored), _walk(*y, mirrored=mirrored)


def _walk(nodes: Sequence[Any], adj: Sequence[Sequence[int]], *, mirrored: bool = False) -> _Input:
    children = [child for row in adj for child in row]
    roots = sorted(set(range(len(nodes))).difference(children))
    step = -1 if mirrored else 1
    if len(adj) == len(nodes) == len(roots) + len(children):
        order, sizes = Walked.of(roots[::step], lambda node: adj[node][::step])
        if len(order) == len(nodes):
            return Walked([nodes[node] for node in order], sizes), order
    raise ValueError("the adjacency list is no tree: each node must be a child at most once")


def _compare(x: _Input, y: _Input, delta: Cost | None) -> Comparison:
    a, b = x[0], y[0]
    if delta is not None:
        return ByCallbacks(
            a, b, (lambda old: delta(old, None), lambda new: delta(None, new), delta)
        )
    with suppress(TypeError):  # unhashable nodes
        return ByLabels(a, b, (a.nodes, b.nodes), (1, 1, 1))
    return ByCallbacks(a, b, (lambda _: 1, lambda _: 1, lambda old, new: int(old != new)))


class _Infinite(Exception):
    """A rename is forbidden, which only the route for one pair allows."""


def _measure(delta: Cost) -> EditDistance:
    """For labels (type, node)."""

    def rename(old: Any, new: Any) -> Any:
        if (cost := delta(old[1], new[1])) == np.inf:
            raise _Infinite
        return 0 if -ROUNDING <= cost < 0 else cost

    return EditDistance(lambda old: delta(old[1], None), lambda new: delta(None, new[1]), rename)


def _corpus(trees: Sequence[Any], dist: Cost, delta: Cost | None) -> Corpus | None:
    """None unless ``dist`` is a tree edit distance, ours or edist's, and the nodes are hashable."""

    def converted(tree: Any) -> Tree | Forest:
        nodes, sizes = _walk(*tree)[0]
        # 1, 1.0 and True are equal, but `delta` may tell them apart.
        labels: list[Any] = nodes if delta is None else [(type(node), node) for node in nodes]
        return from_postorder(labels, sizes)

    module, name = getattr(dist, "__module__", None), getattr(dist, "__name__", None)
    if module in (__name__, "edist.ted") and name in ("ted", "standard_ted"):
        with suppress(TypeError):
            return Corpus(map(converted, trees))
    return None
