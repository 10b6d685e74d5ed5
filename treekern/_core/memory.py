"""Allocation that fails with a message, before the system would kill the process."""

import math
import os

import numpy as np
from numpy.typing import DTypeLike, NDArray


def allocate(shape: tuple[int, ...], dtype: DTypeLike, purpose: str) -> NDArray[np.generic]:
    """``np.empty``, unless the array is larger than the machine's memory."""
    needed = math.prod(shape) * np.dtype(dtype).itemsize
    # Windows has no sysconf, and no overcommit either: there the allocation itself fails.
    if hasattr(os, "sysconf"):
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
        if needed > memory:
            raise MemoryError(f"{purpose} needs {needed:,} bytes, and this machine has {memory:,}")
    return np.empty(shape, dtype)
