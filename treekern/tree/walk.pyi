from collections.abc import Callable, Hashable, Iterable
from typing import Any

from .trees import Tree

def walk_objects(
    kind: type[Tree],
    root: Any,
    label: Callable[[Any], Hashable],
    children: Callable[[Any], Iterable[Any] | None],
    origins: bool,
) -> Tree: ...
