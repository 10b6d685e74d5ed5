from .._util.arrays import Floats, Int64s
from ..engine.scorer import Scoring
from ..engine.tiles import Worker
from ..tree.items import Items

class OverlapScoring(Scoring):
    @property
    def squares(self) -> Floats: ...
    def __init__(self, squares: Floats) -> None: ...

class OverlapWorker(Worker):
    def __init__(
        self,
        squares: Floats,
        items: Items,
        rows: Int64s,
        starts: Int64s,
        holders: Int64s,
        totals: Floats,
    ) -> None: ...
