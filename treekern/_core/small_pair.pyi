from .arrays import Floats, Int64s

def small_distance(
    a: object, b: object, prices: tuple[float, float, float, bool], cutoff: float
) -> float | None: ...
def few_distances(
    flat: object,
    rows: Int64s,
    columns: Int64s,
    prices: tuple[float, float, float, bool],
    above_diagonal: bool,
) -> Floats | None: ...
