"""Allocation that fails with a message, before the system would kill the process."""

import math
import os
import sys
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from .cgroups import memory_limits

_ALWAYS_FITS = 1 << 24  # bytes too few to be worth reading the limits for


def memory_limit() -> float:
    """The least of the machine's memory, the control group's limit and the address space's."""
    if sys.platform == "win32":  # which does not overcommit: the allocation itself fails
        return math.inf
    import resource

    limits = [os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE"), *memory_limits()]
    limits += {resource.getrlimit(resource.RLIMIT_AS)[0]} - {resource.RLIM_INFINITY}
    return min(limits)


def allocate(shape: tuple[int, ...], dtype: DTypeLike, purpose: str, way_out: str) -> NDArray[Any]:
    """``np.empty``, unless the array is larger than the memory that this process may use."""
    needed = math.prod(shape) * np.dtype(dtype).itemsize
    try:
        if needed <= _ALWAYS_FITS or needed <= memory_limit():
            return np.empty(shape, dtype)
    except MemoryError:
        pass
    raise MemoryError(f"{purpose} needs {needed:,} bytes, more than is to be had; {way_out}")
