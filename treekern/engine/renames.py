"""Tables of rename costs, from a user's callable."""

from __future__ import annotations

import threading
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .._core.arrays import Floats, Int32s, Int64s
from .inputs import Inputs
from .plan import AsymmetricError

_CHUNK = 1 << 22  # costs asked of a vectorised callable between two looks at the stop flag
_ROUNDING = 1e-13  # costs this close count as symmetric, as a matrix product's may be


@dataclass(frozen=True)
class Vectorized:
    """Marks a rename cost that takes two lists of labels and returns their matrix of costs."""

    function: Callable[[list[Any], list[Any]], ArrayLike]

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise TypeError(f"Vectorized takes a callable, not {type(self.function).__name__}")

    def __call__(self, old: Hashable, new: Hashable) -> float:
        return float(np.asarray(self.function([old], [new]))[0, 0])


class Table(NamedTuple):
    """rename(a, b) = costs[row[a] + column[b]], for the label ids that it was built for."""

    costs: Floats
    row: Int64s
    column: Int64s
    old: Int32s  # those ids
    new: Int32s

    def transposed(self) -> Table:
        return self._replace(row=self.column, column=self.row)


class Renames:
    """Asks a callable about the label pairs of given items, once each."""

    def __init__(self, inputs: Inputs, rename: Callable[[Any, Any], float]) -> None:
        self._inputs, self._vocabulary, self._rename = inputs, inputs.vocabulary, rename
        self._lock = threading.Lock()  # the user's callable need not be thread-safe

    def table(self, old: Int32s, new: Int32s) -> Table:
        return self._index(self._ask(old, new, lambda: False), old, new)

    def tile_table(
        self, rows: Int64s, columns: Int64s, mirrored: bool, stopped: Callable[[], bool]
    ) -> Table:
        """The table of one tile. If the tile is to be mirrored, the reverse costs must agree."""
        old, new = self._inputs.rows.labels_of(rows), self._inputs.columns.labels_of(columns)
        with self._lock:
            costs = self._ask(old, new, stopped)
            if mirrored:
                reverse = self._reverse(costs, old, new, stopped)
                if not stopped():
                    self.require_symmetric(costs, reverse, old, new)
        return self._index(costs, old, new)

    def require_symmetric(
        self,
        costs: Floats,
        reverse: Floats,
        old: Int32s,
        new: Int32s,
    ) -> None:
        differ = np.abs(costs - reverse.T) > _ROUNDING * costs
        if differ.any():
            i, j = np.unravel_index(differ.argmax(), differ.shape)
            a, b = self._vocabulary[old[i]], self._vocabulary[new[j]]
            raise AsymmetricError(
                f"renaming {a!r} to {b!r} costs {costs[i, j]}, and the reverse {reverse[j, i]}"
            )

    def _reverse(
        self,
        costs: Floats,
        old: Int32s,
        new: Int32s,
        stopped: Callable[[], bool],
    ) -> Floats:
        """The costs from ``new`` to ``old``. Those among labels of both lists are known."""
        old_shared, new_shared = np.isin(old, new), np.isin(new, old)
        reverse = np.empty((len(new), len(old)))
        reverse[np.ix_(new_shared, old_shared)] = costs[np.ix_(old_shared, new_shared)]
        reverse[np.ix_(new_shared, ~old_shared)] = self._ask(
            new[new_shared], old[~old_shared], stopped
        )
        reverse[~new_shared] = self._ask(new[~new_shared], old, stopped)
        return reverse

    def _ask(self, old: Int32s, new: Int32s, stopped: Callable[[], bool]) -> Floats:
        costs = np.zeros((len(old), len(new)))
        sources = [self._vocabulary[label] for label in old.tolist()]
        targets = [self._vocabulary[label] for label in new.tolist()]
        rename = self._rename
        step = max(1, _CHUNK // max(1, len(new))) if isinstance(rename, Vectorized) else 1
        for start in range(0, len(old) if len(new) else 0, step):
            if stopped():
                break
            some = sources[start : start + step]
            if isinstance(rename, Vectorized):
                answer = rename.function(list(some), list(targets))
            else:
                source = some[0]
                answer = [[rename(source, target) for target in targets]]
            costs[start : start + step] = check_costs("rename", answer, some, targets)
        return costs

    def _index(self, costs: Floats, old: Int32s, new: Int32s) -> Table:
        row, column = np.zeros((2, len(self._vocabulary)), np.int64)
        row[old] = np.arange(len(old)) * len(new)
        column[new] = np.arange(len(new))
        return Table(costs.reshape(-1), row, column, old, new)


def check_costs(name: str, answer: ArrayLike, *axes: Sequence[Hashable]) -> Floats:
    """A callable's answers as an array, with one axis for each list of labels."""
    costs = np.asarray(answer)
    shape = tuple(len(labels) for labels in axes)
    if costs.shape != shape:
        raise ValueError(f"the {name} costs have the shape {costs.shape}, and {shape} was expected")
    if costs.dtype.kind not in "biufO":
        raise ValueError(f"the {name} cost must be a real number, not {costs.flat[0].item()!r}")
    numbers = costs.astype(np.float64)  # None becomes NaN
    sound = (numbers >= 0) & (numbers < np.inf)
    if not sound.all():
        place = np.unravel_index(sound.argmin(), shape)
        labels = ", ".join(repr(axis[int(k)]) for axis, k in zip(axes, place, strict=True))
        raise ValueError(
            f"a cost must be finite and not negative, but {name}({labels}) is {costs[place]}"
        )
    return numbers
