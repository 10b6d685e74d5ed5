"""Rename tables for one tile or pair at a time, where a table for the whole job is too large."""

from __future__ import annotations

import threading
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from .._util.arrays import Floats, Int32s
from .tables import Table, require_transposes


class TileTables:
    def __init__(self, rename: Callable[[Any, Any], float], vocabulary: Sequence[Any]) -> None:
        self._rename, self._vocabulary = rename, vocabulary
        self._lock = threading.Lock()  # the user's callable need not be thread-safe

    def __call__(
        self, old: Int32s, new: Int32s, symmetric: bool, stopped: Callable[[], bool]
    ) -> Table:
        """If the tile is to stand for its transpose too, the reverse costs must agree."""
        old, new = np.sort(old), np.sort(new)  # so that those on both sides come in one order
        with self._lock:
            table = Table(self._rename, self._vocabulary, old, new, stopped)
            if symmetric:
                reverse = self._reverse(table, stopped)
                if not stopped():
                    require_transposes(
                        table.values, reverse, old, new, self._vocabulary, table.noise
                    )
        return table

    def _reverse(self, table: Table, stopped: Callable[[], bool]) -> Floats:
        """The costs from the columns' labels to the rows'. Those among shared labels are known."""

        def ask(sources: Int32s, targets: Int32s) -> Floats:
            return Table(self._rename, self._vocabulary, sources, targets, stopped).values

        old, new = table.old, table.new
        old_shared, new_shared = np.isin(old, new), np.isin(new, old)
        reverse = np.empty((len(new), len(old)))
        reverse[np.ix_(new_shared, old_shared)] = table.values[np.ix_(old_shared, new_shared)]
        reverse[np.ix_(new_shared, ~old_shared)] = ask(new[new_shared], old[~old_shared])
        reverse[~new_shared] = ask(new[~new_shared], old)
        return reverse
