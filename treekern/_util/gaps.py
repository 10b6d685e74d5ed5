"""Keeps a paired job from comparing the wrong rows of two files.

A parser may leave a blank line where it fails. Readers skip blank lines, so two files that failed
on different sentences can hold equally many trees, and yet be out of step.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from .arrays import Int64s


class Gaps(NamedTuple):
    """The blank lines of a file."""

    file: str
    counts: Int64s  # those above each item; then those at the end

    def spare(self) -> Int64s:
        """The counts without the blank lines that stand between all the items."""
        between = self.counts[1:-1].min() if len(self.counts) > 2 else 0
        return np.concatenate((self.counts[:1], np.maximum(self.counts[1:] - between, 0)))


def check_aligned(first: Gaps | None, second: Gaps | None) -> None:
    """Refuse two files of equally many items, if their blank lines may stand for other items."""
    if first is None or second is None or len(first.counts) != len(second.counts):
        return
    a, b = first.spare(), second.spare()
    if not (a.any() and b.any()):
        # In a short file, blank lines between all the items may yet be failures. Then the files
        # have equally many rows, but for blank lines at the end.
        a, b = first.counts, second.counts
        if a[:-1].sum() > b.sum() or b[:-1].sum() > a.sum():
            return
    for item in np.flatnonzero(a[:-1] != b[:-1])[:1].tolist():
        raise ValueError(
            f"{first.file} has {first.counts[item]} blank line(s) above item {item + 1}, but "
            f"{second.file} has {second.counts[item]}, so the pairs may be out of step; "
            "write (()) for a failed Penn parse, or remove the blank lines or empty EOS records"
        )
