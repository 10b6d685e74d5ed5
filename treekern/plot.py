"""Draws a matrix of similarities or distances. It needs the ``plot`` extra."""

from __future__ import annotations

from collections.abc import Sequence
from importlib.util import find_spec
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ._util.docstrings import fill_docstring
from ._util.extras import require


@fill_docstring
def similarity_map(similarities: ArrayLike, names: Sequence[str], ax: Any = None) -> Any:
    """Draw items as a map on which similar ones lie close together.

    This is a Kamada-Kawai layout, in which the distance for a similarity K is 1 / K.

    Parameters
    ----------
    similarities : array_like, shape (n, n)
        A symmetric matrix, such as ``gram`` or ``document_gram`` gives.
    names : sequence of str
        The n items' names.
    $ax

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    $plot errors

    Examples
    --------
    >>> from treekern.plot import similarity_map
    >>> ax = similarity_map([[9, 4, 1], [4, 9, 2], [1, 2, 9]], ["a", "b", "c"])
    >>> ax.figure.savefig("map.png")
    """
    networkx, values, ax = require("networkx", "plot"), np.asarray(similarities), ax or _axes(1)[0]
    pairs = list(combinations(range(len(names)), 2))
    linked = [values[pair] for pair in pairs if values[pair] > 0] or [1]
    graph = networkx.empty_graph(len(names))
    for pair in pairs:  # a pair that shares nothing is twice as far as any other
        graph.add_edge(*pair, weight=max(linked) / max(values[pair], min(linked) / 2))
    places = networkx.kamada_kawai_layout(graph)
    for i, j in pairs:
        share = values[i, j] / max(linked)
        line = np.array([places[i], places[j]])
        ax.plot(*line.T, color="#7f9db9", linewidth=0.3 + 3 * share**2, alpha=0.7)
    return _labelled_points(np.array([places[node] for node in range(len(names))]), names, ax)


@fill_docstring
def distance_map(distances: ArrayLike, names: Sequence[str], ax: Any = None) -> Any:
    """Draw items as a map that keeps their distances as well as a plane allows.

    A line joins each item to its nearest one, which need not be the nearest on the map.

    Parameters
    ----------
    distances : array_like, shape (n, n)
        A symmetric matrix, such as ``cdist`` gives.
    names : sequence of str
        The labels of the n points.
    $ax

    Returns
    -------
    matplotlib.axes.Axes
        The axes, with labels placed for the figure's present size.

    Raises
    ------
    ValueError
        If the matrix is not n by n, or a distance is negative or not finite.
    $plot errors

    Examples
    --------
    >>> from treekern.plot import distance_map
    >>> distance_map([[0, 1, 3], [1, 0, 3], [3, 3, 0]], ["a", "b", "c"]).figure.savefig("map.png")
    """
    values, n = np.asarray(distances, float), len(names)
    if values.shape != (n, n) or not n or not (np.isfinite(values) & (values >= 0)).all():
        raise ValueError(f"expected {n} by {n} distances, finite and not negative")
    ax, places = ax or _axes(1)[0], _scaled(values)
    for item, nearest in enumerate((values + np.diag([np.inf] * n)).argmin(axis=1)):
        ax.plot(*places[[item, nearest]].T, color="#7f9db9", linewidth=1.5)
    return _labelled_points(places, names, ax)


def _scaled(distances: Any) -> Any:
    """Points in the plane: classical scaling, and then SMACOF steps, which lower the stress."""
    n = len(distances)
    centring = np.eye(n) - 1 / n
    variances, vectors = np.linalg.eigh(-centring @ distances**2 @ centring / 2)
    places = np.zeros((n, 2))
    places[:, :n] = (vectors * np.sqrt(variances.clip(0)))[:, ::-1][:, :2]
    for _ in range(300):
        drawn = np.linalg.norm(places[:, None] - places, axis=2)
        ratios = np.divide(distances, drawn, out=np.zeros((n, n)), where=drawn > 1e-12)
        places = (np.diag(ratios.sum(axis=1)) - ratios) @ places / n
    return places


def _labelled_points(places: Any, names: Sequence[str], ax: Any) -> Any:
    """Draw the points, each with its name in the nearest free spot, and a line to that."""
    ax.scatter(*places.T, s=28, color="#31577a", zorder=3)
    ax.set_aspect("equal", "datalim")
    ax.margins(0.15)
    ax.set_axis_off()
    box = {"boxstyle": "round,pad=0.2", "facecolor": "white", "edgecolor": "#c5d2de"}
    style = {"textcoords": "offset points", "size": 10, "bbox": box, "in_layout": False, **_text()}
    labels = [
        ax.annotate(name, place, (0, 0), zorder=4, **style)
        for name, place in zip(names, places, strict=True)
    ]
    ax.figure.draw_without_rendering()  # fixes the layout and the labels' sizes
    point = ax.figure.dpi / 72
    centres = ax.transData.transform(places)
    taken = np.hstack((centres, np.full_like(centres, 4 * point)))  # rows of centre and half size
    radii, angles = np.mgrid[8:400:4, 0:360:15].reshape(2, -1)
    offsets = (radii * np.array([np.sin(np.radians(angles)), np.cos(np.radians(angles))])).T
    low, high = ax.bbox.get_points()
    for label, centre in zip(labels, centres, strict=True):
        half, spots = label.get_window_extent().size / 2 + 3.5 * point, centre + offsets * point
        clashes = (abs(spots[:, None] - taken[:, :2]) < half + taken[:, 2:]).all(axis=2).sum(axis=1)
        outside = ((spots - half < low) | (spots + half > high)).any(axis=1)
        best = np.argmin(2 * clashes + outside)
        label.xyann = tuple(offsets[best])
        taken = np.vstack((taken, [*spots[best], *half]))
        line = np.array([label.xy, ax.transData.inverted().transform(spots[best])])
        ax.add_artist(require("matplotlib.lines", "plot").Line2D(*line.T, lw=0.5, color="grey"))
    return ax


