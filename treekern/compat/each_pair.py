"""Calls any Python function on many pairs, in processes where they pay."""

from __future__ import annotations

import multiprocessing
import pickle
import time
from collections.abc import Callable
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from ..backend import thread_count

SHORT = 0.02  # seconds: about what starting processes takes


def each_pair(
    function: Callable[[Any, Any], Any], first: list[Any], second: list[Any], n_processes: int
) -> list[Any]:
    """``function(first[k], second[k])`` for each k. What cannot be pickled stays in this process."""
    results: list[Any] = []
    started = time.perf_counter()
    for x, y in zip(first, second, strict=True):
        results.append(function(x, y))
        if (spent := time.perf_counter() - started) > SHORT:
            break
    first, second = first[len(results) :], second[len(results) :]
    n_processes = min(n_processes, thread_count(None), len(first))
    if n_processes > 1 and spent * len(first) > 2 * SHORT * len(results):
        chunk = max(1, len(first) // (8 * n_processes))
        # A pool breaks if its workers cannot import the function, as one from a notebook.
        if _can_send((function, first, second)):
            with suppress(BrokenProcessPool), ProcessPoolExecutor(n_processes) as pool:
                return results + list(pool.map(function, first, second, chunksize=chunk))
    return results + list(map(function, first, second))


def _can_send(work: object) -> bool:
    try:
        pickle.dumps(work)
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return not multiprocessing.current_process().daemon  # a daemon may have no children
