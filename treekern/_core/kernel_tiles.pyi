from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Int64s
from .postings import KeyedNodes
from .tiles import Worker

WIDE: np.dtype[np.void]

class KernelWorker(Worker):
    def __init__(
        self,
        nodes: KeyedNodes,
        kernel: Mapping[str, float],
        rows: Int64s,
        columns: Int64s,
        scales: NDArray[np.void],
        squares: NDArray[np.void] | None,
        normalized: bool,
        room: int,
    ) -> None: ...

def to_wide(values: Floats) -> NDArray[np.void]: ...
def divide_by_roots(scales: NDArray[np.void], squares: NDArray[np.void]) -> NDArray[np.void]: ...
