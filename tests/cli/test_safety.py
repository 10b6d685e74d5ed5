"""The commands never destroy an input, and leave nothing behind but a draft that can be resumed."""

import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from numpy.testing import assert_array_equal

import treekern as tk
from treekern.cli import main

TREES = "".join(f"{{a{{b{k}}}{'{c}' * (k % 5)}}}\n" for k in range(30))
posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX's signals and links")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("q.tsv").write_text(TREES)


def run(line):
    return CliRunner().invoke(main, line.split(), catch_exceptions=False)


@pytest.mark.parametrize(
    "line",
    [
        "matrix - -o q.tsv",
        "duplicates - -o q.tsv",
        "search - -q {a} -o q.tsv",
        "cluster - -k 2 -o q.tsv",
        "parse -o q.txt",
        "diff - {a} -o q.svg",
    ],
)
def test_redirected_input_is_not_replaced(line, monkeypatch, capsys):
    path = Path(line.split()[-1])
    path.write_text(TREES)
    with open(path) as file, pytest.raises(SystemExit):
        monkeypatch.setattr("sys.stdin", file)
        main(line.split())
    assert "would replace an input" in capsys.readouterr().err
    assert path.read_text() == TREES


def test_standard_output_is_not_added_to_an_input(monkeypatch, capsys):
    with open("q.tsv", "a") as file, monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr("sys.stdout", file)
        main(["matrix", "q.tsv"])
    assert "is an input" in capsys.readouterr().err
    assert Path("q.tsv").read_text() == TREES


@posix
@pytest.mark.parametrize(
    "line",
    [
        "style authors -o link.csv",
        "style authors --plot link.svg",
        "style authors --unknown q.tsv -o q.tsv",
        "style q.tsv authors/plain -o q.tsv",
    ],
)
def test_style_keeps_its_inputs(line, examples):
    shutil.copytree(examples / "authors", "authors")
    for name in ("link.csv", "link.svg"):
        os.symlink("authors/plain/morning.txt", name)
    assert "would replace an input" in run(line).stderr


def python(code, name):
    start = f"import signal, treekern as tk; stop = lambda: signal.raise_signal(signal.{name})\n"
    environment = os.environ | {"PYTHONPATH": str(Path(tk.__file__).parent.parent)}
    return subprocess.run([sys.executable, "-c", start + code], env=environment).returncode


STOPPED_WHILE_WRITING = """
import treekern.cli.matrix
treekern.cli.matrix.write_numbers = lambda file, *_: (file.write(b"new"), stop())
treekern.cli.main(["matrix", "q.tsv", "-o", "d.csv"])
"""


@posix
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_signal_leaves_no_temporary_file(name):
    Path("d.csv").write_text("old")
    assert python(STOPPED_WHILE_WRITING, name) == -getattr(signal, name)
    assert sorted(os.listdir()) == ["d.csv", "q.tsv"]
    assert Path("d.csv").read_text() == "old"


@posix
def test_nohup_is_respected():
    ignore = "signal.signal(signal.SIGHUP, signal.SIG_IGN)"
    assert python(ignore + STOPPED_WHILE_WRITING, "SIGHUP") == 0
    assert Path("d.csv").read_text() == "new"


@posix
def test_a_terminated_run_resumes(monkeypatch):
    code = """
import treekern.engine.blocks
tk.engine.blocks.MOST_SIDE = 5
tk.pdist(tk.read("q.tsv"), out="d.npy", progress=lambda done, _: done > 150 and stop())
"""
    assert python(code, "SIGTERM") == -signal.SIGTERM
    assert sorted(os.listdir()) == ["d.npy.partial", "q.tsv"]
    monkeypatch.setattr("treekern.engine.blocks.MOST_SIDE", 5)
    X, reports, handler = tk.read("q.tsv"), [], signal.getsignal(signal.SIGTERM)
    found = tk.pdist(X, out="d.npy", progress=lambda done, _: reports.append(done))
    assert reports[0] > 100
    assert_array_equal(found, tk.pdist(X))
    assert signal.getsignal(signal.SIGTERM) == handler


@pytest.mark.parametrize(
    ("raised", "shown"),
    [("std::bad_alloc", "out of memory"), ("", "out of memory"), ("needs 9 GB", "needs 9 GB")],
)
def test_running_out_of_memory_is_said_plainly(raised, shown, monkeypatch):
    def fail(*arguments, **options):
        raise MemoryError(raised)

    monkeypatch.setattr("treekern.cli.duplicates.within", fail)
    assert run("duplicates q.tsv").stderr.startswith(f"Error: {shown}")


def test_distance_never_appends_to_its_input():
    Path("one.txt").write_text("{a}\n")
    command = [sys.executable, "-m", "treekern", "distance", "one.txt", "{b}"]
    with open("one.txt", "ab") as output:
        result = subprocess.run(command, stdout=output, stderr=subprocess.PIPE, check=False)
    assert b"is an input" in result.stderr
    assert Path("one.txt").read_text() == "{a}\n"


@pytest.mark.parametrize(
    ("command", "content", "cause"),
    [
        ("duplicates", "Ice\tNN\t2\nmelts\tVB\t0\n", "a.txt lacks a column of the default label"),
        ("matrix", "(無回答)\n画面が暗い。\n", '"lines" for raw text'),
    ],
)
def test_a_refusal_names_the_way_out(command, content, cause):
    Path("a.txt").write_text(content, encoding="utf-8")
    assert cause in run(f"{command} a.txt").stderr
