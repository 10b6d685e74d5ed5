"""Trees as objects (``trees``), and as flat arrays (``flat``, ``builder``, ``items``)."""

from .trees import Forest, Item, Tree, TreeLike, as_item, from_brackets, from_postorder

__all__ = ["Forest", "Item", "Tree", "TreeLike", "as_item", "from_brackets", "from_postorder"]

_unpickle = Tree._restore  # the name in the pickles of 0.1.0
