"""Makes the summary and the worst pairs into one HTML page."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from typing import Any

from ...draw.differences import (
    LinePair,
    Table,
    compare_lines,
    compare_tables,
    compare_trees,
    shortened,
)
from ...draw.html import Bar, render
from ...metrics.records import load_json
from ...metrics.scoring import Metric
from .summary import BINS, Scored, Summary, decimals

_LONGEST_SOURCE, _LONGEST_NAME = 20_000, 200  # characters


@dataclass(frozen=True)
class Comparison:
    """What the page shows of one pair. Each part has the prediction first."""

    score: str
    title: str
    details: str
    reason: str
    sides: tuple[Table | str, Table | str] | None = None
    lines: list[LinePair] | None = None
    edits: list[LinePair] | None = None
    sources: tuple[str, str] | None = None


def score_page(summary: Summary, name: str, metric: Metric, subtitle: str) -> bytes:
    tally = summary.overall
    problems = [(kind, tally.problems[kind]) for kind in summary.failures if tally.problems[kind]]
    counts = [("items", tally.count), ("perfect", summary.perfect), *problems]

    def comparisons(items: list[Scored]) -> list[Comparison]:
        return [_comparison(item, name, metric) for item in items]

    return render(
        "scores.html",
        title=f"Scores by {name}",
        subtitle=subtitle,
        figures=[
            ("mean", tally.mean),
            ("95% interval", tally.interval),
            *((kind, f"{count:,}") for kind, count in counts),
        ],
        caveat=summary.caveat,
        bars=[
            Bar(count, f"{count:,} from {k / BINS:g} to {(k + 1) / BINS:g}")
            for k, count in enumerate(summary.histogram)
        ],
        ticks=[f"{k / 5:g}" for k in range(6)],
        groups=summary.group_table(),
        worst=comparisons(summary.worst),
        failures=[(kind, count, comparisons(summary.failures[kind])) for kind, count in problems],
    )


def _comparison(item: Scored, name: str, metric: Metric) -> Comparison:
    pair = item.pair
    title = shortened(pair.title, _LONGEST_NAME)
    group, reason = (shortened(text or "", _LONGEST_NAME) for text in (pair.group, item.reason))
    shown = Comparison(decimals(item.score), title, group, reason)
    predicted, true = (shortened(_text(x), _LONGEST_SOURCE) for x in (pair.predicted, pair.true))
    script = None if item.problem else metric.explain(pair.predicted, pair.true)
    if name == "teds":
        if script is not None:
            return replace(shown, sides=compare_tables(*script.marked()), sources=(predicted, true))
        if alone := metric.explain(pair.true, pair.true):
            return replace(shown, sides=(predicted, compare_tables(*alone.marked())[1]))
    readable = _indented_json if name == "json_accuracy" else _text
    if item.problem:
        return replace(shown, sides=(predicted, shortened(readable(pair.true), _LONGEST_SOURCE)))
    edits = None if script is None else compare_trees(*script.marked())
    if edits and not getattr(metric, "ordered", True):  # lines would show each move as a mistake
        return replace(shown, lines=edits, sources=(predicted, true))
    lines = compare_lines(readable(pair.predicted), readable(pair.true))
    return replace(shown, lines=lines, edits=edits)


def _text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value, ensure_ascii=False)


def _indented_json(value: Any) -> str:
    """With its keys sorted, as their order does not count."""
    try:
        parsed = load_json(value) if isinstance(value, str) else value
        return json.dumps(parsed, ensure_ascii=False, indent=2, sort_keys=True)
    except (ValueError, RecursionError):
        return _text(value)
