"""From a measure and two corpora to a filled array. None of this is public.

A measure turns a ``Pool`` of trees into a ``Routine`` (``edit`` and ``costs``, or ``kernel``).
The routine orders any of those trees and cuts them into tiles: a ``Plan``. ``matrix`` pairs a plan
with an output, and ``run`` drives the compiled tile loop over it.
"""

import os
from importlib import import_module

# Under OMP_PROC_BIND, loading OpenMP ties the importing thread to one core, and with it every
# thread and process that it starts later. Only a job's own threads are meant to be bound.
_cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else None
import_module("treekern._core.tiles")
if _cores and os.sched_getaffinity(0) != _cores:
    os.sched_setaffinity(0, _cores)
