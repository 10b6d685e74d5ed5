from .arrays import Floats, Int64s
from .tiles import Sink

class WithinSink(Sink):
    def __init__(
        self, row_places: Int64s, column_places: Int64s, transposed: bool, limit: float, upper: bool
    ) -> None: ...
    def result(self) -> tuple[Int64s, Int64s, Floats]: ...
