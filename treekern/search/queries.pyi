from typing import Any

from .._util.arrays import Floats, Int64s
from ..engine.tiles import Sink, Worker
from .segments import Segments

class QueryWorker(Worker):
    def run_at_once(self, sink: Sink | None = None) -> None: ...

class WithinWorker(QueryWorker):
    def __init__(
        self,
        common: tuple[Any, ...],
        cutoff: float,
        segments: Segments | None,
        windows: tuple[Int64s, Int64s],
        upper: bool,
        symmetric: bool,
    ) -> None: ...

class NearestWorker(QueryWorker):
    def __init__(
        self,
        common: tuple[Any, ...],
        values: Floats,
        indices: Int64s,
        exclude_self: bool,
        resume_at: int = 0,
    ) -> None: ...
