"""Trees and edit scripts as SVG. Labels are escaped, so they stay text."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape

from .layout import plain, width
from .marks import Lines, Marked, Node, preorder

MOST_NODES = 2_000  # that a notebook draws unasked

_LETTER, _ROW, _BOX, _GAP = 7.8, 46, 22, 8  # pixels
_STYLES = {  # (fill, outline, the sign that shows the kind without colour)
    None: ("#ffffff", "#8a949e", ""),
    "delete": ("#ffe0de", "#c0392b", "−"),
    "insert": ("#dcf5e0", "#1e8449", "+"),
    "rename": ("#fff2cc", "#b9770e", "~"),
}


def tree_svg(roots: Sequence[Node]) -> str:
    shapes, right, bottom = _draw(roots, [None] * sum(map(len, roots)), (), _GAP)
    return _document(shapes, right, bottom)


def script_svg(a: Marked, b: Marked, cost: float, lines: tuple[Lines, Lines] = ((), ())) -> str:
    first, middle, a_bottom = _draw(*a, lines[0], _GAP)
    second, right, b_bottom = _draw(*b, lines[1], middle + 40)
    bottom, key = max(a_bottom, b_bottom), f"cost {cost:g}: − delete, + insert, ~ rename"
    notes = [_text(middle + 16, _GAP + _BOX / 2, "→"), _text(_GAP, bottom + 8, key, "start")]
    return _document(first + second + notes, max(right, len(key) * _LETTER + 20), bottom + 24)


def _draw(
    roots: Sequence[Node], kinds: Sequence[str | None], lines: Lines, left: float
) -> tuple[list[str], float, float]:
    """(the shapes, their right edge, their bottom edge). Each subtree has a column of its own."""
    nodes, _ = preorder(roots)
    labels = [plain(str(node.label)) for node in nodes]
    for k, line in enumerate(lines):
        if kinds[k] and line is not None:
            labels[k] += f" (line {line})"
    boxes = [width(label) * _LETTER + 14 for label in labels]
    spans, below = [0.0] * len(nodes), [0.0] * len(nodes)
    for k in reversed(range(len(nodes))):
        child = k + 1
        for subtree in nodes[k].children:
            below[k], child = below[k] + spans[child], child + len(subtree)
        spans[k] = max(boxes[k] + _GAP, below[k])

    edges, shapes, bottom = [], [], float(_GAP)
    path = [[left, 0.0, len(nodes)]]  # per open node: where its next child goes, its x, its end
    for k, node in enumerate(nodes):
        while path[-1][2] <= k:
            path.pop()
        start, y = path[-1][0], _GAP + (len(path) - 1) * _ROW
        x, path[-1][0] = start + spans[k] / 2, start + spans[k]
        if len(path) > 1:
            edges.append(f"M{path[-1][1]:.1f} {y - _ROW + _BOX}L{x:.1f} {y}")
        fill, outline, sign = _STYLES[kinds[k]]
        shapes += [
            f'<rect x="{x - boxes[k] / 2:.1f}" y="{y}" width="{boxes[k]:.1f}" height="{_BOX}" '
            f'rx="5" fill="{fill}" stroke="{outline}"/>',
            _text(x, y + _BOX / 2, labels[k]),
        ]
        if sign:
            shapes.append(_text(x - boxes[k] / 2 + 3, y - 4, sign))
        path.append([x - below[k] / 2, x, k + len(node)])
        bottom = max(bottom, y + _BOX + _GAP)
    return [f'<path d="{"".join(edges)}" stroke="#8a949e"/>', *shapes], path[0][0] + _GAP, bottom


def _text(x: float, y: float, text: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.1f}" y="{y + 4.5:.1f}" text-anchor="{anchor}">{escape(text)}</text>'


def _document(shapes: list[str], right: float, bottom: float) -> str:
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{right:.0f}" height="{bottom:.0f}" '
        f'viewBox="0 0 {right:.0f} {bottom:.0f}" font-family="monospace" font-size="13" '
        'xml:space="preserve"><rect width="100%" height="100%" fill="#ffffff"/>'
    )
    return "\n".join([head, *shapes, "</svg>\n"])
