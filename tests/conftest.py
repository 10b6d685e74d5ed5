import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from treekern.edit import planner as edit_planner
from treekern.edit.simd import instruction_sets
from treekern.engine import paired, run, small
from treekern.kernels import planner as kernel_planner

ROOT = Path(__file__).parent.parent

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("TREEKERN_EXAMPLES", 30)),
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(params=instruction_sets())
def simd(request, monkeypatch):
    """Runs a test once on each instruction set, and once on the Cython DP alone."""
    monkeypatch.setenv("TREEKERN_SIMD", request.param)
    return request.param


@pytest.fixture
def no_small_jobs():
    """Sends even a single small pair through the planner."""
    before = small.tune(-1)
    yield
    small.tune(before)


@pytest.fixture(params=["at once", "planned"])
def planned(request):
    if request.param == "planned":
        request.getfixturevalue("no_small_jobs")


@pytest.fixture
def small_tiles(monkeypatch, no_small_jobs):
    """Makes a few trees enough for many tiles and several threads."""
    monkeypatch.setattr(run, "_SMALL_JOB", 0)
    for module in (edit_planner, kernel_planner):
        monkeypatch.setattr(module, "_STRIP_ITEMS", 2)
        monkeypatch.setattr(module, "_PANEL_ITEMS", 3)
    monkeypatch.setattr(paired, "_TILE_PAIRS", 2)


@pytest.fixture(params=[1, 2])
def workers(request):
    if request.param > 1:
        request.getfixturevalue("small_tiles")
    return request.param


@pytest.fixture(scope="session")
def data():
    if not os.environ.get("TREEKERN_DATA"):
        pytest.skip("TREEKERN_DATA does not name the public corpora")
    return Path(os.environ["TREEKERN_DATA"])


@pytest.fixture(scope="session")
def examples():
    return ROOT / "examples"


@pytest.fixture(scope="session")
def python():
    """Runs code in a new process, beside `tk` and the generators, and returns what it prints."""

    def python(code, **options):
        code = "import treekern as tk\nfrom tests.generate import *\n" + textwrap.dedent(code)
        options = {"capture_output": True, "text": True, "timeout": 120, **options}
        result = subprocess.run([sys.executable, "-c", code], cwd=ROOT, **options)
        assert result.returncode == 0, result.stderr
        return result.stdout

    return python
