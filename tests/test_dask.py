import os
import signal
import time

import numpy as np
import pytest
import zarr
from click.testing import CliRunner
from distributed import Client, LocalCluster, futures_of
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import random_trees
from tests.measures import MEASURES
from treekern import dask as remote
from treekern import ja
from treekern.cli import main
from treekern.engine import blocks

X = tk.Corpus(random_trees(0, 23, 1, 12))

# A cluster that loses a worker leaves sockets for the collector.
pytestmark = pytest.mark.filterwarnings(
    "ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"
)


@pytest.fixture(scope="module")
def client():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with LocalCluster(n_workers=2, **options) as cluster, Client(cluster) as client:
        yield client


@pytest.mark.parametrize("name", ["unit", "per operation", "real table", "real table, one way"])
def test_distances(name):
    measure = MEASURES[name]
    for Y in (X, X[:9], []):
        found = remote.cdist(X, Y, measure, chunks=5).compute(scheduler="threads")
        assert_allclose(found, tk.cdist(X, Y, measure), rtol=1e-12)


def test_symmetry_halves_the_blocks():
    graph = remote.cdist(X, X, chunks=6).dask
    assert sum(key[0].startswith("block-") for key in graph if isinstance(key, tuple)) == 10


def test_fitted_and_callable_measures_on_a_cluster(client, tmp_path):
    kernel = tk.InformationKernel("fit", normalize=True).fit(X)
    remote.gram(X, kernel=kernel, chunks=8).to_zarr(tmp_path / "k.zarr")
    assert_allclose(zarr.open(tmp_path / "k.zarr")[:], tk.gram(X, kernel=kernel), rtol=1e-12)
    texts = ja.parse(["犬が走る", "猫が寝る", "雨だ"])
    for items, measure in [
        (X, tk.EditDistance(rename=lambda a, b: a < b)),
        (texts, ja.SentenceDistance().fit(texts)),
    ]:
        assert_allclose(
            remote.cdist(items, items, measure, chunks=2).compute(), tk.cdist(items, items, measure)
        )


@pytest.mark.parametrize("measure", [None, tk.SubtreeKernel(1)])
@pytest.mark.parametrize("k", [3, 99])
def test_nearest(client, measure, k):
    assert_array_equal(
        remote.nearest(X, X, k, measure, True, chunks=11), tk.nearest(X, X, k, measure, True)
    )
    assert_array_equal(
        remote.nearest(X[:3], X, k, measure, chunks=2), tk.nearest(X[:3], X, k, measure)
    )


def test_the_command(client, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_SIDE", 7)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "x.trees").write_text("\n".join(map(str, X)))
    for options in ("-o d.npy --condensed", "-o d.tsv"):
        line = f"matrix x.trees --scheduler {client.scheduler.address} {options}"
        assert CliRunner().invoke(main, line.split(), catch_exceptions=False).exit_code == 0
    assert_array_equal(np.load("d.npy"), tk.pdist(X))
    assert_array_equal(np.loadtxt("d.tsv"), tk.cdist(X, X))
    assert sorted(os.listdir()) == ["d.npy", "d.tsv", "x.trees"]


def test_losing_the_cluster_is_an_error_that_says_how_to_go_on(tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_SIDE", 3)
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "processes": False}
    with LocalCluster(n_workers=1, protocol="tcp", **options) as cluster:

        def progress(done, total):
            if done:
                cluster.close()

        job = {"condensed": False, "out": tmp_path / "d.npy", "progress": progress}
        with pytest.raises(OSError, match=r"was lost.*the same command resumes it"):
            remote.store(cluster.scheduler_address, X, X, tk.EditDistance(), **job)


def test_a_worker_is_killed_in_mid_run(client):
    slow = tk.EditDistance(rename=lambda a, b: time.sleep(0.01) or a != b)
    victim = next(iter(client.run(os.getpid).values()))
    running = remote.cdist(X, X, slow, chunks=4).persist()
    while not any(future.done() for future in futures_of(running)):
        time.sleep(0.01)
    assert not all(future.done() for future in futures_of(running))
    os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
    assert_array_equal(running.compute(), tk.cdist(X, X))
