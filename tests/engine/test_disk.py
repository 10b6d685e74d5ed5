import dataclasses
import errno
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import random_trees
from tests.measures import ASYMMETRIC, MEASURES
from treekern.cli import main, matrix
from treekern.edit import costs
from treekern.engine import blocks, disk

X = tk.Corpus(random_trees(0, 23, 1, 12))
CALLS = {
    "pdist": lambda **options: tk.pdist(X, MEASURES["float"], **options),
    "square": lambda **options: tk.cdist(X, X, dtype="uint8", **options),
    "asymmetric": lambda **options: tk.cdist(X, X, ASYMMETRIC["per operation"], **options),
    "rectangle": lambda **options: tk.cdist(X, X[:9], **options),
    "narrow": lambda **options: tk.cdist(X, X[:2], **options),
    "paired": lambda **options: tk.paired(X, X[::-1], **options),
    "gram": lambda **options: tk.gram(X, kernel=tk.InformationKernel("fit").fit(X), **options),
    "documents": lambda **options: tk.document_gram([X[k:] for k in range(12)], **options),
}


@pytest.fixture(autouse=True)
def small_blocks(monkeypatch, tmp_path):
    monkeypatch.setattr(blocks, "MOST_SIDE", 5)
    monkeypatch.chdir(tmp_path)


def interrupted(call, **options):
    def progress(done, total):
        if done > 0.7 * total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        call(out="d.npy", progress=progress, **options)


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_a_resumed_file_has_the_bytes_of_an_unbroken_one(call):
    assert_allclose(call(out=Path("whole.npy")), call(), rtol=1e-12)
    interrupted(call)
    assert sorted(os.listdir()) == ["d.npy.partial", "whole.npy"]
    reports = []
    call(out="d.npy", workers=2, progress=lambda done, total: reports.append(done / total))
    assert reports[0] > 0 and reports[-1] == 1
    assert Path("d.npy").read_bytes() == Path("whole.npy").read_bytes()
    assert sorted(os.listdir()) == ["d.npy", "whole.npy"]


def test_empty_results():
    assert tk.pdist([], out="a.npy").shape == tk.pdist(X[:1], out="b.npy").shape == (0,)
    assert tk.cdist(X, [], out="c.npy").shape == np.load("c.npy").shape == (23, 0)


@pytest.mark.parametrize("name", ["real table", "real table, one way"])
def test_tables_per_tile(name, monkeypatch, no_small_jobs):
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    assert_allclose(
        tk.cdist(X, X, MEASURES[name], out="d.npy"), tk.cdist(X, X, MEASURES[name]), 1e-12
    )


@pytest.mark.parametrize(
    "other",
    [
        lambda **options: tk.pdist(X[::-1], MEASURES["float"], **options),
        lambda **options: tk.pdist(X, **options),
        lambda **options: CALLS["pdist"](dtype="float32", **options),
        lambda **options: CALLS["pdist"](resume_key="other", **options),
    ],
)
def test_another_job_is_detected_and_loses_nothing(other):
    interrupted(CALLS["pdist"])
    before = Path("d.npy.partial").read_bytes()
    with pytest.raises(ValueError, match="other input, another measure"):
        other(out="d.npy")
    assert Path("d.npy.partial").read_bytes() == before


def test_a_callable_resumes_only_under_a_key():
    def call(**options):
        return tk.pdist(X, tk.EditDistance(rename=lambda a, b: a != b), **options)

    interrupted(call)
    assert os.listdir() == []
    interrupted(call, resume_key="v1")
    with pytest.raises(ValueError, match="resume_key"):
        call(out="d.npy")
    assert_array_equal(call(out="d.npy", resume_key="v1"), tk.pdist(X))


@dataclasses.dataclass
class Price:
    def __call__(self, a, b):
        return a != b


def test_a_callable_dataclass_is_a_callable():
    interrupted(lambda **options: tk.pdist(X, tk.EditDistance(rename=Price()), **options))
    assert os.listdir() == []


def test_a_large_text_file_keeps_its_values_until_it_is_written(monkeypatch):
    def run():
        return CliRunner().invoke(main, ["matrix", "x.trees", "-o", "d.csv"])

    def no_room(file, values, separator):
        assert "another run" in run().stderr
        raise OSError(errno.ENOSPC, "No space left on device")

    Path("x.trees").write_text("\n".join(map(str, X)))
    wanted = tk.cdist(X, X)
    monkeypatch.setattr(matrix, "_MOST_IN_MEMORY", 0)
    with monkeypatch.context() as patch:
        patch.setattr(matrix, "write_numbers", no_room)
        assert "the same command resumes it" in run().stderr
    assert sorted(os.listdir()) == ["d.csv.partial", "x.trees"]

    Path(".treekern-d.csv.tmp").write_text("as a killed run leaves it")
    monkeypatch.setattr("treekern.engine.matrix.compute_block", None)
    assert run().exit_code == 0
    assert_array_equal(np.loadtxt("d.csv", delimiter=","), wanted)
    assert sorted(os.listdir()) == ["d.csv", "x.trees"]


def test_the_record_has_a_version():
    interrupted(CALLS["square"])
    content = Path("d.npy.partial").read_bytes()
    assert json.loads(content[-256:])["version"] == 1
    Path("d.npy.partial").write_bytes(content.replace(b'"version": 1', b'"version": 2'))
    with pytest.raises(ValueError, match="format 2"):
        CALLS["square"](out="d.npy")


def test_a_second_run_on_one_output_is_refused():
    def second(done, total):
        with pytest.raises(OSError, match="another run"):
            tk.pdist(X, out="d.npy")

    assert_array_equal(tk.pdist(X, out="d.npy", progress=second), tk.pdist(X))


def test_a_disk_that_fills_up(monkeypatch):
    write, count = disk._Draft.write, iter(range(60))

    def limited(draft, at, data):
        if at != draft.end and next(count, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")
        write(draft, at, data)

    np.save("d.npy", [7])
    with monkeypatch.context() as patch, pytest.raises(OSError, match="resumes it"):
        patch.setattr(disk._Draft, "write", limited)
        CALLS["square"](out="d.npy")
    assert np.load("d.npy").tolist() == [7]
    assert_array_equal(CALLS["square"](out="d.npy"), CALLS["square"]())


def test_a_job_too_large_for_the_disk_is_refused(monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: type("Usage", (), {"free": 99}))
    with pytest.raises(OSError, match="needs 657 bytes and the disk has 99"):
        CALLS["square"](out="d.npy")
    assert os.listdir() == []


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_kill_9():
    Path("x.trees").write_text("\n".join(map(str, X)))
    code = """if True:
        import os, treekern as tk, treekern.engine.blocks
        tk.engine.blocks.MOST_SIDE = 5
        die = lambda done, total: done > 150 and os.kill(os.getpid(), 9)
        tk.pdist(tk.read("x.trees"), out="d.npy", progress=die)
    """
    assert subprocess.run([sys.executable, "-c", code]).returncode == -9
    assert not os.path.exists("d.npy")
    reports = []
    found = tk.pdist(tk.read("x.trees"), out="d.npy", progress=lambda n, _: reports.append(n))
    assert reports[0] > 0
    assert_array_equal(found, tk.pdist(X))
