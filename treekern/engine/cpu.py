"""What this process may use: an instruction set, and a number of threads."""

import operator
import os

from .._core.cgroups import core_quotas
from .._core.edit_tiles import supports
from .._core.tiles import OPENMP, bound_cores, max_threads

VECTOR_BYTES = {"scalar": 0, "baseline": 16, "avx2": 32, "avx512": 64}


def instruction_sets() -> list[str]:
    """Those that this build has and this CPU runs, the fastest last."""
    return [name for name, size in VECTOR_BYTES.items() if size == 0 or supports(size)]


def instruction_set() -> str:
    available = instruction_sets()
    name = os.environ.get("TREEKERN_SIMD", "").lower() or available[-1]
    if name not in available:
        raise ValueError(f"TREEKERN_SIMD is {name!r}; this machine runs {', '.join(available)}")
    return name


def is_forced() -> bool:
    return bool(os.environ.get("TREEKERN_SIMD"))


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
