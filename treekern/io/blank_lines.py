"""Notes where a file has blank lines, as one may stand for a sentence that failed to parse."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from .._util.gaps import Gaps
from .filled_lines import filled_lines
from .text import Text


def find_gaps(text: Text, n_items: int, first_lines: Iterable[int] | None = None) -> Gaps | None:
    """``first_lines`` are where the items start, if each is not simply one line."""
    found = filled_lines(text.content, n_items if first_lines is None else len(text.content))
    if found is None:
        return None
    filled, n_lines = found
    if len(filled) == n_lines or (first_lines is None and len(filled) != n_items):
        return None
    above = np.diff(filled, prepend=-1, append=n_lines) - 1  # each filled line; then the end
    if first_lines is not None:
        above = above[np.searchsorted(filled, [*(line - 1 for line in first_lines), n_lines])]
    return Gaps(text.name, above)
