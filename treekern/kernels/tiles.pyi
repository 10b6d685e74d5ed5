from typing import Any

from numpy.typing import NDArray

from .._util.arrays import Floats, Int32s, Int64s
from ..engine.tiles import Worker
from ..tree.items import Items
from .pair import KernelScoring
from .postings import Postings

def to_wide(values: Floats) -> NDArray[Any]: ...
def divide_by_roots(scales: NDArray[Any], squares: NDArray[Any]) -> NDArray[Any]: ...

class KeyedNodes:
    keys: Int32s
    documents: Int64s
    scales: NDArray[Any]
    def __init__(
        self,
        scoring: KernelScoring,
        items: Items,
        documents: Int64s,
        scales: NDArray[Any],
        keys_from: KeyedNodes | None = None,
    ) -> None: ...
    def regroup(self, documents: Int64s, scales: NDArray[Any]) -> None: ...
    def index(self, scoring: KernelScoring, columns: Int64s) -> Postings: ...

class KernelWorker(Worker):
    def __init__(
        self,
        scoring: KernelScoring,
        row_nodes: KeyedNodes,
        column_nodes: KeyedNodes,
        rows: Int64s,
        columns: Int64s,
        *,
        normalized: bool = False,
        kept: dict[int, Postings] | None = None,
        squares: NDArray[Any] | None = None,
    ) -> None: ...
