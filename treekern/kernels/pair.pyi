from ..engine.scorer import Scoring
from .formula import Recursion
from .similarity import Similar

class KernelScoring(Scoring):
    similar: Similar | None
    normalize: bool
    may_stop: bool
    def __init__(
        self,
        recursion: Recursion,
        decay: float,
        *,
        normalize: bool,
        may_stop: bool = True,
        leaves: bool = False,
        mu: float = 1,
        terminal_factor: float = 1,
        similar: Similar | None = None,
    ) -> None: ...
