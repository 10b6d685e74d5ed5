from typing import Any

from numpy.typing import NDArray

from .._util.arrays import Int64s
from .tiles import Sink

class ArraySink(Sink):
    def __init__(
        self, out: NDArray[Any], row_places: Int64s, column_places: Int64s, n: int = 0
    ) -> None: ...
    def fill(self, values: NDArray[Any]) -> None: ...
