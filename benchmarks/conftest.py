"""Times contenders in groups, and reports each one's speed as a ratio to its group's best peer."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pytest
import report
import workloads

GROUPS = defaultdict(list)  # work -> its rows


def pytest_addoption(parser):
    parser.addoption("--plot", default="benchmarks.png", help="where to draw the ratios")


def memory(field):
    return int(re.search(rf"{field}:\s*(\d+)", Path("/proc/self/status").read_text())[1]) * 1024


@pytest.fixture
def timed(benchmark):
    def timed(work, contender, call, *, scale=1, rounds=3, own_clock=False, **marks):
        """Records the best round, and how far the rounds raised the resident memory (on Linux).

        `scale` turns the time of a sample into that of the whole work. With `own_clock`, the call
        returns the seconds that count, and no memory is recorded. `marks` go to the report's row.
        """
        benchmark.group, clocks, before = work, [], None
        with suppress(OSError):
            Path("/proc/self/clear_refs").write_text("5")  # resets the high-water mark
            before = None if own_clock else memory("VmRSS")

        def run():
            result = call()
            clocks.append(result if own_clock else None)

        benchmark.pedantic(run, rounds=rounds)
        seconds = scale * (min(clocks) if own_clock else benchmark.stats["min"])
        peak = None if before is None else max(0, memory("VmHWM") - before)
        benchmark.extra_info.update(contender=contender, seconds=seconds)
        GROUPS[work].append(report.Row(contender, seconds, peak, **marks))

    return timed


def pytest_terminal_summary(terminalreporter, config):
    trees = "public corpora" if workloads.DATA else "generated trees and library ASTs"
    terminalreporter.section(f"speed on {trees}")
    terminalreporter.line(report.table(GROUPS))
    if report.draw(GROUPS, config.getoption("--plot")):
        terminalreporter.line(f"\nThe plot is in {config.getoption('--plot')}")
