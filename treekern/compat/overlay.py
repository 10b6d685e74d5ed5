"""Lays treekern's functions over edist's modules, and leaves the rest of edist as it is."""

import sys
from functools import cache
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import find_spec, module_from_spec
from types import ModuleType
from typing import Any

from . import alignment, edist

_FUNCTIONS = {
    "ted": ("ted", "standard_ted", "ted_backtrace", "standard_ted_backtrace"),
    "uted": ("uted", "uted_backtrace"),
    "multiprocess": ("pairwise_distances", "pairwise_distances_symmetric", "pairwise_backtraces"),
}


def install_edist() -> None:
    if "edist" in sys.modules or find_spec("edist"):
        package = import_module("edist")
    else:
        package = module_from_spec(ModuleSpec("edist", None, is_package=True))
        sys.modules["edist"] = package
        sys.modules["edist.alignment"] = vars(package)["alignment"] = alignment
    for name, functions in _FUNCTIONS.items():
        module = _overlay(f"edist.{name}", package)
        vars(module).update({function: getattr(edist, function) for function in functions})
        sys.modules[module.__name__] = vars(package)[name] = module


def _overlay(name: str, package: ModuleType) -> ModuleType:
    """A module that looks up what it lacks in edist's own, which is loaded only then."""
    loaded = sys.modules.get(name)

    @cache
    def original() -> ModuleType | None:
        if loaded or not (spec := PathFinder.find_spec(name, package.__path__)) or not spec.loader:
            return loaded
        try:
            spec.loader.exec_module(found := module_from_spec(spec))
        finally:
            sys.modules[name] = module  # a compiled module may put itself there
        return found

    def names() -> list[str]:
        return sorted({*vars(module), *(dir(original()) if original() else ())})

    def look_up(attribute: str) -> Any:
        if attribute == "__all__":
            return [found for found in names() if not found.startswith("_")]
        if attribute.startswith("__") or not hasattr(original(), attribute):
            raise AttributeError(f"module {name!r} has no attribute {attribute!r}")
        return getattr(original(), attribute)

    module = module_from_spec(ModuleSpec(name, None))
    vars(module).update(__getattr__=look_up, __dir__=names)
    return module
