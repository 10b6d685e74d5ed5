"""Runs a plan, with a progress report, and stops it on Ctrl-C."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias

import numpy as np

from .plan import Plan
from .threads import thread_count
from .tiles import Sink, TileLoop

Report: TypeAlias = Callable[[int, int], object]  # (pairs done, pairs in all)
Progress: TypeAlias = bool | Report

_SMALL_JOB = 3e6  # cells: too few to pay for a thread, or to keep Ctrl-C waiting
_POLL_SECONDS = 0.1


def run(plan: Plan, sink: Sink, workers: int | None = None, progress: Progress = False) -> int:
    """Returns the number of pairs in the tiles that were run."""
    small = plan.cells <= _SMALL_JOB
    n_threads = 1 if small else thread_count(workers)
    # With a single tile, the threads share its large pairs instead.
    n_workers = max(1, min(n_threads, plan.n_tiles))
    team = [plan.new_worker() for _ in range(n_workers)]
    panels = plan.panels
    if panels is None:
        panels = np.zeros((len(plan.row_cuts) - 1, 2), np.int64)
        panels[:, 1] = len(plan.column_cuts)
    inner_threads = n_threads if n_workers == 1 else 1
    tiles = plan.shape, plan.row_cuts, plan.column_cuts, panels
    loop = TileLoop(*tiles, team, inner_threads, sink, plan.backwards)
    with reporter(progress) as report:

        def poll() -> None:
            report(loop.done, plan.n_pairs)

        if small:
            loop.run(poll if progress else None)
        else:
            _run_in_background(loop, poll)
        poll()
    for worker in team:
        worker.finish()
    return loop.done


def _run_in_background(loop: TileLoop, poll: Callable[[], object]) -> None:
    """Run the loop on a thread of its own, while this one stays in Python to take signals.

    OpenMP's team belongs to the thread that started it and ends with that thread. So a process
    that forks later inherits no team, which would hang it.
    """
    finished = threading.Event()
    errors: list[BaseException] = []

    def work() -> None:
        try:
            loop.run()
        except BaseException as error:
            errors.append(error)
        finally:
            finished.set()

    thread = threading.Thread(target=work, name="treekern", daemon=True)
    try:
        thread.start()
        while not finished.wait(_POLL_SECONDS):
            poll()
    finally:
        loop.stop()
        if thread.is_alive():
            thread.join()
    if errors:
        raise errors.pop()


def continued(report: Report, before: int, total: int) -> Report:
    """The report of one job of several."""
    return lambda done, _: report(before + done, total)


@contextmanager
def reporter(progress: Progress) -> Iterator[Report]:
    """The user's callable, a bar on standard error, or nothing."""
    if callable(progress):
        yield progress
    elif not progress:
        yield lambda done, total: None
    else:
        from tqdm import tqdm

        with tqdm(unit=" pairs", unit_scale=True) as bar:

            def show(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            yield show
