"""The description of a job: which trees, in which order, cut into which tiles."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._util.arrays import Int64s
from .tiles import Shape, Worker


@dataclass(frozen=True)
class Plan:
    """Tiles never depend on the number of threads, so neither do the results."""

    shape: Shape
    row_order: Int64s  # for each row of the tiles, its place in the list that was planned
    column_order: Int64s
    row_cuts: Int64s  # where each strip of rows starts; then the end
    column_cuts: Int64s  # the same for panels of columns
    new_worker: Callable[[], Worker]
    cells: float  # an upper estimate of the work, in steps of a few nanoseconds
    transposed: bool = False  # the tiles' rows come from the list of columns
    panels: Int64s | None = None  # per strip, the first panel to run and the end; by default all
    backwards: bool = True  # large trees are last: starting there leaves small tiles to finish with

    @property
    def n_pairs(self) -> int:
        n = len(self.row_order)
        if self.shape == Shape.PAIRED:
            return n
        return n * (n + 1) // 2 if self.shape == Shape.TRIANGLE else n * len(self.column_order)

    @property
    def n_tiles(self) -> int:
        panels = 1 if self.shape == Shape.PAIRED else len(self.column_cuts) - 1
        return (len(self.row_cuts) - 1) * panels


class AsymmetricError(ValueError):
    """A triangle was asked of a measure whose values depend on the order of the pair."""


class Planner:
    """A measure, made ready for the inputs of one job."""

    cutoff = math.inf  # a distance above it may come out as any value that is

    def prepare(self, run: Callable[[Plan], object]) -> None:
        """Run any jobs that must come before the first ``plan``."""

    def split(self, rows: Int64s, columns: Int64s) -> list[Int64s]:
        """The places in ``columns`` of each part of a rectangle that is best planned by itself."""
        return [np.arange(len(columns))]

    def plan(self, rows: Int64s, columns: Int64s, shape: Shape, symmetric: bool = False) -> Plan:
        """Plan a job on some of the inputs' rows and columns.

        In a triangle, and in a ``symmetric`` rectangle, each value stands for the reverse pair too.
        Then this or a tile may raise ``AsymmetricError``.
        """
        raise NotImplementedError


def cut(
    weights: NDArray[Any], budget: float, most: int, multiples: NDArray[Any] | None = None
) -> Int64s:
    """Cut a list into runs of about ``budget`` weight and at most about ``most`` entries.

    A run that starts at entry k is lengthened to a multiple of ``multiples[k]``.
    """
    ends = np.cumsum(weights, dtype=np.float64)
    cuts = [0]
    while (start := cuts[-1]) < len(ends):
        limit = budget + (ends[start - 1] if start else 0)
        length = min(max(int(ends.searchsorted(limit, "right")) - start, 1), most)
        if multiples is not None:
            length += -length % int(multiples[start])
        cuts.append(min(start + length, len(ends)))
    return np.array(cuts, np.int64)
