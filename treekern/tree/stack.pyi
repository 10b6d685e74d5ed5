from collections.abc import Hashable, Sequence

from .builder import Builder
from .items import Items
from .trees import Forest, Tree

def item_at(tree: type[Tree], forest: type[Forest], items: Items, index: int) -> Tree | Forest: ...
def item_of_builder(tree: type[Tree], forest: type[Forest], builder: Builder) -> Tree | Forest: ...
def item_of_lists(
    tree: type[Tree],
    forest: type[Forest],
    labels: Sequence[Hashable],
    sizes: Sequence[int],
    weights: Sequence[float | None] | None,
    origins: Sequence[object] | None = None,
) -> Tree | Forest: ...
