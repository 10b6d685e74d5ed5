from enum import IntEnum

from .arrays import Int64s

OPENMP: int

class Shape(IntEnum):
    RECTANGLE = 0
    TRIANGLE = 1
    PAIRED = 2

class Worker: ...
class Sink: ...

class TileLoop:
    def __init__(
        self,
        shape: Shape,
        row_cuts: Int64s,
        column_cuts: Int64s,
        bands: Int64s,
        workers: list[Worker],
        inner_threads: int,
        sink: Sink,
        backwards: bool,
    ) -> None: ...
    @property
    def done(self) -> int: ...
    def stop(self) -> None: ...
    def run(self) -> None: ...

def max_threads() -> int: ...
def bound_cores() -> int: ...
