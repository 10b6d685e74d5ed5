from ...engine.scorer import Scoring
from ..costs import Costs

class UnorderedScoring(Scoring):
    costs: Costs
    def __init__(self, costs: Costs, ordered: bytes | None) -> None: ...
