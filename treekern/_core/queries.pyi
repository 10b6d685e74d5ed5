import numpy as np
from numpy.typing import NDArray

from .arrays import Floats, Int64s
from .edit_tiles import PairWorker
from .segments import Segments
from .strings import Traversals

class WithinWorker(PairWorker):
    def __init__(
        self,
        job: object,
        index: Traversals,
        budgets: Floats | None,
        crowded: NDArray[np.uint8],
        segments: Segments | None,
        windows: tuple[Int64s, Int64s],
        upper: bool,
        symmetric: bool,
    ) -> None: ...

class NearestWorker(PairWorker):
    def __init__(
        self,
        job: object,
        index: Traversals,
        budgets: Floats | None,
        crowded: NDArray[np.uint8],
        values: Floats,
        indices: Int64s,
        exclude_self: bool,
    ) -> None: ...
