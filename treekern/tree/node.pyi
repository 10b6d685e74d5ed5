from collections.abc import Hashable
from typing import Any

class Node:
    _label: Any
    _children: tuple[Any, ...]
    _weight: float | None
    _size: int
    _hash: int
    def _fill(self, label: Hashable, children: tuple[Node, ...], weight: float | None) -> None: ...
