"""The edit distance between ordered forests.

``measure`` has the public class, and ``costs`` its compiled form. A matrix runs on ``lanes``, with
one tree in each SIMD lane. One pair goes to ``pair``, which chooses among five algorithms.
"""

from .measure import EditDistance
from .operation import Operation
from .script import EditScript, edit_script

__all__ = ["EditDistance", "EditScript", "Operation", "edit_script"]
