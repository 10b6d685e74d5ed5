"""Chooses the number of clusters, by the silhouette (Rousseeuw 1987)."""

from __future__ import annotations

import math

import numpy as np

from .._util.arrays import Floats
from .medoids import Clustering, kmedoids

MOST_CLUSTERS = 50  # more than this is no longer a summary
_MOST_ITEMS = 2000  # each count is a search of its own
_ROUNDING = 1e-9
_COUNTS = (*range(2, 25), *range(26, MOST_CLUSTERS + 1, 2))


def choose_count(D: Floats, seed: int | None, unrelated: float = math.inf) -> int:
    """The fewest clusters whose mean silhouette is within a standard error of the best.

    The best alone splits real groups for gains that are noise. With no score above 0, it is 1.
    """
    rng = np.random.default_rng(seed)
    if len(D) > _MOST_ITEMS:
        sample = rng.choice(len(D), _MOST_ITEMS, replace=False)
        D = D[np.ix_(sample, sample)]
    scores, error = {1: 0.0}, 0.0  # the error is that of the best so far
    medoids = D.sum(axis=0).argmin(keepdims=True)
    for count in (count for count in _COUNTS if count < len(D)):
        # Starting from the last count's medoids leaves few swaps to make.
        others = np.setdiff1d(np.arange(len(D)), medoids)
        start = np.append(medoids, rng.choice(others, count - len(medoids), replace=False))
        found = kmedoids(D, start, seed, method="swap")
        medoids, each = found.medoids, silhouettes(D, found, unrelated)
        if each.mean() > max(scores.values()):
            error = each.std() / math.sqrt(len(D))
        scores[count] = each.mean()
    enough = max(max(scores.values()) - error, _ROUNDING)
    return next((count for count, score in scores.items() if score >= enough), 1)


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
