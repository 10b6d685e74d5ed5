"""A matrix as blocks in the input's own order, for results that go to a file or to a cluster."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from .inputs import Collection

MOST_SIDE = 4096  # items: a block of float64 is then 134 MB
_LEAST_SIDE = 64
_SIDE_WORK = 3e5  # subforests on a side, which makes a block of edit distances last some seconds

Block = tuple[slice, slice]
Values = tuple[NDArray[Any], NDArray[Any] | None]  # a block's, and the block's across the diagonal
Export = Callable[[NDArray[Any]], None]  # writes a finished result in a format other than .npy


def block_side(*sides: Collection) -> int:
    work = np.concatenate([side.work for side in sides])
    return min(MOST_SIDE, max(_LEAST_SIDE, int(_SIDE_WORK * len(work) / (work.sum() + 1))))


@dataclass(frozen=True)
class Layout:
    """In a square or condensed layout, a block above the diagonal is its transpose too."""

    kind: Literal["rectangle", "square", "condensed", "paired"]
    n: int
    m: int
    side: int

    @property
    def shape(self) -> tuple[int, ...]:
        if self.kind == "condensed":
            return (self.n * (self.n - 1) // 2,)
        return (self.n,) if self.kind == "paired" else (self.n, self.m)

    def blocks(self) -> list[Block]:
        side = self.side**2 // 16 if self.kind == "paired" else self.side
        rows, columns = (
            [slice(at, min(at + side, n)) for at in range(0, n, side)] for n in (self.n, self.m)
        )
        if self.kind == "paired":
            return [(part, part) for part in rows]
        every = self.kind == "rectangle"
        return [(r, c) for r in rows for c in columns if every or r.start <= c.start]

    def n_pairs(self, block: Block) -> int:
        height, width = (int(part.stop - part.start) for part in block)
        if self.kind == "paired":
            return height
        diagonal = self.kind != "rectangle" and block[0] == block[1]
        return height * (height + 1) // 2 if diagonal else height * width

    def runs(
        self, block: Block, values: NDArray[Any], across: NDArray[Any] | None
    ) -> Iterator[tuple[int, NDArray[Any]]]:
        """Where each contiguous part of a block goes in the flat result.

        ``across`` is the block across the diagonal, if that is not the transpose.
        """
        rows, columns = block
        if self.kind == "paired" or (self.kind != "condensed" and values.shape[1] == self.m):
            yield rows.start * (1 if self.kind == "paired" else self.m), values
            return
        for i, row in enumerate(values, rows.start):
            if self.kind != "condensed":
                yield i * self.m + columns.start, row
            elif (j := max(i + 1, columns.start)) < columns.stop:
                yield i * (2 * self.n - i - 3) // 2 + j - 1, row[j - columns.start :]
        if self.kind == "square" and rows != columns:
            across = values.T if across is None else across
            for at in range(0, len(across), 64):  # a few rows at a time transpose in the cache
                for j, row in enumerate(np.ascontiguousarray(across[at : at + 64]), at):
                    yield (columns.start + j) * self.m + rows.start, row
