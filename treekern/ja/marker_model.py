"""Ridge regression from a passage's markers to its author, one author against the rest."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._util.arrays import Floats, Int64s
from .._util.extras import require

_RIDGE = 0.1
_TOLERANCE, _MOST_STEPS = 1e-3, 300  # of conjugate gradients
_POWER = 0.25  # of a count; short passages do best near 0, and long ones near 0.5


@dataclass(frozen=True)
class MarkerModel:
    """A linear model. Its input is a sparse matrix of counts for each view, a row a passage."""

    shares: Mapping[str, float]  # each view's part of a row's squared length
    rarities: Mapping[str, Any]  # each marker's root of idf, or 0 for one that is not used
    weights: Any  # a row for each marker, view after view, and a column for each author
    intercepts: Any

    @classmethod
    def fit(
        cls, counts: Mapping[str, Any], owners: Int64s, shares: Mapping[str, float]
    ) -> MarkerModel:
        """Learn from passages, of which each author from 0 up owns at least one."""
        sizes, rarities = np.bincount(owners), {}
        for view, matrix in counts.items():
            holders = np.bincount(matrix.indices, minlength=matrix.shape[1])
            idf = 1 + np.log((1 + len(owners)) / (1 + holders))
            rarities[view] = (np.sqrt(idf) * (holders >= fewest_holders(sizes))).astype(np.float32)
            rarities[view][-1] = 0  # the column of all other markers
        rows = _features(counts, rarities, shares)
        # More ridge on a prolific author's passages gives every author the same say.
        ridge = _RIDGE * sizes[owners] / sizes.mean()
        duals = solve_ridge(rows, np.eye(len(sizes))[owners] - 1 / len(sizes), ridge)
        weights = rows.T @ duals.astype(np.float32)
        return cls(shares, rarities, weights, duals.sum(axis=0) + 1 / len(sizes))

    def scores(self, counts: Mapping[str, Any]) -> Floats:
        """Each passage's score for each author. A row adds up to 1."""
        rows = _features(counts, self.rarities, self.shares)
        return np.asarray(rows @ self.weights + self.intercepts)

    def familiarity(self, counts: Mapping[str, Any]) -> Floats:
        """The share of each passage's markers that the model uses."""
        known = sum(counts[view] @ (rarity > 0) for view, rarity in self.rarities.items())
        total = sum(np.ravel(matrix.sum(axis=1)) for matrix in counts.values())
        return np.asarray(known / np.maximum(total, 1), float)


def fewest_holders(sizes: Sequence[int] | Int64s) -> int:
    """A marker of one passage says little, unless that is all there is of some author."""
    return min(2, *map(int, sizes))


def _features(
    counts: Mapping[str, Any], rarities: Mapping[str, Any], shares: Mapping[str, float]
) -> Any:
    parts = []
    for view, share in shares.items():
        part = counts[view].copy()
        # Repeats count for little: they mostly show the topic, such as a character's name.
        part.data = part.data**_POWER * rarities[view][part.indices]
        part.eliminate_zeros()
        squares = np.ravel(part.power(2).sum(axis=1))
        part.data /= np.repeat(np.sqrt(squares / share), np.diff(part.indptr))
        parts.append(part)
    return require("scipy.sparse", "ja").hstack(parts, format="csr")


def solve_ridge(rows: Any, targets: Floats, ridge: Sequence[float] | Floats) -> Floats:
    """Solve (rows rowsᵀ + 1 + diag(ridge)) x = targets by conjugate gradients.

    SciPy's solvers take one column at a time, and would read the matrix once for each author.
    """
    columns, diagonal = rows.T.tocsr(), np.asarray(ridge)[:, None]
    solution, residual, direction = np.zeros_like(targets), targets.copy(), targets.copy()
    error = (residual**2).sum(axis=0)
    goal, tiny = _TOLERANCE**2 * error, np.finfo(float).tiny
    for _ in range(_MOST_STEPS):
        if (error <= goal).all():
            break
        image = rows @ (columns @ direction.astype(rows.dtype))
        image = image + direction.sum(axis=0) + diagonal * direction
        step = error / ((direction * image).sum(axis=0) + tiny)
        solution += step * direction
        residual -= step * image
        previous, error = error, (residual**2).sum(axis=0)
        direction = residual + error / (previous + tiny) * direction
    return solution
