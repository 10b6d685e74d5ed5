"""The long runs, each in a process of its own so that its memory can be read (on Linux).

Usage: python benchmarks/scale.py pair|join|index|disk|dask
"""

import ctypes
import multiprocessing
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


def held():
    """The megabytes of memory that are not backed by a file."""
    status = Path("/proc/self/status").read_text()
    return int(re.search(r"RssAnon:\s*(\d+)", status)[1]) * 1024 / 1e6


@contextmanager
def watched(name):
    """Prints the time, and the most memory that was not backed by a file."""
    peaks, done, start = [held()], threading.Event(), time.perf_counter()

    def watch():
        while not done.wait(0.01):
            peaks.append(held())

    threading.Thread(target=watch, daemon=True).start()
    yield
    done.set()
    print(f"{name}: {time.perf_counter() - start:.3g} s, {max(peaks):,.0f} MB")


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


def index_of(count):
    trees = small_trees(count + 10_000, 8, 20)
    X, queries = trees[:count], [[tree] for tree in trees[count : count + 50]]
    trim = ctypes.CDLL(None).malloc_trim  # so that memory that was freed does not count
    trim(0)
    before, start = held(), time.perf_counter()
    built = tk.Index(X)
    middle = time.perf_counter()
    found = [built.nearest(query, 10, workers=1)[1][0] for query in queries]
    each = (time.perf_counter() - middle) / len(queries)
    trim(0)
    memory = held() - before
    for query, indices in zip(queries[:3], found, strict=False):
        assert np.array_equal(indices, np.argsort(tk.cdist(query, X)[0], kind="stable")[:10])
    print(
        f"{count:,} trees: the index takes {middle - start:.3g} s and "
        f"{memory:,.1f} MB; a query for the nearest 10 takes {each * 1e3:.3g} ms",
        flush=True,
    )


def index():
    for count in (10_000, 100_000, 1_000_000):
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            pool.apply(index_of, [count])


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
    {"pair": pair, "join": join, "index": index, "disk": disk, "dask": dask}[sys.argv[1]]()
