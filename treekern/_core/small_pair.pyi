MAX_NODES: int

def small_distance(
    a: object, b: object, remove: float, insert: float, rename: float, cutoff: float
) -> float: ...
