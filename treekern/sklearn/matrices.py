"""Transformers that compare trees with all the training trees."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from .._util.checks import check_choice
from .._util.docstrings import fill_docstring
from .._util.public import public
from .base import OnTrees


class _OnAllTrees(OnTrees):
    @fill_docstring
    def fit_transform(self, X: Iterable[Any], y: object = None) -> Any:
        """Fit to the trees and compare them with each other, in half the work of the two calls.

        Parameters
        ----------
        $samples
        y : object, optional
            Ignored.

        Returns
        -------
        ndarray or sparse matrix, shape (len(X), len(X))
            What ``fit(X).transform(X)`` gives.

        Examples
        --------
        >>> from treekern.sklearn import DistanceTransformer
        >>> DistanceTransformer().fit_transform(["{a}", "{a{b}}"])
        array([[0., 1.],
               [1., 0.]])
        """
        return self.fit(X)._transform(self.trees_)  # one corpus twice: half the work


@fill_docstring
@public("treekern.sklearn")
class KernelTransformer(_OnAllTrees):
    """Turn trees into their kernel values with the training trees.

    Put it before an estimator with ``kernel="precomputed"``, such as ``SVC``.

    Parameters
    ----------
    $kernel
    $n_jobs

    Examples
    --------
    >>> from sklearn.pipeline import make_pipeline
    >>> from sklearn.svm import SVC
    >>> from treekern.sklearn import KernelTransformer
    >>> model = make_pipeline(KernelTransformer(), SVC(kernel="precomputed"))
    >>> model = model.fit(["(S (N it) (V rains))", "(Q (W who) (V came))"], ["says", "asks"])
    >>> model.predict(["(Q (W who) (V left))"]).tolist()
    ['asks']
    """

    _parameter = "kernel"

    def __init__(self, kernel: Any = None, n_jobs: int | None = None) -> None:
        self.kernel, self.n_jobs = kernel, n_jobs


@fill_docstring
@public("treekern.sklearn")
class DistanceTransformer(_OnAllTrees):
    """Turn trees into their distances to the training trees.

    Put it before an estimator with ``metric="precomputed"``.

    Parameters
    ----------
    $distance
    $n_jobs

    Examples
    --------
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> from sklearn.pipeline import make_pipeline
    >>> from treekern.sklearn import DistanceTransformer
    >>> model = make_pipeline(DistanceTransformer(), KNeighborsClassifier(1, metric="precomputed"))
    >>> model.fit(["{a{b}}", "{x{y}{z}}"], ["a", "x"]).predict(["{x{y}}"]).tolist()
    ['x']
    """

    def __init__(self, measure: Any = None, n_jobs: int | None = None) -> None:
        self.measure, self.n_jobs = measure, n_jobs


@fill_docstring
@public("treekern.sklearn")
class NeighborsTransformer(_OnAllTrees):
    """Turn trees into a sparse graph of their nearest training trees.

    The graph is as ``KNeighborsTransformer`` makes it, for estimators with
    ``metric="precomputed"``. It takes far less memory than all the distances.

    Parameters
    ----------
    $distance
    n_neighbors : int, default 5
        The neighbours of each tree. A training tree is its own neighbour, so with
        ``mode="distance"`` each row has one entry more.
    mode : {"distance", "connectivity"}, default "distance"
        Store the distances, those of 0 included, or store ones.
    $n_jobs

    Raises
    ------
    ValueError
        In ``transform``, if ``mode`` is unknown or too few trees were fitted.

    Examples
    --------
    >>> from treekern.sklearn import NeighborsTransformer
    >>> graph = NeighborsTransformer(n_neighbors=1, mode="connectivity")
    >>> graph.fit(["{a{b}}", "{x{y}{z}}"]).transform(["{x{y}}"]).toarray()
    array([[0., 1.]])
    """

    def __init__(
        self,
        measure: Any = None,
        n_neighbors: int = 5,
        mode: str = "distance",
        n_jobs: int | None = None,
    ) -> None:
        self.measure, self.n_neighbors, self.mode, self.n_jobs = measure, n_neighbors, mode, n_jobs

    def _transform(self, trees: Any) -> Any:
        check_choice("mode", self.mode, ("distance", "connectivity"))
        k, n = self.n_neighbors + (self.mode == "distance"), len(self.trees_)
        if k > n:
            raise ValueError(f"{k} neighbours are needed, but only {n} trees were fitted")
        values, indices = self._index.nearest(trees, k, workers=self._workers())
        values = values if self.mode == "distance" else np.ones_like(values)
        starts = np.arange(len(values) + 1) * k
        return csr_matrix((values.ravel(), indices.ravel(), starts), shape=(len(values), n))
