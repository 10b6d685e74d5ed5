"""What the estimators share: a measure's parameters, and an index of the training trees."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np
from sklearn.base import (
    BaseEstimator,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils.validation import check_is_fitted

from .._util.docstrings import fill_docstring
from ..corpus import Corpus
from ..edit.measure import as_distance
from ..engine.measure import EngineMeasure, Measure, with_fields
from ..engine.threads import thread_count
from ..kernels.measures import as_kernel
from ..search import Index


def one_column(X: Any) -> Any:
    """A ``ColumnTransformer`` passes a table of one column."""
    return np.asarray(X, object)[:, 0] if getattr(X, "shape", ())[1:] == (1,) else X


class WithMeasure(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A transformer with a measure among its parameters."""

    _parameter = "measure"  # the one that holds the measure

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


class OnTrees(ClassNamePrefixFeaturesOutMixin, WithMeasure):  # type: ignore[misc]
    """A transformer that compares trees with some of the training trees."""

    n_jobs: int | None

    def _workers(self) -> int | None:
        """As in scikit-learn, -2 is all cores but one. None is all of them."""
        if self.n_jobs == 0:
            raise ValueError("n_jobs cannot be 0")
        if self.n_jobs is None or self.n_jobs > 0:
            return self.n_jobs
        return max(1, thread_count() + 1 + self.n_jobs)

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
        items = own._reusable(one_column(X))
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
        return self._transform(one_column(X))

    def _transform(self, trees: Iterable[Any]) -> Any:
        return self._index.compare(trees, workers=self._workers())
