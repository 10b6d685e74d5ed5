"""The library inside a larger program: signals, forks, threads and limits on cores."""

import os
import shutil
import subprocess
import sys
import textwrap
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from numpy.testing import assert_array_equal
from threadpoolctl import threadpool_limits

import treekern as tk
from tests.generate import random_trees
from treekern._util import cgroups
from treekern.engine import team, threads

posix = pytest.mark.skipif(os.name != "posix", reason="needs fork and SIGINT")


@posix
@pytest.mark.parametrize(
    "call",
    [
        "tk.pdist(many, workers=2)",
        "tk.distance(zigzag(4000, 'ab'), zigzag(4000, 'cd'), workers=2)",
        "tk.distance(*random_trees(0, 2, 20_000, 20_000))",
        "tk.within(many, radius=400)",
        "tk.gram([chain(200_000)])",
        "tk.PartialTreeKernel()(star(100_000), star(100_000))",
        "tk.pdist(distinct, tk.EditDistance(rename=lambda a, b: 1), workers=2)",
    ],
)
def test_ctrl_c_stops_a_long_job_within_a_second(python, call):
    delay = python(f"""
        import os, signal, threading, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        many = tk.Corpus(random_trees(0, 20, 300, 300))[list(range(20)) * 100]
        distinct = tk.Corpus(random_trees(0, 500, 30, 30, range(100_000)))

        def interrupt():
            global sent
            while not any(thread.name == "treekern" for thread in threading.enumerate()):
                time.sleep(0.01)
            time.sleep(0.2)
            sent = time.monotonic()
            os.kill(os.getpid(), signal.SIGINT)

        threading.Thread(target=interrupt, daemon=True).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(time.monotonic() - sent)
        assert tk.distance("{{a}}", "{{b}}") == 1
    """)
    assert float(delay) < 1


@posix
def test_a_fork_after_a_parallel_call(python):
    output = python("""
        import multiprocessing
        X = tk.Corpus(random_trees(0, 400, 5, 20))

        def total(workers):
            return tk.pdist(X, workers=workers).sum(), tk.gram(X, workers=workers).sum()

        before = total(2)
        with multiprocessing.get_context("fork").Pool(2) as pool:
            print(pool.map(total, [2, 1]) == [before, before])
    """)
    assert output == "True\n"


def test_two_python_threads_at_once():
    X = tk.Corpus(random_trees(0, 300, 5, 20))
    trees = list(X)
    jobs = [
        lambda: tk.pdist(X, workers=2),
        lambda: tk.gram(X, kernel=tk.PartialTreeKernel(), workers=2),
        lambda: [tk.distance(a, b) for a in trees[:5] for b in trees],
    ]
    alone = [job() for job in jobs]
    with ThreadPoolExecutor(4) as pool:
        for k, result in enumerate(pool.map(lambda job: job(), jobs * 4)):
            assert_array_equal(result, alone[k % 3])


def test_the_import_loads_no_large_library_but_numpy():
    code = """
        import sys, numpy
        before = set(sys.modules)
        from treekern import *
        print(*{name.partition(".")[0] for name in set(sys.modules) - before})
    """
    loaded = subprocess.check_output([sys.executable, "-c", textwrap.dedent(code)], text=True)
    foreign = set(loaded.split()) - sys.stdlib_module_names - {"treekern", "numpy", "lazy_loader"}
    assert {name for name in foreign if "cython" not in name} == set()  # Cython's shared types


def test_an_unbuilt_source_folder_says_so(tmp_path):
    ignored = shutil.ignore_patterns("*.so", "*.pyd", "__pycache__")
    shutil.copytree(Path(tk.__file__).parent, tmp_path / "treekern", ignore=ignored)
    command = [sys.executable, "-S", "-c", "import treekern"]
    result = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "pip install -e ." in result.stderr


def test_limits_are_read_on_each_call(monkeypatch):
    with threadpool_limits(1, "openmp"):
        assert threads.thread_count() == 1
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    assert threads.thread_count() == 1
    assert threads.thread_count(3) == (3 if threads.OPENMP else 1)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
def test_affinity():
    allowed = os.sched_getaffinity(0)
    try:
        os.sched_setaffinity(0, [min(allowed)])
        assert threads.thread_count() == 1
    finally:
        os.sched_setaffinity(0, allowed)


