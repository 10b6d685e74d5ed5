"""scikit-learn estimators whose samples are trees. They need the ``sklearn`` extra.

A measure's own parameters are searched as ``kernel__decay`` or ``measure__rename``. Each ``fit``
fits the measure too, so weights see only the training fold.
"""

from .._util.extras import require

require("sklearn", "sklearn")

from .fragments import FragmentVectorizer  # noqa: E402
from .matrices import DistanceTransformer, KernelTransformer, NeighborsTransformer  # noqa: E402
from .medoids import KMedoids  # noqa: E402
from .nystroem import Nystroem  # noqa: E402

__all__ = [
    "DistanceTransformer",
    "FragmentVectorizer",
    "KMedoids",
    "KernelTransformer",
    "NeighborsTransformer",
    "Nystroem",
]
