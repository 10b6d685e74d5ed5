"""Trees as objects (``trees``), and as flat arrays (``flat``, ``builder``, ``items``).

The scanners of text fill a ``builder``. The converters of objects are each a ``walk``. Objects are
made on a ``stack``, whether they come from flat arrays or from a walk. ``origins`` leads from
the nodes back to their source.
"""

from .trees import Forest, Item, Tree, TreeLike, as_item, from_brackets, from_postorder

__all__ = ["Forest", "Item", "Tree", "TreeLike", "as_item", "from_brackets", "from_postorder"]

_unpickle = Tree._restore  # the name in the pickles of 0.1.0
