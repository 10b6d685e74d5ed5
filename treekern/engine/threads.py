"""How many threads a job may use."""

import operator
import os

from .._util.cgroups import core_quotas
from .tiles import OPENMP, bound_cores, max_threads


def check_workers(workers: int | None) -> None:
    if workers is not None and operator.index(workers) < 1 and workers != -1:
        raise ValueError(f"workers must be at least 1, or None or -1 for all cores, not {workers}")


def thread_count(workers: int | None = None) -> int:
    """``workers``, or by default the least of all the limits set on this process right now."""
    if not OPENMP:
        return 1
    if workers is not None and workers != -1:
        return operator.index(workers)
    limits = [max_threads(), *core_quotas()]
    if bound := bound_cores():
        limits.append(bound)
    elif hasattr(os, "sched_getaffinity"):
        limits.append(len(os.sched_getaffinity(0)))
    # OpenMP read this variable once, when it was loaded.
    if (setting := os.environ.get("OMP_NUM_THREADS", "").partition(",")[0].strip()).isdecimal():
        limits.append(int(setting))
    return max(1, min(limits))
