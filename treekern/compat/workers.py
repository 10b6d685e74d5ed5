"""Carries ``install()`` to worker processes that start a fresh Python.

The call travels in what the parent pickles for a worker. So it needs no file and no environment
variable, and reaches no other program.
"""

import multiprocessing
import sys
from multiprocessing import spawn
from typing import Any

# The worker has not yet been given the parent's path, on which treekern may lie.
_INSTALL = "import sys; sys.path[:] = path; import treekern.compat; treekern.compat.install()"


class _Installer:
    """Unpickling this installs the layers."""

    def __reduce__(self) -> tuple[Any, ...]:
        return exec, (_INSTALL, {"path": sys.path})


def install_in_workers() -> None:
    original = spawn.get_preparation_data

    def preparation_data(name: str) -> dict[str, Any]:
        return {**original(name), "treekern": _Installer()}

    # A worker of `spawn` or `forkserver` reads this before it imports the main module.
    spawn.get_preparation_data = preparation_data
    # joblib's loky prepares workers in its own way, but each process inherits these settings.
    multiprocessing.current_process()._config["treekern"] = _Installer()  # type: ignore[attr-defined]
