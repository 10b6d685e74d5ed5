import numpy as np
from numpy.typing import NDArray

from .arrays import Int32s, Int64s
from .edit_tiles import EditWorker

BOX_SIZE: int

class SearchWorker(EditWorker):
    def __init__(self, job: object, bounds: object) -> None: ...

def histograms(labels: Int32s, offsets: Int64s) -> NDArray[np.uint8]: ...
