from ..backend import Morpheme

BOUNDARY_NAMES: list[str]
ARC_NAMES: list[str]
TEMPLATE_WIDTH: int

class Word:
    def __init__(self, morpheme: Morpheme) -> None: ...
    @property
    def morpheme(self) -> Morpheme: ...
    @property
    def length(self) -> int: ...
