"""Tree kernels. Each sums a recursion D(a, b) over all pairs of nodes.

``measures`` has the public classes. ``numbering`` gives equal keys to the nodes that can match,
``postings`` indexes a panel of columns by those keys, and ``sums`` runs the ``recursions`` of one
row against that index. ``pair`` does the same for one pair, and ``tiles`` for a matrix.
``fragments`` lists the parts of trees that those sums count.
"""

from .measures import InformationKernel, PartialTreeKernel, SubsetTreeKernel, SubtreeKernel
from .probabilities import RuleProbabilities

__all__ = [
    "InformationKernel",
    "PartialTreeKernel",
    "RuleProbabilities",
    "SubsetTreeKernel",
    "SubtreeKernel",
]
