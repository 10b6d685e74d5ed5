"""The alignments that edist's backtraces return."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any


class Tuple:
    """One entry: an index into each input, or -1."""

    def __init__(self, name: str | None, left: int, right: int) -> None:
        self._name, self._left, self._right = name, left, right

    def cost(self, x: Sequence[Any], y: Sequence[Any], deltas: Any) -> Any:
        delta = deltas[self._name] if self._name else deltas
        old = x[self._left] if self._left >= 0 else None
        return delta(old, y[self._right] if self._right >= 0 else None)

    def render(self, x: Sequence[Any], y: Sequence[Any], deltas: Any = None) -> str:
        sides = (f"{z[k]} [{k}]" if k >= 0 else "-" for z, k in ((x, self._left), (y, self._right)))
        cost = "" if deltas is None else f": {self.cost(x, y, deltas)}"
        return self._prefix() + " vs. ".join(sides) + cost

    def _prefix(self) -> str:
        return f"{self._name}: " if self._name else ""

    def __repr__(self) -> str:
        sides = (str(k) if k >= 0 else "-" for k in (self._left, self._right))
        return self._prefix() + " vs. ".join(sides)

    def __eq__(self, other: object) -> bool:
        return vars(self) == getattr(other, "__dict__", None)


class Alignment(list[Tuple]):
    def append_tuple(self, left: int, right: int, op: str | None = None) -> None:
        self.append(Tuple(op, left, right))

    def cost(self, x: Sequence[Any], y: Sequence[Any], deltas: Any) -> float:
        return float(sum(entry.cost(x, y, deltas) for entry in self))

    def render(self, x: Sequence[Any], y: Sequence[Any], deltas: Any = None) -> str:
        return "\n".join(entry.render(x, y, deltas) for entry in self)
