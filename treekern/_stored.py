"""Lets pickles of earlier releases find their classes, whose modules have since moved."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

# A module that old pickles name, and the module that holds its classes now.
_MOVED = {
    "treekern.engine.renames": "treekern.engine.measure",
    "treekern.fragments": "treekern.kernels.fragments",
    "treekern.ja.sentence": "treekern.io.bunsetsu",
    "treekern.probabilities": "treekern.kernels.probabilities",
    "treekern.script": "treekern.edit.script",
}


class _Moved(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):  # tools that scan sys.modules must not trigger an import
            raise AttributeError(name)
        return getattr(import_module(_MOVED[self.__name__]), name)


sys.modules.update({old: _Moved(old) for old in _MOVED})
