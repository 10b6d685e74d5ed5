from .arrays import Floats, Int64s
from .tiles import Sink

class NearestSink(Sink):
    def __init__(
        self,
        keys: Floats,
        indices: Int64s,
        row_places: Int64s,
        column_places: Int64s,
        transposed: bool,
        sign: float,
        exclude_self: bool,
    ) -> None: ...

class WithinSink(Sink):
    def __init__(
        self, row_places: Int64s, column_places: Int64s, transposed: bool, limit: float, upper: bool
    ) -> None: ...
    def result(self, n_rows: int, n_columns: int) -> tuple[Int64s, Int64s, Floats]: ...
