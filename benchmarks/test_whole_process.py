"""What surrounds a matrix: starting up, and the commands as whole processes."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from workloads import corpus, write_trees

import treekern as tk

STARTS = {
    "import numpy": ["-c", "import numpy"],
    "import numpy, treekern": ["-c", "import numpy, treekern"],
    "treekern --help": ["-m", "treekern", "--help"],
    "treekern distance, two small trees": ["-m", "treekern", "distance", "{a{b}}", "{a{c}}"],
}
# command: (its arguments, the same work in Python, how to read the values from its output)
COMMANDS = {
    "matrix --paired": (
        "matrix a.trees b.trees --paired -o out.npy",
        "tk.paired(A, B, workers=1)",
        lambda: np.load("out.npy"),
    ),
    "matrix": (
        "matrix a.trees b.trees -o out.npy",
        "tk.cdist(A, B, workers=1)",
        lambda: np.load("out.npy"),
    ),
    "search": (
        "search a.trees b.trees -k 10 -o out.tsv",
        "tk.nearest(A, B, 10, workers=1)[0]",
        lambda: np.genfromtxt("out.tsv", delimiter="\t", names=True, comments=None)["distance"],
    ),
}
SCRIPT = """
import numpy, treekern as tk
A, B = tk.read("a.trees"), tk.read("b.trees")
numpy.save("wanted.npy", {})
"""


def python(*arguments):
    # The package that is timed elsewhere, whatever the working folder.
    env = {**os.environ, "PYTHONPATH": str(Path(tk.__file__).parents[1])}
    subprocess.run([sys.executable, *arguments], check=True, capture_output=True, env=env)


@pytest.mark.parametrize("name", STARTS)
def test_starting(timed, name):
    call = partial(python, *STARTS[name])
    timed("starting Python", name, call, peer=name == "import numpy", rounds=7)


@pytest.mark.parametrize("contender", ["a Python script", "the command"])
@pytest.mark.parametrize("count", [20, 2000])
@pytest.mark.parametrize("command", COMMANDS)
def test_commands(timed, command, count, contender, tmp_path, monkeypatch):
    arguments, expression, values = COMMANDS[command]
    monkeypatch.chdir(tmp_path)
    X = corpus("dependencies")[:count]
    write_trees("a.trees", X)
    write_trees("b.trees", X[::-1])
    script = partial(python, "-c", SCRIPT.format(expression))
    work = f"treekern {command}, two files of {count:,} trees"
    if contender == "a Python script":
        timed(work, contender, script, peer=True)
        return

    def run():
        Path("out.npy").unlink(missing_ok=True)  # so that there is nothing to resume
        python("-m", "treekern", *arguments.split(), "-j", "1")

    timed(work, contender, run)
    script()
    assert_array_equal(values().ravel(), np.load("wanted.npy").ravel())
