from ..._util.arrays import Int64s
from ...engine.tiles import Worker
from ...tree.items import Items
from .solver import UnorderedScoring

class UnorderedWorker(Worker):
    def __init__(
        self,
        scoring: UnorderedScoring,
        row_items: Items,
        column_items: Items,
        rows: Int64s,
        columns: Int64s,
        symmetric: bool,
        cutoff: float,
    ) -> None: ...
