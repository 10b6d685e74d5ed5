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

def require_transposes(
    costs: Floats,
    reverse: Floats,
    old: Int32s,
    new: Int32s,
    vocabulary: Sequence[Any],
    unit: float = 1,
) -> None: ...
