from .arrays import Floats, Int64s
from .tiles import Sink

class NearestSink(Sink):
    def __init__(
        self,
        row_places: Int64s,
        column_places: Int64s,
        transposed: bool,
        k: int,
        sign: int,
        exclude_self: bool,
    ) -> None: ...
    def limits(self) -> Floats: ...
    def result(self) -> tuple[Floats, Int64s]: ...
