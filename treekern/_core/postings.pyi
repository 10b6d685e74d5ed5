from .arrays import Floats, Int32s, Int64s

class KeyedNodes:
    def __init__(
        self,
        documents: Int64s,
        flat: object,
        arities: Int32s,
        keys: Int32s,
        subtrees: Int32s,
        root_bits: Floats | None,
        partial: bool,
        similar: tuple[Int64s, Int32s, Floats] | None,
    ) -> None: ...

class Postings:
    def __init__(self, nodes: KeyedNodes, most_nodes: int) -> None: ...
