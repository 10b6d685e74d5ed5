from ..engine.tiles import Worker

class LaneWorker(Worker):
    def __init__(
        self,
        planner: object,
        rows: object,
        columns: object,
        panels: object,
        transposed: bool,
        symmetric: bool,
    ) -> None: ...
