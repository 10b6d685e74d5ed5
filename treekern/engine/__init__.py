"""From a measure and two corpora to a filled array. It names no particular measure.

A small job runs at once (``small``), on the measure's ``PairScorer``. For any other, the measure's
``Planner`` orders the items and cuts the matrix into tiles: a ``Plan``. ``matrix`` pairs a plan
with an output, and ``run`` drives the one parallel loop (``tiles``) over it.
"""

import os
from importlib import import_module

# Under OMP_PROC_BIND, loading OpenMP ties the importing thread to one core, and with it every
# thread and process that it starts later. Only a job's own threads are meant to be bound.
_cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
import_module("treekern.engine.tiles")
if _cores and os.sched_getaffinity(0) != _cores:
    os.sched_setaffinity(0, _cores)
