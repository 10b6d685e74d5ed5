from collections.abc import Callable
from typing import Any

from .tiles import Worker

class CallWorker(Worker):
    def __init__(
        self,
        function: Callable[[Any, Any], float],
        rows: list[Any],
        columns: list[Any],
        upper: bool,
    ) -> None: ...

def checked_call(function: Callable[[Any, Any], float], a: Any, b: Any) -> float: ...
