"""The result for people: text for a terminal, and one HTML page."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ..._util.arrays import Int64s
from ...draw.differences import shortened
from ...draw.html import render
from ...draw.layout import plain
from .describe import Cluster
from .report import Report

_IN_TEXT, _ON_PAGE = 3, 12  # examples of a cluster
_LONGEST_ITEM, _LONGEST_WORD = 200, 40  # characters


def summary_lines(report: Report, every_item: bool) -> Iterator[str]:
    n = len(report.items.values)

    def examples(members: Int64s, medoid: int | None = None) -> Iterator[str]:
        shown = _examples(members, medoid, n if every_item else _IN_TEXT)
        for k in shown:
            text = _text(report, k) if every_item else shortened(_text(report, k), _LONGEST_ITEM)
            yield f"  {'*' if k == medoid else ' '} {report.items.numbers[k]}: {plain(text)}"
        if len(shown) < len(members):
            yield f"    and {len(members) - len(shown):,} more"

    nothing = "none" if report.items.japanese else "none beyond chance"
    unassigned = f"; {len(report.unassigned):,} unassigned" if len(report.unassigned) else ""
    counts = f"{_counted(n, 'item')} in {_counted(len(report.clusters), 'cluster')}"
    yield f"{counts}, {report.method}{unassigned}"
    if report.f_measure is not None:
        yield f"F-measure: {report.f_measure:.3f}"
    yield from report.notes
    for cluster in report.largest_first():
        size = len(cluster.members)
        yield f"\n[{cluster.number}] {_size(size, n)}"
        words = ", ".join(f"{plain(word)} {count}" for word, count in _key_words(cluster))
        yield f"    Key words: {words or 'none'}"
        yield "    Patterns:" + ("" if cluster.patterns else f" {nothing}")
        for text, found in cluster.patterns:
            yield (
                f"      {plain(text)}: in {found.inside:,} of {size:,}, and {found.outside:,} of "
                f"{n - size:,} others; see item {report.items.numbers[found.example]}"
            )
        yield from examples(cluster.members, cluster.medoid)
    if len(report.unassigned):
        yield f"\n[unassigned] {_size(len(report.unassigned), n)}, sharing nothing with any medoid"
        yield from examples(report.unassigned)


def summary_page(report: Report, name: str) -> bytes:
    n, numbers = len(report.items.values), report.items.numbers

    def section(members: Int64s, cluster: Cluster | None = None) -> dict[str, object]:
        medoid = cluster.medoid if cluster else None
        patterns = [
            (text, f"{found.inside:,}", f"{found.outside:,}", numbers[found.example])
            for text, found in (cluster.patterns if cluster else ())
        ]
        return {
            "number": cluster.number if cluster else None,
            "size": len(members),
            "share": _share(len(members), n),
            "key_words": _key_words(cluster) if cluster else [],
            "patterns": patterns and [("Pattern", "Here", "Elsewhere", "See item"), *patterns],
            "examples": [
                (numbers[k], shortened(_text(report, k), _LONGEST_ITEM), k == medoid)
                for k in _examples(members, medoid, _ON_PAGE)
            ],
        }

    sections = [section(cluster.members, cluster) for cluster in report.largest_first()]
    if len(report.unassigned):
        sections.append(section(report.unassigned))
    counts = {"items": n, "clusters": len(report.clusters), "unassigned": len(report.unassigned)}
    score = [] if report.f_measure is None else [("F-measure", f"{report.f_measure:.3f}")]
    return render(
        "clusters.html",
        title=f"Clusters of {name}",
        subtitle=report.method[0].upper() + report.method[1:],
        figures=[*((kind, f"{count:,}") for kind, count in counts.items()), *score],
        notes=report.notes,
        sections=sections,
        language="ja" if report.items.japanese else "",
    )


def _examples(members: Int64s, medoid: int | None, most: int) -> list[int]:
    """The medoid, then items from all through the file: the nearest would flatter a cluster."""
    first = [] if medoid is None else [medoid]
    others = members[members != medoid]
    count = min(most - len(first), len(others))
    return [*first, *others[np.arange(count) * len(others) // max(count, 1)].tolist()]


def _text(report: Report, index: int) -> str:
    return ": ".join([*filter(None, report.items.name(index)), report.items.text(index)])


def _key_words(cluster: Cluster) -> list[tuple[str, str]]:
    return [(shortened(key.word, _LONGEST_WORD), f"({key.inside:,})") for key in cluster.key_words]


def _size(size: int, n: int) -> str:
    return f"{_counted(size, 'item')} ({_share(size, n)})"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _share(size: int, n: int) -> str:
    return f"{size / n:.1%}"
