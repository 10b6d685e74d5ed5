"""Fragments: the connected parts of trees that the kernels count.

``enumeration`` grows all the fragments that enough items hold, and ``occurrences`` is its Python
side. ``table`` keeps and names them, ``features`` weighs them as a kernel does, and ``typical``
finds those that mark a group. ``shared`` explains one pair, whose fragments are too many to list:
``rules`` and ``partial`` grow them best first.
"""

from .shared import Fragment, shared_fragments
from .typical import TypicalFragment, typical_fragments

__all__ = ["Fragment", "TypicalFragment", "shared_fragments", "typical_fragments"]
