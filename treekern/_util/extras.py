"""Imports a package that comes with an extra, or says how to install it."""

import importlib
from typing import Any


def require(module: str, extra: str) -> Any:
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ImportError(
            f"this needs {error.name}, from treekern's `{extra}` extra; "
            f'run `pip install ".[{extra}]"` in your clone of treekern'
        ) from None
