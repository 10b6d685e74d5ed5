"""Clusters trees, by a distance or by the distance that a kernel implies."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from ... import Clustering, Corpus, Kernel, cdist, gram, paired
from ..._util.arrays import Floats, Int64s
from ...cluster.sampled import cluster_items

_ROUNDING = 1e-9


def cluster_trees(
    trees: Corpus, measure: Any, k: int | Sequence[int] | None, seed: int, **options: Any
) -> Clustering:
    def distances(rows: Int64s, columns: Int64s) -> Floats:
        X = trees[rows]
        Y = X if columns is rows else trees[columns]
        if not isinstance(measure, Kernel):
            return cdist(X, Y, measure, **options)
        values = gram(X, None if Y is X else Y, kernel=measure, **options)
        across = values.diagonal().copy() if Y is X else paired(X, X, measure, **options)
        down = across if Y is X else paired(Y, Y, measure, **options)
        values *= -2
        values += across[:, None] + down
        return np.asarray(np.sqrt(np.maximum(values, 0, out=values), out=values))

    # Only a normalised measure has one value for all the pairs that share nothing.
    farthest = math.sqrt(2) if isinstance(measure, Kernel) else 1
    unrelated = farthest - _ROUNDING if measure.normalize else math.inf
    return cluster_items(distances, len(trees), k, seed, unrelated=unrelated)
