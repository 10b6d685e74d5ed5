from .._util.arrays import Floats, Int64s
from ..engine.tiles import Sink

class NearestSink(Sink):
    def __init__(
        self,
        row_places: Int64s,
        column_places: Int64s,
        transposed: bool,
        k: int,
        sign: int,
        excluded: Int64s,
    ) -> None: ...
    def result(self) -> tuple[Floats, Int64s]: ...
