from collections.abc import Callable, Sequence
from typing import Any

from .._util.arrays import Floats, Int32s

class Table:
    values: Floats
    old: Int32s
    new: Int32s
    def __init__(
        self,
        rename: Callable[[Any, Any], float],
        vocabulary: Sequence[Any],
        old: Int32s,
        new: Int32s,
        stopped: Callable[[], bool] | None = None,
    ) -> None: ...
    @property
    def noise(self) -> float: ...

def require_transposes(
    costs: Floats,
    reverse: Floats,
    old: Int32s,
    new: Int32s,
    vocabulary: Sequence[Any],
    noise: float,
    unit: float = 1,
) -> None: ...
