from .arrays import Floats, Int32s, Int64s

class KeyedNodes:
    def __init__(
        self,
        documents: Int64s,
        offsets: Int64s,
        sizes: Int32s,
        arities: Int32s,
        keys: Int32s,
        subtrees: Int32s,
        root_bits: Floats | None,
        partial: bool,
    ) -> None: ...

class Postings:
    def __init__(self, nodes: KeyedNodes, most_nodes: int) -> None: ...
