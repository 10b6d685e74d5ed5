from collections.abc import Callable
from typing import Any

from .mapping import NodeMapping

class Renames:
    def __init__(
        self,
        rename: Callable[[Any, Any], Any],
        old: list[Any],
        new: list[Any],
        repair: Callable[[Any, Any, Any], float],
    ) -> None: ...

def map_by_asking(
    a: tuple[list[int], list[float], list[int] | None],
    b: tuple[list[int], list[float], list[int] | None],
    renames: Renames,
) -> tuple[NodeMapping, float, set[type]]: ...
def tune(rounds: int) -> int: ...
