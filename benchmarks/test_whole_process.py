"""What surrounds a matrix: starting up, and reading the file."""

import subprocess
import sys
from functools import partial

import pytest
from workloads import DATA, corpus

import treekern as tk

STARTS = {
    "import numpy": ["-c", "import numpy"],
    "import numpy, treekern": ["-c", "import numpy, treekern"],
    "treekern --help": ["-m", "treekern", "--help"],
}


@pytest.mark.parametrize("name", STARTS)
def test_starting(timed, name):
    call = partial(subprocess.run, [sys.executable, *STARTS[name]], check=True, capture_output=True)
    timed("starting Python", name, call, peer=name == "import numpy", rounds=7)


@pytest.mark.parametrize("name", ["their square matrix", "curly brackets", "CoNLL-U"])
def test_reading(timed, name, tmp_path):
    X, path = corpus("dependencies"), tmp_path / "x.trees"
    path.write_text("\n".join(map(str, X)), encoding="utf-8")
    if name == "CoNLL-U":
        path = DATA / "trees/en_ewt-ud-dev.conllu" if DATA else pytest.skip("needs TREEKERN_DATA")
    assert tk.read(path) == X
    peer = name == "their square matrix"
    call = partial(tk.cdist, X, X, workers=1) if peer else partial(tk.read, path)
    timed("reading the dependencies", name, call, peer=peer, rounds=5)


@pytest.mark.parametrize("copies", [1, 10])
@pytest.mark.parametrize("form", ["many trees", "one deep tree"])
def test_reading_grows_linearly(timed, form, copies, tmp_path):
    text = "".join(f"{tree}\n" for tree in corpus("constituents")) * copies
    depth = 100_000 * copies
    (tmp_path / "x").write_text(
        text if form == "many trees" else "(a " * depth + ")" * depth, "utf-8"
    )
    assert tk.read(tmp_path / "x").sizes.sum() in (
        depth,
        copies * corpus("constituents").sizes.sum(),
    )
    call = partial(tk.read, tmp_path / "x")
    timed(
        f"reading {form}, time for one part",
        f"{copies} parts",
        call,
        peer=copies == 1,
        scale=1 / copies,
    )
