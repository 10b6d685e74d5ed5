from collections.abc import Callable

from ..tree.builder import Builder

class Row:
    start: int
    group: str | None
    is_quoted: bool
    opening: int
    bracket: str

def find_row(content: str, start: int) -> Row | None: ...

class Scanner:
    classes: list[str]
    names: list[str | None]
    starts: list[int]
    def __init__(self, content: str, bracket: str) -> None: ...
    def scan(
        self, builder: Builder, scan_quoted: Callable[[Row], tuple[int, str | None]]
    ) -> int: ...
