"""The table and the plot of a benchmark run."""

from typing import NamedTuple

from treekern.draw import layout


class Row(NamedTuple):
    contender: str
    seconds: float
    peak: int | None  # bytes
    peer: bool = False
    plot: bool = False
    cells: float | None = None  # of the DP


def ratio(row, rows):
    best = min((other.seconds for other in rows if other.peer), default=None)
    return None if row.peer or best is None else best / row.seconds


def figure(value):
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def duration(seconds):
    unit, size = next(
        u
        for u in (("s", 1), ("ms", 1e-3), ("µs", 1e-6), ("ns", 1e-9), ("ns", 0))
        if seconds >= u[1]
    )
    return f"{figure(seconds / (size or 1e-9))} {unit}"


def table(groups):
    lines = [["", "time", "speed", "peak MB", "G cells/s"]]
    for work, rows in groups.items():
        lines.append([work, "", "", "", ""])
        for row in rows:
            speed = ratio(row, rows)
            lines.append(
                [
                    "  " + row.contender,
                    duration(row.seconds),
                    f"{figure(speed)}x" if speed else "",
                    "" if row.peak is None else f"{row.peak / 1e6:.0f}",
                    figure(row.cells / row.seconds / 1e9) if row.cells else "",
                ]
            )
    return layout.table(lines)


def draw(groups, path):
    """Returns whether there was anything to draw."""
    from matplotlib.figure import Figure

    bars = [(work, ratio(row, rows)) for work, rows in groups.items() for row in rows if row.plot]
    bars = [(work, speed) for work, speed in bars if speed][::-1]
    if bars:
        axes = Figure((8, 1 + 0.3 * len(bars)), 110, layout="constrained").subplots()
        drawn = axes.barh(*zip(*bars, strict=True), color="#31688e", log=True, height=0.65)
        axes.bar_label(drawn, [f"{figure(speed)}x" for _, speed in bars], padding=3)
        axes.set_xlim(1, 4 * max(speed for _, speed in bars))
        axes.set_xlabel("times as fast as the fastest peer, on one thread")
        axes.spines[["top", "right"]].set_visible(False)
        axes.figure.savefig(path)
    return bool(bars)
