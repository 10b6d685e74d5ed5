"""scikit-learn estimators whose samples are trees. They need the ``sklearn`` extra.

A measure's own parameters are searched as ``kernel__decay`` or ``measure__rename``. Each ``fit``
fits the measure too, so weights see only the training fold.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import TYPE_CHECKING, Any

import numpy as np

from ._util.arrays import Floats, Int64s
from ._util.checks import check_choice
from ._util.docstrings import fill_docstring
from ._util.extras import require
from .cluster import kmedoids
from .corpus import Corpus
from .edit.measure import as_distance
from .engine.measure import EngineMeasure, Measure, with_fields
from .engine.threads import thread_count
from .kernels.measures import as_kernel
from .pairwise import cdist
from .search import Index

if not TYPE_CHECKING:
    require("sklearn", "sklearn")

from scipy.sparse import csr_matrix
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    ClusterMixin,
    TransformerMixin,
)
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

__all__ = [
    "DistanceTransformer",
    "KMedoids",
    "KernelTransformer",
    "NeighborsTransformer",
    "Nystroem",
]


def _column(X: Any) -> Any:
    """A ``ColumnTransformer`` passes a table of one column."""
    return np.asarray(X, object)[:, 0] if getattr(X, "shape", ())[1:] == (1,) else X


class _OnTrees(ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    _parameter = "measure"  # the one that holds the measure
    n_jobs: int | None

    def _runnable(self, measure: Any) -> EngineMeasure:
        if self._parameter == "kernel":
            return as_kernel(measure)
        if (found := as_distance(measure)).greater_is_closer:
            raise TypeError(f"{type(self).__name__} needs a distance, unlike {measure!r}")
        return found

    def _given(self) -> Any:
        """The measure as the user gave it, or the default."""
        given = getattr(self, self._parameter)
        return self._runnable(None) if given is None else given

    def _workers(self) -> int | None:
        """As in scikit-learn, -2 is all cores but one. None is all of them."""
        if self.n_jobs == 0:
            raise ValueError("n_jobs cannot be 0")
        if self.n_jobs is None or self.n_jobs > 0:
            return self.n_jobs
        return max(1, thread_count() + 1 + self.n_jobs)

    def get_params(self, deep: bool = True) -> dict[str, Any]:
        """Get the parameters of this estimator.

        Parameters
        ----------
        deep : bool, default True
            Include the measure's own, under names such as ``kernel__decay`` or ``measure__rename``.

        Returns
        -------
        dict
            Each parameter's value, by name.

        Examples
        --------
        >>> from treekern.sklearn import KernelTransformer
        >>> KernelTransformer().get_params()["kernel__decay"]
        0.4
        """
        params: dict[str, Any] = super().get_params(deep)
        if deep and (params[self._parameter] is None or is_dataclass(params[self._parameter])):
            measure = self._given()
            for field in fields(measure):
                params[f"{self._parameter}__{field.name}"] = getattr(measure, field.name)
        return params

    def set_params(self, **params: Any) -> Any:
        """Set parameters. A measure is immutable, so setting one of its own replaces it by a copy.

        Parameters
        ----------
        **params
            New values, under the names that ``get_params`` gives.

        Returns
        -------
        estimator
            This estimator.

        Raises
        ------
        ValueError
            If there is no such parameter, or the measure refuses the value.

        Examples
        --------
        >>> from treekern.sklearn import KernelTransformer
        >>> KernelTransformer().set_params(kernel__decay=0.2).kernel.decay
        0.2
        """
        prefix = f"{self._parameter}__"
        own = {k.removeprefix(prefix): params.pop(k) for k in list(params) if k.startswith(prefix)}
        super().set_params(**params)
        known = (
            {field.name for field in fields(self._given())} if is_dataclass(self._given()) else ()
        )
        for name in own.keys() - known:
            raise ValueError(f"{type(self._given()).__name__} has no parameter {name!r}")
        if own:
            setattr(self, self._parameter, with_fields(self._given(), **own))
        return self

    @fill_docstring
    def fit(self, X: Iterable[Any], y: object = None) -> Any:
        """Fit the measure to the training trees, and keep those that new trees are compared with.

        Parameters
        ----------
        $samples
        y : object, optional
            Ignored.

        Returns
        -------
        estimator
            This estimator, with those trees in ``trees_`` and the fitted measure in ``measure_``.

        Raises
        ------
        TypeError
            If a sample is not a tree, or the estimator needs the other kind of measure.
        ValueError
            If a parameter is out of range.

        Examples
        --------
        >>> from treekern.sklearn import DistanceTransformer
        >>> len(DistanceTransformer().fit(["{a}", "{a{b}}"]).trees_)
        2
        """
        given = self._given()
        own = given if isinstance(given, Measure) else self._runnable(given)
        items = own._reusable(_column(X))
        self.measure_ = given.fit(items) if isinstance(given, Measure) else given
        if self.measure_ is None:
            raise TypeError(f"{type(given).__name__}.fit must return the fitted measure, not None")
        self._index_trees(self._choose_trees(self._runnable(self.measure_)._corpus(items)))
        self._finish_fit()
        self._n_features_out = len(self.trees_)
        return self

    def _choose_trees(self, trees: Corpus) -> Corpus:
        """Those of the training trees that new ones are compared with."""
        return trees

    def _finish_fit(self) -> None:
        pass

    def _index_trees(self, trees: Corpus) -> None:
        self.trees_, self._index = trees, Index(trees, self._runnable(self.measure_))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in super().__getstate__().items() if name != "_index"}

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "trees_" in state:
            self._index_trees(self.trees_)

    @fill_docstring
    def transform(self, X: Iterable[Any]) -> Any:
        """Compare trees with those that ``fit`` kept.

        Parameters
        ----------
        $samples

        Returns
        -------
        ndarray or sparse matrix, shape (len(X), len(trees_))
            One row for each tree. The estimator's class says what the values are.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If ``fit`` has not been called.

        Examples
        --------
        >>> from treekern.sklearn import DistanceTransformer
        >>> DistanceTransformer().fit(["{a}", "{a{b}}"]).transform(["{a{b}{c}}"])
        array([[2., 1.]])
        """
        if "_index" not in vars(self):
            check_is_fitted(self, "trees_")
        return self._transform(_column(X))

    def _transform(self, trees: Iterable[Any]) -> Any:
        return self._index.compare(trees, workers=self._workers())


class _OnAllTrees(_OnTrees):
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


@fill_docstring
class Nystroem(_OnTrees):
    """Turn trees into vectors whose dot products approximate a kernel.

    Each tree is compared with a random sample of the training trees only, so a linear model can
    learn from more trees than a full kernel matrix allows. Negative eigenvalues are dropped.

    Parameters
    ----------
    $kernel
    n_components : int, default 100
        The size of the sample, and so the number of features. With fewer training trees than
        this, all are used.
    random_state : int or RandomState, optional
        Seeds the sample.
    $n_jobs

    Attributes
    ----------
    component_indices_ : ndarray of int
        The training trees in the sample.

    Examples
    --------
    >>> from treekern.sklearn import Nystroem
    >>> X = ["(S (A a) (B b))", "(S (A a) (B c))"]
    >>> features = Nystroem(n_components=2, random_state=0).fit_transform(X)
    >>> np.allclose(features @ features.T, tk.gram(X))
    True
    """

    _parameter = "kernel"

    def __init__(
        self,
        kernel: Any = None,
        n_components: int = 100,
        random_state: Any = None,
        n_jobs: int | None = None,
    ) -> None:
        self.kernel, self.n_components = kernel, n_components
        self.random_state, self.n_jobs = random_state, n_jobs

    def _choose_trees(self, trees: Corpus) -> Corpus:
        if self.n_components < 1:
            raise ValueError(f"n_components must be at least 1, not {self.n_components}")
        order = check_random_state(self.random_state).permutation(len(trees))
        self.component_indices_ = order[: self.n_components]
        return trees[np.asarray(self.component_indices_)]

    def _finish_fit(self) -> None:
        values, vectors = np.linalg.eigh(super()._transform(self.trees_))
        kept = values > 1e-10 * values.max(initial=0)
        self.normalization_ = vectors * np.where(kept, 1 / np.sqrt(np.where(kept, values, 1)), 0)

    def _transform(self, trees: Any) -> Floats:
        return np.asarray(super()._transform(trees) @ self.normalization_)


@fill_docstring
class KMedoids(ClusterMixin, _OnTrees):  # type: ignore[misc]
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
