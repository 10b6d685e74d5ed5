from typing import Any

from .._util.arrays import Int32s
from ..tree.items import Items

def number_rules(items: Items) -> tuple[Int32s, list[tuple[Any, ...]]]: ...
def require_weights(items: Items) -> None: ...
