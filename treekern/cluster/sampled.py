"""k-medoids for any number of items: a sample gives the medoids, and every item joins one."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Sequence

import numpy as np

from .._util.arrays import Floats, Int64s
from .count import choose_count
from .medoids import Clustering, Method, checked_count, checked_medoids, kmedoids

UNASSIGNED = -1
SAMPLE = 5000  # items, whose matrix takes 200 MB
_BLOCK = 1 << 22  # distances at a time, from the items to the medoids


def cluster_items(
    distances: Callable[[Int64s, Int64s], Floats],
    n: int,
    k: int | Sequence[int] | None,
    seed: int | None,
    *,
    method: Method | None = None,
    unrelated: float = math.inf,
) -> Clustering:
    """Cluster ``n`` items. Up to ``SAMPLE`` of them, this is ``kmedoids`` on the whole matrix.

    ``distances`` gives the matrix between two arrays of indices, and is passed one array twice
    for a square. ``k`` is as in ``kmedoids``, or None to choose it. An item that is as far as
    ``unrelated`` from every medoid is ``UNASSIGNED``.
    """
    given = np.empty(0, np.int64)
    if k is None:
        count = checked_count(1, n)
    elif np.ndim(k) == 0:
        count = checked_count(operator.index(k), n)  # type: ignore[arg-type]
    else:
        given = checked_medoids(k, n)
        count = len(given)
    others = np.random.default_rng(seed).permutation(np.setdiff1d(np.arange(n), given))
    sample = np.union1d(given, others[: max(SAMPLE, 2 * count) - len(given)])

    D = distances(sample, sample)
    if k is None:
        count = choose_count(D, seed, unrelated)
    found = kmedoids(D, sample.searchsorted(given) if len(given) else count, seed, method=method)
    medoids = sample[found.medoids]
    labels, gaps = np.empty(n, np.int64), np.empty(n)
    labels[sample], gaps[sample] = found.labels, D[range(len(D)), found.medoids[found.labels]]
    del D

    rest, step = np.setdiff1d(np.arange(n), sample), max(_BLOCK // count, 1)
    for at in range(0, len(rest), step):
        block = rest[at : at + step]
        to_medoids = distances(block, medoids)
        labels[block], gaps[block] = to_medoids.argmin(axis=1), to_medoids.min(axis=1)
    labels[gaps >= unrelated] = UNASSIGNED
    labels[medoids] = np.arange(count)
    return Clustering(labels, medoids, float(gaps.sum()))
