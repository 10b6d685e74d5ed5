from collections.abc import Callable

from ..backend import Chunk
from ._features import Word

def read_words(output: str, make_words: Callable[[str], tuple[Word, ...]]) -> list[Word]: ...
def add_chunks(
    chunks: list[Chunk],
    kind: type[Chunk],
    text: str,
    words: list[Word],
    places: list[int] | None,
    starts: list[int],
    arcs: list[tuple[int, float, int, int]],
    power: float,
    bias: float,
) -> None: ...
