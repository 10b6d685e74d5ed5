import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Int32s
from .tiles import Worker

class PairWorker(Worker):
    def __init__(self, job: object) -> None: ...
    def is_stopped(self) -> bool: ...

class LaneWorker(PairWorker):
    def __init__(
        self,
        job: object,
        totals: tuple[Floats, Floats],
        cell_bytes: NDArray[np.uint8],
        n_labels: int,
    ) -> None: ...

class MappingWorker(PairWorker):
    def __init__(
        self, job: object, partners: Int32s, a_costs: Floats, b_costs: Floats, textbook: bool
    ) -> None: ...

def supports(vector_bytes: int) -> bool: ...
