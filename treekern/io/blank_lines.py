"""Notes where a file has blank lines, as one may stand for a sentence that failed to parse."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np

from .._util.gaps import Gaps
from .text import Text

_BLANK = re.compile(r"\n[^\S\n]*\n|\nEOS[ \t]*\nEOS")


def find_gaps(text: Text, n_items: int, first_lines: Iterable[int] | None = None) -> Gaps | None:
    """``first_lines`` are where the items start, if each is not simply one line."""
    if not _BLANK.search("\nEOS\n" + text.content):
        return None
    lines = [line.strip() for line in text.content.removesuffix("\n").split("\n")]
    # A parser of Japanese answers a blank line with an empty record.
    pairs = zip(["EOS", *lines], lines, strict=False)
    filled = np.flatnonzero([bool(line) and not above == line == "EOS" for above, line in pairs])
    if first_lines is None and len(filled) != n_items:
        return None
    above = np.diff(filled, prepend=-1, append=len(lines)) - 1  # each filled line; then the end
    if first_lines is not None:
        above = above[np.searchsorted(filled, [*(line - 1 for line in first_lines), len(lines)])]
    return Gaps(text.name, above)