@pytest.mark.skipif(not hasattr(os, "sched_setaffinity"), reason="needs CPU affinity")
@pytest.mark.parametrize("setting", [{"OMP_PROC_BIND": "true"}, {"OMP_PLACES": "threads"}])
def test_bound_threads_are_all_used(python, setting):
    code = """
        import os
        from treekern.engine.threads import thread_count
        tk.pdist(random_trees(0, 400, 5, 20))
        print(thread_count(), len(os.sched_getaffinity(0)))
    """
    assert python(code, env=os.environ | setting) == python(code)


def test_a_team_that_mostly_waits_is_halved_for_a_while():
    time.sleep(0.6)  # an earlier test's verdict runs out
    for _ in range(100):
        team.record(8, 0.001, 0.0009)
    assert team.allowed_threads(8) == 8
    team.record(8, 0.03, 0.0001)
    assert team.allowed_threads(8) <= 4
    time.sleep(0.6)
    assert team.allowed_threads(8) == 8


@pytest.mark.parametrize("size", [1, 500])
@pytest.mark.parametrize("workers", [0, -2])
def test_workers_are_checked_on_every_path(size, workers):
    X = [tk.Tree("a", [tk.Tree("b")] * size)] * 2
    for call in (tk.distance, tk.cdist, tk.paired, tk.gram, tk.nearest, tk.within):
        for items in (X, []):
            with pytest.raises(ValueError, match="workers must be"):
                call(*(X if call is tk.distance else (items, items)), workers=workers)


def test_cgroup_limits(tmp_path, monkeypatch):
    files = {
        "membership": "0::/pod/box\n3:cpu,cpuacct:/old\n4:memory:/old\n",
        "pod/cpu.max": "250000 100000\n",
        "pod/memory.max": "4096\n",
        "pod/box/cpu.max": "max 100000\n",
        "cpu,cpuacct/old/cpu.cfs_quota_us": "50000\n",
        "cpu,cpuacct/old/cpu.cfs_period_us": "100000\n",
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(content)
    monkeypatch.setattr(cgroups, "MEMBERSHIP", str(tmp_path / "membership"))
    monkeypatch.setattr(cgroups, "ROOT", str(tmp_path))
    assert cgroups.core_quotas() == [3, 1]
    assert cgroups.memory_limits() == [4096]


def test_an_unknown_instruction_set(monkeypatch):
    monkeypatch.setenv("TREEKERN_SIMD", "mmx")
    with pytest.raises(ValueError, match="this machine runs scalar"):
        tk.pdist(["{a}", "{b}"])


def test_every_public_name_resolves():
    assert repr(tk.ANY) == "ANY"
    assert all(getattr(tk, name).__name__ == name for name in set(tk.__all__) - {"ANY"})
    assert not hasattr(tk, "no_such_name")


CAPPED = """
import re, resource
def allow(megabytes):
    with open("/proc/self/status") as status:
        used = int(re.search(r"VmSize:\\s*(\\d+)", status.read())[1]) * 1024
    resource.setrlimit(resource.RLIMIT_AS, (used + megabytes * 2**20, resource.RLIM_INFINITY))
"""
linux = pytest.mark.skipif(sys.platform != "linux", reason="caps the address space")


@linux
def test_a_failed_allocation_in_a_parallel_region_is_a_memory_error(python):
    code = """
X = tk.Corpus(random_trees(0, 4, 9000, 9000))
small = tk.pdist(random_trees(0, 900, 5, 20), workers=2)
allow(100)  # room for the threads, but not for one pair's table of 648 MB
try:
    tk.paired(X[:2], X[2:], tk.EditDistance(2**0.5, 2**0.5), workers=2)
except MemoryError:
    print((tk.pdist(random_trees(0, 900, 5, 20), workers=2) == small).all())
"""
    assert python(CAPPED + code) == "True\n"


@linux
@pytest.mark.parametrize("text", ['"{" * 20_000_000', '"{" + "{}" * 20_000_000 + "}"'])
def test_a_file_past_the_limits_is_refused_under_a_cap_on_memory(python, text, tmp_path):
    code = f"""
with open({str(tmp_path / "x")!r}, "w") as file:
    file.write({text})
read = tk.read
allow(500)
try:
    read(file.name)
except tk.FormatError as error:
    print(error)
"""
    assert "over the limit" in python(CAPPED + code)
