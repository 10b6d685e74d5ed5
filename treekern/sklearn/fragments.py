"""Sparse features, one for each fragment."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix
from sklearn.utils.validation import check_is_fitted

from .._util.docstrings import fill_docstring
from .._util.public import public
from ..corpus import Corpus
from ..kernels import SubsetTreeKernel
from ..kernels.fragments.common import check_count
from ..kernels.fragments.features import FragmentFeatures, Rows, rule_kernel
from ..kernels.fragments.occurrences import Occurrences
from ..kernels.fragments.table import FragmentTable
from .base import WithMeasure, one_column

_PICKLE_VERSION = 1
_DEFAULT = SubsetTreeKernel(0.2, leaves=True)  # the best by cross-validation on TREC's questions


@fill_docstring
@public("treekern.sklearn")
class FragmentVectorizer(WithMeasure):
    """Turn trees into sparse features, one for each fragment that a kernel counts.

    A linear model on them stands in for a kernel machine. It takes time linear in the number of
    trees, and its weights have names. With ``max_size=None`` and ``min_df=1``, a row's dot
    product with a training tree's row is their kernel value.

    Parameters
    ----------
    kernel : SubsetTreeKernel, SubtreeKernel or InformationKernel, optional
        Says what the fragments are and what they weigh. If it normalises and there is a limit,
        each row has length 1. By default, ``SubsetTreeKernel(decay=0.2, leaves=True)``.
    max_size : int or None, default 3
        The most rules in a fragment. A rule is a node with its children. None sets no limit,
        which suits only small trees, unless the fragments are complete subtrees.
    min_df : int, default 2
        Keep only the fragments that at least this many training trees hold.

    Attributes
    ----------
    measure_ : Kernel
        The kernel, fitted to the training trees.

    Examples
    --------
    >>> from treekern.sklearn import FragmentVectorizer
    >>> vectorizer = FragmentVectorizer(tk.SubsetTreeKernel(decay=1))
    >>> vectorizer.fit_transform(["(S (A a) (B b))", "(S (A a) (B c))"]).shape
    (2, 3)
    >>> vectorizer.get_feature_names_out().tolist()
    ['{A{a}}', '{S{A}{B}}', '{S{A{a}}{B}}']
    >>> vectorizer.fit(["(A a)", "(A a)"]).transform(["(T (A a) (A a))"]).toarray()
    array([[2.]])
    """

    _parameter = "kernel"

    def __init__(self, kernel: Any = None, max_size: int | None = 3, min_df: int = 2) -> None:
        self.kernel, self.max_size, self.min_df = kernel, max_size, min_df

    def _given(self) -> Any:
        return _DEFAULT if self.kernel is None else self.kernel

    @fill_docstring
    def fit(self, X: Iterable[Any], y: object = None) -> FragmentVectorizer:
        """Fit the kernel to the training trees, and choose the fragments.

        Parameters
        ----------
        $samples
        y : object, optional
            Ignored.

        Returns
        -------
        FragmentVectorizer
            This estimator.

        Raises
        ------
        TypeError
            If a sample is not a tree, a limit is no whole number, or the kernel is your own.
        ValueError
            If a limit is below 1, no fragment is within the limits, or the kernel is a
            ``PartialTreeKernel`` or has ``recursion="printed"``.
        MemoryError
            If the trees hold more fragments than fit in memory.
        """
        self._fit(Corpus(one_column(X)))
        return self

    @fill_docstring
    def fit_transform(self, X: Iterable[Any], y: object = None) -> Any:
        """Fit to the trees and give their features, in one pass.

        Parameters
        ----------
        $samples
        y : object, optional
            Ignored.

        Returns
        -------
        scipy.sparse.csr_matrix
            What ``fit(X).transform(X)`` gives.
        """
        trees = Corpus(one_column(X))
        found = self._fit(trees)
        return self._matrix(self._features.training_rows(trees, found))

    def _fit(self, trees: Corpus) -> Occurrences:
        if self.max_size is not None:
            check_count("max_size", self.max_size)
        check_count("min_df", self.min_df)
        kernel = rule_kernel(self._given()).fit(trees)
        features, found = FragmentFeatures.learn(kernel, trees, self.max_size, self.min_df)
        if not len(features):
            raise ValueError(
                f"no fragment occurs in min_df={self.min_df} of these {len(trees):,} trees with "
                f"max_size={self.max_size}; give more trees, or loosen a limit"
            )
        self.measure_, self._features = kernel, features
        return found

    @fill_docstring
    def transform(self, X: Iterable[Any]) -> Any:
        """Give the features of some trees. Fragments that ``fit`` did not choose are left out.

        Parameters
        ----------
        $samples

        Returns
        -------
        scipy.sparse.csr_matrix
            A row for each tree. An entry is the fragment's count times the root of its weight.

        Raises
        ------
        sklearn.exceptions.NotFittedError
            If ``fit`` has not been called.
        MemoryError
            If the trees hold more of the fragments than fit in memory.
        """
        return self._matrix(self._fitted().rows(Corpus(one_column(X))))

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        """Name each column by its fragment, in the curly brackets that ``parse`` reads.

        Parameters
        ----------
        input_features : object, optional
            Ignored.

        Returns
        -------
        ndarray of str
            With ``InformationKernel(None)``, each of a fragment's rules has a column, in
            postorder, and the names end in ``rule 1``, ``rule 2`` and so on.
        """
        return np.array(self._fitted().names(), object)

    def _fitted(self) -> FragmentFeatures:
        if "_features" not in vars(self):
            check_is_fitted(self, "measure_")
        return self._features

    def _matrix(self, rows: Rows) -> Any:
        return csr_matrix(rows, shape=(len(rows[2]) - 1, len(self._features)))

    def __getstate__(self) -> dict[str, Any]:
        state = {**super().__getstate__(), "version": _PICKLE_VERSION}
        if "_features" in state:
            state["_features"] = self._features.table.state(), self._features.whole
        return state

    def __setstate__(self, state: dict[str, Any]) -> None:
        state = dict(state)
        if (version := state.pop("version")) != _PICKLE_VERSION:
            raise ValueError(
                f"this FragmentVectorizer was pickled in format {version}; upgrade treekern"
            )
        if "_features" in state:
            table, whole = state["_features"]
            state["_features"] = FragmentFeatures(
                state["measure_"], FragmentTable.from_state(table), whole
            )
        super().__setstate__(state)
