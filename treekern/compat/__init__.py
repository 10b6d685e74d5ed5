"""Other libraries' interfaces on treekern's engine. docs/drop-in.md lists the differences."""

import importlib
import sys

_MODULES = {"apted": ("apted", "config", "helpers"), "zss": ("compare", "simple_tree")}
_installed = False


def install() -> None:
    """Make imports of apted, zss and edist give treekern's drop-in layers.

    Use it for a package that you cannot change, and call it before you import that package.
    It holds for the rest of the process, and in the workers that ``multiprocessing``,
    ``concurrent.futures`` and joblib start later. Of edist, it replaces the distances and
    alignments of ``ted``, ``uted`` and ``multiprocess``, and leaves all else as it is.

    Examples
    --------
    >>> import subprocess, sys
    >>> program = "from treekern.compat import install; install(); import zss; print(zss.__name__)"
    >>> subprocess.check_output([sys.executable, "-c", program], text=True).strip()
    'treekern.compat.zss'
    """
    global _installed
    if _installed:
        return
    from .overlay import install_edist
    from .workers import install_in_workers

    for package, modules in _MODULES.items():
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]
        for name in (package, *(f"{package}.{module}" for module in modules)):
            sys.modules[name] = importlib.import_module(f".{name}", __name__)
    install_edist()
    install_in_workers()
    _installed = True
