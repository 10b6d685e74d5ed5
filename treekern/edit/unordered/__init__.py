"""Zhang's constrained edit distance between unordered trees.

A value depends only on the two subtrees. So ``subtrees`` numbers the distinct ones of a tile or a
pair, and ``gains`` computes each pair of them once. Children are matched by ``packs``, for many
nodes at a time, or by ``assignment``, for one wide node. ``solver`` joins these, and ``trace``
recovers a mapping.
"""

from .measure import UnorderedDistance

__all__ = ["UnorderedDistance"]
