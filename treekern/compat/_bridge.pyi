from collections.abc import Callable, Iterable
from typing import Any

from .._util.arrays import Floats

def walk(
    roots: Iterable[Any], children: Callable[[Any], Iterable[Any]]
) -> tuple[list[Any], list[int]]: ...
def ask_pairs(
    cost: Callable[[Any, Any], Any], first: list[Any], second: list[Any]
) -> tuple[Floats, set[type]]: ...
def traceback_order(
    partners: list[int], a_sizes: list[int], b_sizes: list[int], defer: bool = False
) -> list[tuple[int, int]]: ...
def first_invalid(costs: list[Any]) -> int: ...
