from ..engine.inputs import Inputs
from ..engine.scorer import Scoring
from ..engine.tiles import Worker
from ..tree import Forest, Tree

class NodeMapping:
    partners: list[int]
    a_costs: list[float]
    b_costs: list[float]
    a_preorder: list[int]
    b_preorder: list[int]
    def pairs(
        self, a_numbers: list[int] | None = None, b_numbers: list[int] | None = None
    ) -> list[tuple[int, int]]: ...

def map_nodes(
    measure: object, a: Tree | Forest, b: Tree | Forest, textbook: bool = False
) -> NodeMapping: ...
def run_once(worker: Worker, cells: float) -> None: ...
def run_on_pair(inputs: Inputs, scoring: Scoring, worker: Worker) -> None: ...
def known_mapping(
    a_sizes: list[int], b_sizes: list[int], partners: list[int], costs: list[float]
) -> NodeMapping: ...
def preorder_of(sizes: list[int]) -> list[int]: ...
