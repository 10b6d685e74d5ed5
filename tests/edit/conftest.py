import math

import pytest

from treekern.edit.pair import solver, strategy

PATHS = {
    "bands": {"band_share": math.inf},
    "stripes": {"heavy_cell": math.inf},
    "heavy paths": {"heavy_cell": 0},
    "a mixture": {"heavy_cell": 0.01},
}


@pytest.fixture(params=PATHS)
def tuned(request):
    """Makes small trees take each of the algorithms for large ones."""
    settings = {"band_share": 0, "heavy_cell": 1} | PATHS[request.param]
    before = solver.tune(0, settings["band_share"], False), strategy.tune(settings["heavy_cell"], 0)
    yield request.param
    solver.tune(*before[0])
    strategy.tune(*before[1])
