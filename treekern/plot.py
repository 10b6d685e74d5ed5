"""Draws a matrix of similarities. It needs the ``plot`` extra."""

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
    box = {"boxstyle": "round,pad=0.4", "facecolor": "white", "edgecolor": "#31577a"}
    for node, name in enumerate(names):
        ax.text(*places[node], name, size=11, bbox=box, **_text())
    ax.set_aspect("equal", "datalim")
    ax.margins(0.15)
    ax.set_axis_off()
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
    ax.set_xticks(range(len(names)), names, rotation=30, ha="right", **labels)
    ax.set_yticks(range(len(names)), names, **labels)
    if len(names) > 12:
        ax.figure.colorbar(image, ax=ax)
        return ax
    for i, j in np.argwhere(~np.isnan(shown)):
        colour = "white" if image.norm(shown[i, j]) > 0.6 else "black"
        ax.text(j, i, f"{shown[i, j]:.3g}", color=colour, size=9, **_text())
    return ax


@fill_docstring
def author_figure(table: Any) -> Any:
    """Draw a table of authors: a map, and heat maps of the raw and the normalised values.

    Parameters
    ----------
    table : ja.AuthorTable
        The result of ``ja.compare_authors``.

    Returns
    -------
    matplotlib.figure.Figure
        The three plots, side by side.

    Raises
    ------
    $plot errors

    Examples
    --------
    >>> from treekern import ja
    >>> from treekern.plot import author_figure
    >>> authors = {"A": "雨が降った。風が吹いた。", "B": "犬が走った。猫が鳴いた。"}
    >>> author_figure(ja.compare_authors(authors)).savefig("authors.png")
    """
    axes = _axes(3)
    similarity_map(table.raw, table.authors, axes[0]).set_title("Kamada-Kawai map, distance 1 / K")
    heat_map(table.raw, table.authors, axes[1]).set_title("Kernel K")
    heat_map(table.normalized, table.authors, axes[2]).set_title("Normalised kernel")
    return axes[0].figure


def _axes(count: int) -> Any:
    figure = require("matplotlib.figure", "plot").Figure(
        (5 * count, 4.6), 120, layout="constrained"
    )
    return figure.subplots(1, count, squeeze=False)[0]


def _text() -> dict[str, Any]:
    # Importing the font's package would change the caller's matplotlib settings.
    package = find_spec("matplotlib_fontja") or require("matplotlib_fontja", "plot")
    file = next(Path(str(package.origin)).parent.rglob("*.ttf"))
    font = require("matplotlib.font_manager", "plot").FontProperties(fname=file)
    return {"fontproperties": font, "parse_math": False, "ha": "center", "va": "center"}
