"""Text for a terminal, where wide characters take two columns."""

from collections.abc import Sequence


def plain(text: str) -> str:
    """One line, with nothing that a terminal would obey."""
    return "".join(c if c.isprintable() or c == "\u3000" else repr(c)[1:-1] for c in text)


def width(text: str) -> int:
    from wcwidth import wcswidth

    return max(0, wcswidth(text))


def table(rows: Sequence[Sequence[str]], left: int = 1) -> str:
    """Aligned columns: the first ``left`` of them to the left, and the others to the right."""
    cells = [[plain(cell) for cell in row] for row in rows]
    widths = [max(map(width, column)) for column in zip(*cells, strict=True)]

    def padded(column: int, cell: str) -> str:
        space = " " * (widths[column] - width(cell))
        return cell + space if column < left else space + cell

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in cells)
