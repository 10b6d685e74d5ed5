"""scikit-learn estimators whose samples are trees. They need the ``sklearn`` extra.

A measure's own parameters are searched as ``kernel__decay`` or ``measure__rename``. Each ``fit``
fits the measure too, so weights see only the training fold.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, is_dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from ._util.arrays import Floats, Int64s
from ._util.checks import check_choice
from ._util.extras import require
from .cluster import kmedoids
from .corpus import Corpus
from .edit.measure import as_distance
from .engine.measure import EngineMeasure, Measure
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
        params: dict[str, Any] = super().get_params(deep)
        if deep and (params[self._parameter] is None or is_dataclass(params[self._parameter])):
            measure = self._given()
            for field in fields(measure):
                params[f"{self._parameter}__{field.name}"] = getattr(measure, field.name)
        return params

    def set_params(self, **params: Any) -> Any:
        """A measure is immutable, so setting its parameters replaces it."""
        prefix = f"{self._parameter}__"
        own = {k.removeprefix(prefix): params.pop(k) for k in list(params) if k.startswith(prefix)}
        super().set_params(**params)
        known = (
            {field.name for field in fields(self._given())} if is_dataclass(self._given()) else ()
        )
        for name in own.keys() - known:
            raise ValueError(f"{type(self._given()).__name__} has no parameter {name!r}")
        if own:
            setattr(self, self._parameter, replace(self._given(), **own))
        return self

    def fit(self, X: Iterable[Any], y: object = None) -> Any:
        given = self._given()
        own = given if isinstance(given, Measure) else self._runnable(given)
        items = own._reusable(_column(X))
        self.measure_ = given.fit(items) if isinstance(given, Measure) else given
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

    def transform(self, X: Iterable[Any]) -> Any:
        if "_index" not in vars(self):
            check_is_fitted(self, "trees_")
        return self._transform(_column(X))

    def _transform(self, trees: Iterable[Any]) -> Any:
        return self._index.compare(trees, workers=self._workers())


class _OnAllTrees(_OnTrees):
    def fit_transform(self, X: Iterable[Any], y: object = None) -> Any:
        return self.fit(X)._transform(self.trees_)  # one corpus twice: half the work


class KernelTransformer(_OnAllTrees):
    """Kernel values against the training trees, for ``SVC(kernel="precomputed")``."""

    _parameter = "kernel"

    def __init__(self, kernel: Any = None, n_jobs: int | None = None) -> None:
        self.kernel, self.n_jobs = kernel, n_jobs


class DistanceTransformer(_OnAllTrees):
    """Distances to the training trees, for estimators with ``metric="precomputed"``."""

    def __init__(self, measure: Any = None, n_jobs: int | None = None) -> None:
        self.measure, self.n_jobs = measure, n_jobs


class NeighborsTransformer(_OnAllTrees):
    """A sparse graph of the nearest training trees, as ``KNeighborsTransformer`` makes it.

    A training tree is its own neighbour, so ``mode="distance"`` gives each row one entry more than
    ``n_neighbors``. Distances of 0 are stored.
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


class Nystroem(_OnTrees):
    """Features whose dot products approximate a kernel. Negative eigenvalues are dropped."""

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


class KMedoids(ClusterMixin, _OnTrees):  # type: ignore[misc]
    """``treekern.kmedoids`` on the trees' distances. ``transform`` gives those to the medoids."""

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

    def predict(self, X: Iterable[Any]) -> Int64s:
        return np.asarray(np.argmin(self._distances(X), axis=1))

    def score(self, X: Iterable[Any], y: object = None) -> float:
        return -float(self._distances(X).min(axis=1).sum())

    def _distances(self, X: Iterable[Any]) -> Floats:
        return np.asarray(self.transform(X))  # `set_output` can make that a data frame
