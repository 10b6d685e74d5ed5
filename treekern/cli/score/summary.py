"""Sums up the scores as they come, in memory that does not grow with their number."""

from __future__ import annotations

import heapq
import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from ...draw.layout import plain, table
from .interval import confidence_interval
from .pairs import Pair

BINS = 20
PROBLEMS = ("missing", "empty", "unparsable")
_EXAMPLES = 3  # of each problem
_WIDEST_NAME = 60


class Scored(NamedTuple):
    pair: Pair
    score: float
    problem: str | None
    cause: str | None
    partial: bool  # the metric leaves out some of the true item's values

    @property
    def reason(self) -> str | None:
        """Why it was not compared, with the cause where that says more than the problem."""
        if self.problem is None or self.cause == f"it is {self.problem}":
            return self.problem
        return f"{self.problem}: {self.cause}"


@dataclass
class Tally:
    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    floor: float = 0.0  # TEDS falls below 0 for some tables that have nothing in common
    problems: Counter[str] = field(default_factory=Counter)

    def add(self, item: Scored) -> None:
        self.count += 1
        self.total += item.score
        self.squares += item.score**2
        self.floor = min(self.floor, item.score)
        if item.problem:
            self.problems[item.problem] += 1

    @property
    def mean(self) -> str:
        return decimals(self.total / self.count)

    @property
    def interval(self) -> str:
        n, floor, span = self.count, self.floor, 1 - self.floor
        squares = (self.squares - 2 * floor * self.total + n * floor**2) / span**2
        ends = confidence_interval(n, (self.total - n * floor) / span, squares)
        return " to ".join(decimals(floor + span * end) for end in ends)


def decimals(score: float) -> str:
    return f"{score:.4f}"


class Summary:
    def __init__(self, by: str | None, n_worst: int) -> None:
        self.by, self._n_worst = by, n_worst
        self.overall = Tally()
        self.histogram = [0] * BINS
        self.perfect = self._partial = 0
        self.failures: dict[str, list[Scored]] = {problem: [] for problem in PROBLEMS}
        self._groups: dict[str | None, Tally] = defaultdict(Tally)
        self._worst: list[tuple[float, int, Scored]] = []  # a heap, with the best of them on top

    def add(self, item: Scored) -> None:
        self.overall.add(item)
        self._partial += item.partial
        if self.by:
            self._groups[item.pair.group].add(item)
        # The nudge puts 1 - 0.9 into the bin that starts at 0.1.
        self.histogram[min(max(int(item.score * BINS + 1e-9), 0), BINS - 1)] += 1
        # Failures are listed apart, or their zeros would hide every other kind of mistake.
        if item.problem:
            if len(self.failures[item.problem]) < _EXAMPLES:
                self.failures[item.problem].append(item)
        elif item.score >= 1:
            self.perfect += 1
        else:
            heapq.heappush(self._worst, (-item.score, -self.overall.count, item))
            if len(self._worst) > self._n_worst:
                heapq.heappop(self._worst)

    @property
    def worst(self) -> list[Scored]:
        return [item for *_, item in sorted(self._worst, reverse=True)]

    @property
    def caveat(self) -> str:
        if not self._partial:
            return ""
        items = "item has" if self._partial == 1 else "items have"
        return (
            f"{self._partial:,} true {items} values that are not scored: 0, false or nested lists"
        )

    def group_table(self) -> list[list[str]]:
        """A header and a row for each group, or nothing without groups."""
        problems = [problem for problem in PROBLEMS if self.overall.problems[problem]]
        rows = [[self.by, "items", "mean", "95% interval", *problems]] if self.by else []
        for group in sorted(self._groups, key=_natural_order):
            tally = self._groups[group]
            counts = (f"{tally.problems[problem]:,}" for problem in problems)
            name = _short(group or "(none)")
            rows.append([name, f"{tally.count:,}", tally.mean, tally.interval, *counts])
        return rows

    def to_text(self, metric: str) -> str:
        tally = self.overall
        items = f"{tally.count:,} item{'s' * (tally.count > 1)}"
        lines = [f"{metric}: mean {tally.mean} (95% interval {tally.interval}) over {items}"]
        for problem, examples in self.failures.items():
            if count := tally.problems[problem]:
                names = [plain(_short(item.pair.title)) for item in examples]
                more = ", ..." * (count > len(names))
                lines.append(f"{count:,} {problem}, scored 0: {', '.join(names)}{more}")
        if self.caveat:
            lines.append(self.caveat)
        if self.by:
            lines += ["", table(self.group_table())]
        if self._worst:
            header = ["worst of the rest" if tally.problems else "worst", "score"]
            rows = [[_short(item.pair.title), decimals(item.score)] for item in self.worst]
            lines += ["", table([header, *rows])]
        return "\n".join(lines)


def _short(name: str) -> str:
    half = _WIDEST_NAME // 2
    return name if len(name) <= _WIDEST_NAME else f"{name[: half - 1]}…{name[-half:]}"


def _natural_order(group: str | None) -> tuple[bool, str]:
    """2 comes before 10, and the items without a group come last."""
    return group is None, re.sub(r"\d+", lambda digits: digits[0].zfill(20), group or "")