@fill_docstring
def heat_map(values: ArrayLike, names: Sequence[str], ax: Any = None) -> Any:
    """Draw a square matrix in colours, without its diagonal, which would swamp them.

    Parameters
    ----------
    values : array_like, shape (n, n)
        The matrix. Up to 12 rows, each cell shows its number; past that, there is a colour bar.
    names : sequence of str
        The n items' names.
    $ax

    Returns
    -------
    matplotlib.axes.Axes
        The axes that were drawn on.

    Raises
    ------
    $plot errors

    Examples
    --------
    >>> from treekern.plot import heat_map
    >>> heat_map([[9, 4], [4, 9]], ["a", "b"]).figure.savefig("heat.png")
    """
    ax = ax or _axes(1)[0]
    shown = np.where(np.eye(len(names), dtype=bool), np.nan, values)
    image = ax.imshow(shown, cmap="Blues")
    labels = {"fontproperties": _text()["fontproperties"], "parse_math": False}
    slant = {"rotation": 90} if len(names) > 8 else {"rotation": 30, "ha": "right"}
    ax.set_xticks(range(len(names)), names, **slant, **labels)
    ax.set_yticks(range(len(names)), names, **labels)
    if len(names) > 12:
        ax.figure.colorbar(image, ax=ax, shrink=0.6)
        return ax
    for i, j in np.argwhere(~np.isnan(shown)):
        colour = "white" if image.norm(shown[i, j]) > 0.6 else "black"
        ax.text(j, i, f"{shown[i, j]:.3g}", color=colour, size=9, **_text())
    return ax


@fill_docstring
def author_figure(table: Any, *, raw: bool = False) -> Any:
    """Draw a table of authors: a map, and a heat map of each kind of value in it.

    Parameters
    ----------
    table : ja.StyleTable or ja.AuthorTable
        The result of ``ja.compare_styles`` or ``ja.compare_authors``.
    raw : bool, default False
        For an ``AuthorTable``, draw the paper's map of the raw values, which follow sentence
        length, in place of a map of the normalised ones.

    Returns
    -------
    matplotlib.figure.Figure
        The plots, side by side.

    Raises
    ------
    $plot errors

    Examples
    --------
    >>> from treekern import ja
    >>> from treekern.plot import author_figure
    >>> authors = {"A": "雨が降った。風が吹いた。", "B": "犬が走った。猫が鳴いた。"}
    >>> author_figure(ja.compare_styles(authors)).savefig("authors.png")
    """
    names, of_styles = table.authors, hasattr(table, "distances")
    axes = _axes(2 if of_styles else 3, scale=max(1, (len(names) / 8) ** 0.5))
    # The map comes last, as its labels are placed for the final layout.
    if of_styles:
        heat_map(table.distances, names, axes[1]).set_title("Style distance")
        axes[0].set_title("Style at equal sentence length; lines join nearest authors")
        return distance_map(table.distances, names, axes[0]).figure
    heat_map(table.raw, names, axes[1]).set_title("Kernel K")
    heat_map(table.normalized, names, axes[2]).set_title("Normalised kernel")
    if raw:
        axes[0].set_title("Kamada-Kawai map, distance 1 / K")
        return similarity_map(table.raw, names, axes[0]).figure
    axes[0].set_title("Map of the normalised kernel")
    return distance_map(np.sqrt(2 * (1 - table.normalized).clip(0)), names, axes[0]).figure


def _axes(count: int, scale: float = 1) -> Any:
    figure = require("matplotlib.figure", "plot").Figure(
        (5 * count * scale, 4.6 * scale), 120, layout="constrained"
    )
    return figure.subplots(1, count, squeeze=False)[0]


def _text() -> dict[str, Any]:
    # Importing the font's package would change the caller's matplotlib settings.
    package = find_spec("matplotlib_fontja") or require("matplotlib_fontja", "plot")
    file = next(Path(str(package.origin)).parent.rglob("*.ttf"))
    font = require("matplotlib.font_manager", "plot").FontProperties(fname=file)
    return {"fontproperties": font, "parse_math": False, "ha": "center", "va": "center"}
