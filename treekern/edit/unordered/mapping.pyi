from ..._util.arrays import Floats
from ...tree import Forest, Tree

def map_unordered(
    measure: object, a: Tree | Forest, b: Tree | Forest
) -> tuple[list[int], list[float], list[float]]: ...
def map_by_nodes(
    a_sizes: list[int], b_sizes: list[int], costs: Floats
) -> tuple[list[int], list[float], list[float]]: ...
