from numpy.typing import ArrayLike

from ..._util.arrays import Floats

def surprise(
    inside: ArrayLike, holders: ArrayLike, members: ArrayLike, total: ArrayLike
) -> Floats: ...
