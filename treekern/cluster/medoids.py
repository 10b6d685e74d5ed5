"""k-medoids, and the F-measure."""

from __future__ import annotations

import math
import operator
from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from .._util.arrays import Floats, Int64s
from .._util.checks import check_choice
from .._util.public import public
from .swaps import swap_medoids

Method = Literal["swap", "alternate"]
_RESTARTS = 5


@public()
@dataclass(frozen=True, eq=False)
class Clustering:
    """Items divided into clusters, as ``kmedoids`` returns them.

    Attributes
    ----------
    labels : ndarray of int
        For each item, the number of its cluster, from 0. ``ja.cluster`` gives -1 to an item that
        shares nothing with any medoid.
    medoids : ndarray of int
        For each cluster, the index of its medoid: the item at its centre.
    cost : float
        The sum of the distances from each item to its medoid.

    Examples
    --------
    >>> clusters = tk.kmedoids(tk.pdist(["{a}", "{a{b}}", "{a{b}{c}}"]), 1)
    >>> clusters.labels, clusters.medoids, clusters.cost
    (array([0, 0, 0]), array([1]), 2.0)
    """

    labels: Int64s  # per item: its cluster
    medoids: Int64s  # per cluster: the item at its centre
    cost: float  # the summed distance from each item to its medoid


def kmedoids(
    D: ArrayLike,
    k: int | Sequence[int] | Int64s,
    seed: int | None = 0,
    *,
    method: Method | None = None,
) -> Clustering:
    """Divide items into clusters by their distances, each around a central item, its medoid.

    Parameters
    ----------
    D : array_like
        The distances: a square matrix as from ``cdist``, or condensed as from ``pdist``.
        ``D[i, m]`` is the distance from item ``i`` to medoid ``m``.
    k : int or sequence of int
        The number of clusters, in which case the best of five searches from random starts is
        kept. Or the indices of the medoids to start from.
    seed : int or None, default 0
        Seeds the random choices. None gives other ones on each call.
    method : {"swap", "alternate"}, optional
        ``"swap"`` is FasterPAM, which exchanges medoids for other items while that lowers the
        cost; it is the default for a number ``k``. ``"alternate"`` assigns the items and
        re-centres the clusters in turn; it is the default for given medoids.

    Returns
    -------
    Clustering
        The ``labels``, ``medoids`` and ``cost``. A lower cost may exist, as the search is local.

    Raises
    ------
    ValueError
        If ``D`` has another shape or a value that is negative or not finite, ``k`` is not from
        1 to the number of items, or the given medoids are not distinct items.

    Examples
    --------
    >>> D = tk.pdist(["{a}", "{a{b}}", "{x{y}{y}{y}}", "{x{y}{y}}"])
    >>> tk.kmedoids(D, 2).labels
    array([0, 0, 1, 1])
    """
    costs = _by_medoid(D)
    n, rng, counted = len(costs), np.random.default_rng(seed), np.ndim(k) == 0
    if counted:
        count = checked_count(operator.index(k), n)  # type: ignore[arg-type]
        starts = [rng.choice(n, count, replace=False) for _ in range(_RESTARTS)]
    else:
        starts = [checked_medoids(k, n)]
    method = method or ("swap" if counted else "alternate")
    check_choice("method", method, ("swap", "alternate"))

    def search(medoids: Int64s) -> Clustering:
        if method == "alternate" or len(medoids) == 1:
            return _alternate(costs, medoids)
        swap_medoids(costs, medoids, rng.permutation(n))
        return _assign(costs, np.sort(medoids) if counted else medoids)

    return min(map(search, starts), key=lambda clustering: clustering.cost)


def checked_count(count: int, n: int) -> int:
    if not 1 <= count <= n:
        raise ValueError(f"cannot make {count} clusters of {n} items")
    return count


def checked_medoids(given: ArrayLike, n: int) -> Int64s:
    medoids = [operator.index(item) for item in np.asarray(given).tolist()]
    if not 0 < len(medoids) == len({m for m in medoids if 0 <= m < n}):
        raise ValueError(f"the initial medoids must be distinct indices below {n}")
    return np.array(medoids, np.int64)


def _by_medoid(D: ArrayLike) -> Floats:
    given = np.asarray(D, np.float64)
    if not (given.min(initial=0) >= 0 and given.max(initial=0) < np.inf):
        raise ValueError("distances must be finite and not negative")
    if given.ndim == 2 and given.shape[0] == given.shape[1]:
        return np.ascontiguousarray(given if np.array_equal(given, given.T) else given.T)
    n = (1 + math.isqrt(1 + 8 * given.size)) // 2
    if given.shape != (n * (n - 1) // 2,):
        raise ValueError(f"distances must be square or condensed, unlike the shape {given.shape}")
    square, at = np.zeros((n, n)), 0
    for row in range(n):
        square[row, row + 1 :] = square[row + 1 :, row] = given[at : at + n - row - 1]
        at += n - row - 1
    return square


def _assign(costs: Floats, medoids: Int64s) -> Clustering:
    labels = costs[medoids].argmin(axis=0)
    labels[medoids] = np.arange(len(medoids))  # so that equal medoids leave no cluster empty
    return Clustering(labels, medoids, float(costs[medoids[labels], np.arange(len(costs))].sum()))


def _alternate(costs: Floats, medoids: Int64s) -> Clustering:
    current = _assign(costs, medoids)
    while True:
        medoids = current.medoids.copy()
        for cluster, medoid in enumerate(current.medoids):
            members = np.flatnonzero(current.labels == cluster)
            sums = costs[np.ix_(members, members)].sum(axis=1)
            if sums.min() < sums[members == medoid][0] * (1 - 1e-12):
                medoids[cluster] = members[sums.argmin()]
        following = _assign(costs, medoids)
        if following.cost >= current.cost:
            return current
        current = following


def f_measure(groups: Iterable[Hashable], labels: Iterable[Hashable]) -> float:
    """Score a clustering against the true groups.

    Each true group takes its best F score (the harmonic mean of precision and recall) over the
    clusters. These are averaged, weighted by the sizes of the groups.

    Parameters
    ----------
    groups : iterable
        Each item's true group, as any hashable value.
    labels : iterable
        Each item's cluster.

    Returns
    -------
    float
        Above 0, and 1 for a perfect match.

    Raises
    ------
    ValueError
        If the two are empty or differ in length.

    Examples
    --------
    >>> tk.f_measure(["cat", "cat", "dog", "dog"], [1, 1, 0, 0])
    1.0
    >>> round(tk.f_measure(["cat", "cat", "dog", "dog"], [0, 0, 0, 0]), 2)
    0.67
    """
    groups, labels = list(groups), list(labels)
    if not 0 < len(groups) == len(labels):
        raise ValueError(f"got {len(groups)} true groups for {len(labels)} labels")
    group_sizes, cluster_sizes = Counter(groups), Counter(labels)
    best: dict[Hashable, float] = {}
    for (group, cluster), both in Counter(zip(groups, labels, strict=True)).items():
        score = 2 * both / (group_sizes[group] + cluster_sizes[cluster])
        best[group] = max(score, best.get(group, 0))
    return math.fsum(score * group_sizes[group] for group, score in best.items()) / len(groups)
