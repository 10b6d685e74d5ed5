"""Other libraries' interfaces on treekern's engine. docs/drop-in.md lists the differences."""

import importlib
import sys

_MODULES = {"apted": ("apted", "config", "helpers"), "zss": ("compare", "simple_tree")}


def install() -> None:
    """Make ``import apted`` and ``import zss`` give these layers.

    Call it before importing the package that uses them.
    """
    for package, modules in _MODULES.items():
        for name in [name for name in sys.modules if name.partition(".")[0] == package]:
            del sys.modules[name]
        for name in (package, *(f"{package}.{module}" for module in modules)):
            sys.modules[name] = importlib.import_module(f".{name}", __name__)
