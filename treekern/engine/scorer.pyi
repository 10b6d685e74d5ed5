from .._util.arrays import Int64s
from ..tree.items import Items
from .tiles import Worker

class Scoring:
    cell_time: float
    def require_symmetric(self) -> None: ...

class PairWorker(Worker):
    def __init__(
        self,
        scoring: Scoring,
        row_items: Items,
        column_items: Items,
        rows: Int64s,
        columns: Int64s,
        cutoff: float,
    ) -> None: ...
