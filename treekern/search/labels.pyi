from .._util.arrays import Int32s, Int64s
from ..tree.items import Items

def items_by_label(items: Items) -> tuple[Int64s, Int32s]: ...
