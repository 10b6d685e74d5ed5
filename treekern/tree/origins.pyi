from typing import Any, NamedTuple

class Place(NamedTuple):
    origin: Any
    line: int | None

def origins_and_lines(item: object) -> list[Place]: ...
