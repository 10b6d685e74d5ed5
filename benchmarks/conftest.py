"""Times contenders in groups, and prints each one's speed as a ratio to its group's best peer."""

from collections import defaultdict

import pytest
import workloads

GROUPS = defaultdict(list)  # work -> [(contender, seconds, is a peer)]


@pytest.fixture
def timed(benchmark):
    def timed(work, contender, call, *, peer=False, scale=1, rounds=3, own_clock=False):
        """Records the best round.

        `scale` turns the time of a sample into that of the whole work. With `own_clock`, the call
        returns the seconds that count.
        """
        benchmark.group = work
        reported = []
        benchmark.pedantic(
            lambda: reported.append(call() if own_clock else call() is None), rounds=rounds
        )
        seconds = scale * (min(reported) if own_clock else benchmark.stats["min"])
        benchmark.extra_info.update(contender=contender, seconds=seconds)
        GROUPS[work].append((contender, seconds, peer))

    return timed


def pytest_terminal_summary(terminalreporter):
    trees = "public corpora" if workloads.DATA else "generated trees and library ASTs"
    terminalreporter.section(f"speed on {trees}")
    for work, rows in GROUPS.items():
        best = min((seconds for _, seconds, peer in rows if peer), default=None)
        terminalreporter.line(work)
        for contender, seconds, peer in rows:
            ratio = f"{best / seconds:10,.2f}x" if best and not peer else ""
            terminalreporter.line(f"  {contender:44}{seconds:12.6f} s{ratio}")
