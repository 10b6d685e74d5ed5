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
    """``function(first[k], second[k])`` for each k. What cannot be pickled runs here."""
    results: list[Any] = []
    started = time.perf_counter()
    for x, y in zip(first, second, strict=True):
        results.append(function(x, y))
        if (spent := time.perf_counter() - started) > SHORT:
            break
    first, second = first[len(results) :], second[len(results) :]
    n_processes = min(n_processes, len(first))
    work = function, first, second
    is_long = n_processes > 1 and spent * len(first) > 2 * SHORT * len(results)
    if is_long and _may_start_processes() and _is_quick_to_send(work, results, spent):
        chunk = max(1, len(first) // (8 * n_processes))
        # A pool breaks if its workers cannot import the function, as one from a notebook.
        with suppress(BrokenProcessPool), ProcessPoolExecutor(n_processes) as pool:
            return results + list(pool.map(function, first, second, chunksize=chunk))
    return results + [function(x, y) for x, y in zip(first, second, strict=True)]


def _may_start_processes() -> bool:
    return thread_count(None) > 1 and not multiprocessing.current_process().daemon


def _is_quick_to_send(work: object, results: list[Any], spent: float) -> bool:
    """The alignments of small trees take longer to pickle than to find."""
    try:
        pickle.dumps(work)
        started = time.perf_counter()
        pickle.loads(pickle.dumps(results))
    except (pickle.PicklingError, AttributeError, TypeError):
        return False
    return 2 * (time.perf_counter() - started) < spent
