"""Features that approximate a kernel, from a sample of the training trees."""

from __future__ import annotations

from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from .._util.arrays import Floats
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..corpus import Corpus
from .base import OnTrees


@fill_docstring
@public("treekern.sklearn")
class Nystroem(OnTrees):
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
