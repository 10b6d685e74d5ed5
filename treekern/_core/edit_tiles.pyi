import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Int32s, Int64s
from .tiles import Worker

class EditWorker(Worker):
    def __init__(
        self,
        shapes: tuple[Int32s, Int32s, Floats, Int64s],
        costs: object,
        rows: Int64s,
        columns: Int64s,
        cell_bytes: NDArray[np.uint8],
        vector_bytes: int,
        normalize: bool,
    ) -> None: ...
    def is_stopped(self) -> bool: ...

def supports(vector_bytes: int) -> bool: ...
