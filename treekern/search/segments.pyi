from .._util.arrays import Floats, Int32s, Int64s
from .traversals import Traversals

class Segments:
    expected: float
    def __init__(
        self,
        index: Traversals,
        kinds: Int32s | None,
        starts: Int64s,
        operations: Floats,
        with_arities: bool,
    ) -> None: ...
    def fill(self) -> Segments: ...
