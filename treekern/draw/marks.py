"""What a drawing is given: any objects that look like trees, and a mark for each node."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, Protocol


class Node(Protocol):
    @property
    def label(self) -> Any: ...
    @property
    def children(self) -> Sequence[Node]: ...
    def __len__(self) -> int: ...
    def preorder(self) -> Iterator[Node]: ...


class Marked(NamedTuple):
    roots: Sequence[Node]
    kinds: Sequence[str | None]  # in preorder: "delete", "insert", "rename" or None
