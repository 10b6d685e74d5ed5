"""Chooses the number of clusters, by the silhouette (Rousseeuw 1987)."""

from __future__ import annotations

import math

import numpy as np

from .._util.arrays import Floats
from .medoids import Clustering, kmedoids

MOST_CLUSTERS = 50  # more than this is no longer a summary
_MOST_ITEMS = 2000  # each count is a search of its own
_COUNTS = (*range(2, 25), *range(26, MOST_CLUSTERS + 1, 2))


def choose_count(D: Floats, seed: int | None, unrelated: float = math.inf) -> int:
    """The count with the best mean silhouette, or 1 if none is above 0. Ties go to the fewest."""
    rng = np.random.default_rng(seed)
    if len(D) > _MOST_ITEMS:
        sample = rng.choice(len(D), _MOST_ITEMS, replace=False)
        D = D[np.ix_(sample, sample)]
    best, best_score = 1, 0.0
    medoids = D.sum(axis=0).argmin(keepdims=True)
    for count in (count for count in _COUNTS if count < len(D)):
        # Starting from the last count's medoids leaves few swaps to make.
        others = np.setdiff1d(np.arange(len(D)), medoids)
        start = np.append(medoids, rng.choice(others, count - len(medoids), replace=False))
        found = kmedoids(D, start, seed, method="swap")
        medoids, score = found.medoids, silhouettes(D, found, unrelated).mean()
        if score > best_score + 1e-9:
            best, best_score = count, score
    return best


def silhouettes(D: Floats, found: Clustering, unrelated: float = math.inf) -> Floats:
    """How much nearer each item is to its own cluster than to the next, from -1 to 1.

    An item that is alone in its cluster scores 0. So does one that is ``unrelated`` to its
    medoid, which belongs to no cluster.
    """
    items, labels = np.arange(len(D)), found.labels
    assigned = D[items, found.medoids[labels]] < unrelated
    assigned[found.medoids] = True
    members = (labels[:, None] == np.arange(len(found.medoids))) & assigned[:, None]
    sums, sizes = D @ members.astype(float), members.sum(axis=0)
    own = (sums[items, labels] - D.diagonal()) / np.maximum(sizes[labels] - 1, 1)
    means = sums / sizes
    means[items, labels] = np.inf
    following = means.min(axis=1)
    scale = np.maximum(own, following)
    counted = assigned & (sizes[labels] > 1) & (scale > 0)
    return np.asarray(np.divide(following - own, scale, out=np.zeros(len(D)), where=counted))
