from .._util.arrays import Int32s, Int64s
from ..tree.items import Items

class Traversals:
    def __init__(self, items: Items, order: Int64s, kinds: Int32s | None) -> None: ...
