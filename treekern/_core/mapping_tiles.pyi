from .arrays import Floats, Int32s
from .edit_tiles import EditWorker

class MappingWorker(EditWorker):
    def __init__(
        self, job: object, partners: Int32s, a_costs: Floats, b_costs: Floats, textbook: bool
    ) -> None: ...
