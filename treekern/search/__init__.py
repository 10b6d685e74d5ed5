"""Exact search, in memory that follows the output and not the number of pairs.

``index`` is the one way in. An edit distance goes on to ``pruned``, which rules pairs out by lower
bounds, and a pattern to ``patterns``. Any other measure goes to ``by_matrix``, which keeps the near
pairs of each tile.
"""

from .functions import nearest, within
from .index import Index

__all__ = ["Index", "nearest", "within"]
