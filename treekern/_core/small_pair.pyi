from .arrays import Floats
from .items import Items

def small_distance(
    a: object, b: object, prices: tuple[float, float, float, bool], cutoff: float
) -> float | None: ...
def few_distances(
    rows: Items,
    columns: Items,
    prices: tuple[float, float, float, bool],
    above_diagonal: bool,
) -> Floats | None: ...
