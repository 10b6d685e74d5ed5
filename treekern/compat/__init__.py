"""Other libraries' interfaces on treekern's engine. docs/drop-in.md lists the differences."""

import importlib
import sys

_MODULES = {"apted": ("apted", "config", "helpers"), "zss": ("compare", "simple_tree")}


def install() -> None:
    """Make ``import apted`` and ``import zss`` give treekern's drop-in layers.

    Use it for a package that you cannot change, and call it before you import that package.
    It holds for the rest of the process.

    Examples
    --------
    >>> import subprocess, sys
    >>> program = "from treekern.compat import install; install(); import zss; print(zss.__name__)"
    >>> subprocess.check_output([sys.executable, "-c", program], text=True).strip()
    'treekern.compat.zss'
    """
    for package, modules in _MODULES.items():
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]
        for name in (package, *(f"{package}.{module}" for module in modules)):
            sys.modules[name] = importlib.import_module(f".{name}", __name__)
