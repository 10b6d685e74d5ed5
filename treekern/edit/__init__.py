"""The edit distance between ordered forests.

``measure`` has the public class, and ``costs`` its compiled form. A matrix runs on ``lanes``, with
one tree in each SIMD lane. One pair goes to ``pair``, which chooses among five algorithms.
``unordered`` is the distance in which the order of children does not count.
"""

from .measure import EditDistance
from .operation import Operation
from .script import EditScript, edit_script
from .unordered import UnorderedDistance

__all__ = ["EditDistance", "EditScript", "Operation", "UnorderedDistance", "edit_script"]
