from collections.abc import Callable
from enum import IntEnum

from .._util.arrays import Int64s

OPENMP: int

class Shape(IntEnum):
    RECTANGLE = 0
    TRIANGLE = 1
    PAIRED = 2

class Worker:
    def finish(self) -> None: ...

class Sink: ...

class TileLoop:
    def __init__(
        self,
        shape: Shape,
        row_cuts: Int64s,
        column_cuts: Int64s,
        panels: Int64s,
        workers: list[Worker],
        inner_threads: int,
        sink: Sink,
        backwards: bool,
    ) -> None: ...
    @property
    def done(self) -> int: ...
    def stop(self) -> None: ...
    def run(self, after_tile: Callable[[], object] | None = None) -> None: ...

def max_threads() -> int: ...
def bound_cores() -> int: ...
