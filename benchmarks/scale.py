"""The long runs, each in a process of its own so that its memory can be read (on Linux).

Usage: python benchmarks/scale.py pair|join|disk|dask
"""

import re
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from workloads import random_corpus, shape

import treekern as tk


def small_trees(count, smallest, largest):
    """Random shapes, with 50 labels that follow Zipf's law."""
    rng = np.random.default_rng(0)
    shares = 1 / np.arange(1, 51)

    def texts():
        for _ in range(0, count, 10_000):
            labels = rng.choice(50, (10_000, largest), p=shares / shares.sum()).tolist()
            closes = rng.integers(0, 3, (10_000, largest)).tolist()
            sizes = rng.integers(smallest, largest + 1, 10_000).tolist()
            for names, steps, size in zip(labels, closes, sizes, strict=True):
                text, depth = "", 0
                for name, step in zip(names[:size], steps, strict=False):
                    step = min(step, max(0, depth - 1))
                    text, depth = f"{text}{'}' * step}{{{name}", depth - step + 1
                yield text + "}" * depth

    return tk.Corpus(texts())


@contextmanager
def watched(name):
    """Prints the time, and the most memory that was not backed by a file."""
    peaks, done, start = [], threading.Event(), time.perf_counter()

    def watch():
        while not done.wait(0.01):
            peaks.append(
                int(re.search(r"RssAnon:\s*(\d+)", Path("/proc/self/status").read_text())[1])
            )

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    print(f"{name}: {time.perf_counter() - start:.3g} s, {max(peaks) * 1024 / 1e6:,.0f} MB")


def pair():
    a, b = shape("similar", 100_000)
    with watched("two trees of 100,000 nodes"):
        distance = tk.distance(a, b)
    print(f"{distance:g} edits apart")


def join():
    X = small_trees(1_000_000, 8, 20)
    with watched(f"within(radius=2) on {X}"):
        i, j, d = tk.within(X, radius=2)
    for row in i[:: max(1, len(i) // 3)].tolist():
        wanted = np.flatnonzero(tk.cdist([X[row]], X)[0] <= 2)
        assert j[i == row].tolist() == wanted[wanted > row].tolist()
    print(f"{len(d):,} pairs, of which {np.sum(d == 0):,} are identical")


def disk():
    X = small_trees(70_000, 3, 10)
    with tempfile.TemporaryDirectory() as folder:
        with watched(f"pdist to a file, {X}"):
            D = tk.pdist(X, dtype="uint8", out=Path(folder, "d.npy"))
        assert len(D) > 2**31
        assert np.array_equal(D[: len(X) - 1], tk.cdist(X[:1], X[1:])[0])
        assert np.array_equal(D[-499_500:], tk.pdist(X[-1000:]))
        print(f"{len(D):,} entries; the first row and the last 1,000 trees agree")


def dask():
    from distributed import Client

    from treekern.dask import cdist

    X = random_corpus(9_500, 60, 5_000)
    with Client(
        n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ):
        start = time.perf_counter()
        remote = cdist(X, X, dtype="uint16").compute()
        middle = time.perf_counter()
    again = time.perf_counter()
    local = tk.cdist(X, X, dtype="uint16", workers=2)
    alone = time.perf_counter() - again
    assert np.array_equal(remote, local)
    shared = middle - start
    print(f"two workers: {shared:.1f} s, two threads: {alone:.1f} s, {shared / alone:.2f}x")


if __name__ == "__main__":
    {"pair": pair, "join": join, "disk": disk, "dask": dask}[sys.argv[1]]()
