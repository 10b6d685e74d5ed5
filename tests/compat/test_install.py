"""``install()`` and ``python -m treekern.compat``, each in a process of its own."""

import multiprocessing
import os
import subprocess
import sys
from pathlib import Path

import pytest

import treekern

ROOT = str(Path(treekern.__file__).parent.parent)
INSTALL = "import treekern.compat; treekern.compat.install()\n"
POOL = """
import multiprocessing, sys
from apted import APTED
from edist.ted import ted
from zss import Node

def where(depth):
    if depth:
        with ProcessPoolExecutor(1, multiprocessing.get_context(sys.argv[1])) as pool:
            return pool.submit(where, depth - 1).result()
    return [name.__module__.split(".")[0] for name in (APTED, ted, Node)]

from concurrent.futures import ProcessPoolExecutor
if __name__ == "__main__":
    print(*where(2))
"""


@pytest.fixture
def python(tmp_path):
    def run(script, *arguments, path=ROOT):
        (tmp_path / "program.py").write_text(script)
        return subprocess.run(
            [sys.executable, *(arguments or ["program.py"])],
            cwd=tmp_path,
            env=os.environ | {"PYTHONPATH": path},
            capture_output=True,
            text=True,
            check=False,
        )

    return run


@pytest.mark.parametrize("method", multiprocessing.get_all_start_methods())
@pytest.mark.parametrize("program", [["program.py"], ["-m", "program"]])
def test_workers_and_their_workers_have_the_layers(python, method, program):
    done = python(POOL, "-m", "treekern.compat", *program, method)
    assert done.stdout.split() == ["treekern"] * 3, done.stderr


def test_joblib_has_the_layers_and_other_programs_do_not(python):
    script = f"""
import os, subprocess, sys, joblib
sys.path.insert(0, {ROOT!r})
before = dict(os.environ)
{INSTALL}
assert dict(os.environ) == before
def where():
    import zss
    return zss.__name__, os.getpid()
((name, process),) = joblib.Parallel(2)([joblib.delayed(where)()])
print(name, process != os.getpid(), flush=True)
subprocess.run([sys.executable, "-c", "import zss; print(zss.__name__)"])
"""
    done = python(script, path="")
    assert done.stdout.split() == ["treekern.compat.zss", "True", "zss"], done.stderr


@pytest.mark.parametrize("first", ["", "import edist.ted, edist.tree_edits\n"])
def test_the_rest_of_edist_works_beside_the_layer(python, first):
    script = """
import edist.ted, edist.uted, edist.sed, edist.tree_edits, edist.multiprocess as many
from edist.ted import standard_ted_backtrace
x, y = (["a", "b"], [[1], []]), (["a", "c", "b"], [[1], [2], []])
for function in (standard_ted_backtrace, edist.uted.uted, many.pairwise_distances):
    assert function.__module__ == "treekern.compat.edist"
assert edist.tree_edits.alignment_to_script(standard_ted_backtrace(*x, *y), *x, *y).apply(*x) == y
assert edist.ted.standard_ted_backtrace_matrix(*x, *y)[2] == 1
assert callable(edist.uted.munkres) and not hasattr(edist.ted, "nothing")
assert many.pairwise_distances(["ab"], ["b", "xyz"], edist.sed.standard_sed).tolist() == [[1, 3]]
from edist.ted import ted
assert ted.__module__ == "treekern.compat.edist"
"""
    done = python(first + INSTALL + script)
    assert done.returncode == 0, done.stderr


def test_the_layer_needs_no_edist(python):
    hide = """
import importlib.util
find = importlib.util.find_spec
importlib.util.find_spec = lambda name: None if name == "edist" else find(name)
"""
    script = """
import edist.ted
from edist.alignment import Alignment
found = edist.ted.ted_backtrace(["a"], [[]], ["b"], [[]])
print(type(found) is Alignment, Alignment.__module__, hasattr(edist.ted, "keyroots"))
"""
    done = python(hide + INSTALL + script)
    assert done.stdout.split() == ["True", "treekern.compat.alignment", "False"], done.stderr


def test_the_program_gets_its_arguments_folder_and_exit_code(python, tmp_path):
    (tmp_path / "tools").mkdir()
    (tmp_path / "tools/beside.py").write_text("CODE = 7")
    (tmp_path / "tools/main.py").write_text(
        "import sys, beside; print(__name__, *sys.argv[1:]); sys.exit(beside.CODE)"
    )
    done = python("", "-m", "treekern.compat", "tools/main.py", "-m", "--help")
    assert (done.stdout.split(), done.returncode) == (["__main__", "-m", "--help"], 7)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([], "usage"), (["-m"], "usage"), (["x.py"], "no file 'x.py'"), (["-m", "x"], "named x")],
)
def test_a_missing_program(python, arguments, message):
    done = python("", "-m", "treekern.compat", *arguments)
    assert done.returncode == 1
    assert message in done.stderr
    assert "Traceback" not in done.stderr


@pytest.mark.parametrize("program", [["program.py"], ["-m", "program"], ["folder"]])
def test_a_program_sees_what_it_does_under_python(python, tmp_path, program):
    script = """
import atexit, pickle, sys
class Own: pass
print(sys.argv, sys.path, __file__, __package__, type(__loader__), type(__builtins__))
atexit.register(lambda: print(pickle.dumps(Own())))
1 / 0
"""
    (tmp_path / "folder").mkdir()
    (tmp_path / "folder/__main__.py").write_text(script)
    plain, ours = (python(script, *start, *program) for start in ([], ["-m", "treekern.compat"]))
    assert "ZeroDivisionError" in plain.stderr
    assert (ours.stdout, ours.stderr, ours.returncode) == (plain.stdout, plain.stderr, 1)


def test_the_command_line_of_apted_runs_under_its_own_name(python):
    done = python("", "-m", "treekern.compat", "-m", "apted", "-t", "{a{b}}", "{c}")
    assert done.stdout == "2\n", done.stderr


def test_a_star_import_gives_all_of_edist(python):
    script = """
from edist.ted import *
import edist.uted
print(ted.__module__, callable(ted_backtrace_matrix), "munkres" in dir(edist.uted))
"""
    done = python(INSTALL + script)
    assert done.stdout.split() == ["treekern.compat.edist", "True", "True"], done.stderr
