from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..._util.arrays import Int32s
from ...tree.items import Items

class Enumeration:
    def __init__(
        self,
        items: Items,
        max_size: int,
        partial: bool,
        guard: Callable[[Enumeration, float], float],
    ) -> None: ...
    def learn(self, keys: Int32s, min_df: int) -> tuple[Int32s, Int32s, NDArray[np.uint64]]: ...
    def find(self, keys: Int32s, parents: Int32s, codes: NDArray[np.uint64]) -> Int32s: ...
    def most_candidates(self) -> float: ...
