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

_RESTARTS = 5


@public()
@dataclass(frozen=True, eq=False)
class Clustering:
    labels: Int64s  # per item: its cluster
    medoids: Int64s  # per cluster: the item at its centre
    cost: float  # the summed distance from each item to its medoid


def kmedoids(
    D: ArrayLike,
    k: int | Sequence[int] | Int64s,
    seed: int | None = 0,
    *,
    method: Literal["swap", "alternate"] | None = None,
) -> Clustering:
    """Cluster items by their distances, square or condensed. ``D[i, m]`` is from item to medoid.

    With a number ``k``, this keeps the best of five FasterPAM searches from seeded random starts.
    With a list of initial medoids, it alternates between assigning items and re-centring clusters.
    ``method`` chooses the other search.
    """
    costs = _by_medoid(D)
    n, rng, counted = len(costs), np.random.default_rng(seed), np.ndim(k) == 0
    if counted:
        count = operator.index(k)  # type: ignore[arg-type]
        if not 1 <= count <= n:
            raise ValueError(f"cannot make {count} clusters of {n} items")
        starts = [rng.choice(n, count, replace=False) for _ in range(_RESTARTS)]
    else:
        starts = [np.array([operator.index(item) for item in np.asarray(k).tolist()], np.int64)]
        if not 0 < len(starts[0]) == len({m for m in starts[0].tolist() if 0 <= m < n}):
            raise ValueError(f"the initial medoids must be distinct indices below {n}")
    method = method or ("swap" if counted else "alternate")
    check_choice("method", method, ("swap", "alternate"))

    def search(medoids: Int64s) -> Clustering:
        if method == "alternate" or len(medoids) == 1:
            return _alternate(costs, medoids)
        swap_medoids(costs, medoids, rng.permutation(n))
        return _assign(costs, np.sort(medoids) if counted else medoids)

    return min(map(search, starts), key=lambda clustering: clustering.cost)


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
    """Each true group's best F over the clusters, averaged by the groups' sizes. 1 is perfect."""
    groups, labels = list(groups), list(labels)
    if not 0 < len(groups) == len(labels):
        raise ValueError(f"got {len(groups)} true groups for {len(labels)} labels")
    group_sizes, cluster_sizes = Counter(groups), Counter(labels)
    best: dict[Hashable, float] = {}
    for (group, cluster), both in Counter(zip(groups, labels, strict=True)).items():
        score = 2 * both / (group_sizes[group] + cluster_sizes[cluster])
        best[group] = max(score, best.get(group, 0))
    return math.fsum(score * group_sizes[group] for group, score in best.items()) / len(groups)
