from collections.abc import Callable, Sequence
from typing import Any

from .._util.arrays import Floats

def postorder(
    n: int, adj: Sequence[Sequence[int]], mirrored: bool
) -> tuple[list[int], list[int]]: ...
def plain_costs(
    delta: Callable[..., Any], a: list[Any], b: list[Any], rounding: float
) -> Floats | None: ...
