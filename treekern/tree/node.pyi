from collections.abc import Hashable, Sequence
from typing import Any, TypeVar

_Kind = TypeVar("_Kind", bound=Node)

class Node:
    _label: Any
    _children: tuple[Any, ...]
    _weight: float | None
    _size: int
    _hash: int
    def _fill(self, label: Hashable, children: tuple[Node, ...], weight: float | None) -> None: ...

def build_roots(
    kind: type[_Kind],
    labels: Sequence[Hashable],
    sizes: Sequence[int],
    weights: Sequence[float | None] | None,
) -> list[_Kind]: ...
