"""k-medoids as an estimator."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from sklearn.base import (
    ClusterMixin,
)
from sklearn.utils import check_random_state

from .._util.arrays import Floats, Int64s
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..cluster import kmedoids
from ..corpus import Corpus
from ..pairwise import cdist
from .base import OnTrees


@fill_docstring
@public("treekern.sklearn")
class KMedoids(ClusterMixin, OnTrees):  # type: ignore[misc]
    """Cluster trees with ``treekern.kmedoids``. ``transform`` gives distances to the medoids.

    Parameters
    ----------
    n_clusters : int, default 8
        The number of clusters.
    $distance
    random_state : int, RandomState or None, default 0
        Seeds the search.
    $n_jobs

    Attributes
    ----------
    labels_ : ndarray of int
        Each training tree's cluster.
    medoid_indices_ : ndarray of int
        For each cluster, the index of the training tree at its centre.
    cluster_centers_ : Corpus
        Those trees.
    inertia_ : float
        The sum of the distances from each training tree to its medoid.

    Examples
    --------
    >>> from treekern.sklearn import KMedoids
    >>> model = KMedoids(2).fit(["{a}", "{a}", "{x{y}{y}}", "{x{y}{y}}"])
    >>> model.labels_
    array([0, 0, 1, 1])
    >>> model.predict(["{x{y}}"]), model.score(["{x{y}}"])
    (array([1]), -1.0)
    """

    def __init__(
        self,
        n_clusters: int = 8,
        measure: Any = None,
        random_state: Any = 0,
        n_jobs: int | None = None,
    ) -> None:
        self.n_clusters, self.measure = n_clusters, measure
        self.random_state, self.n_jobs = random_state, n_jobs

    def _choose_trees(self, trees: Corpus) -> Corpus:
        seed = check_random_state(self.random_state).randint(2**31)
        found = kmedoids(
            cdist(trees, trees, self.measure_, workers=self._workers()), self.n_clusters, seed
        )
        self.labels_, self.medoid_indices_, self.inertia_ = found.labels, found.medoids, found.cost
        self.cluster_centers_: Corpus = trees[found.medoids]
        return self.cluster_centers_

    @fill_docstring
    def predict(self, X: Iterable[Any]) -> Int64s:
        """Assign each tree to the cluster of its nearest medoid.

        Parameters
        ----------
        $samples

        Returns
        -------
        ndarray of int
            Each tree's cluster.
        """
        return np.asarray(np.argmin(self._distances(X), axis=1))

    @fill_docstring
    def score(self, X: Iterable[Any], y: object = None) -> float:
        """Score how well the clusters fit some trees. Greater is better.

        Parameters
        ----------
        $samples
        y : object, optional
            Ignored.

        Returns
        -------
        float
            Minus the sum of the distances from each tree to its nearest medoid.
        """
        return -float(self._distances(X).min(axis=1).sum())

    def _distances(self, X: Iterable[Any]) -> Floats:
        return np.asarray(self.transform(X))  # `set_output` can make that a data frame
