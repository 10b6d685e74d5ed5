"""Gives a class the name that users know it by."""

from collections.abc import Callable
from typing import TypeVar

Class = TypeVar("Class", bound=type)


def public(package: str = "treekern") -> Callable[[Class], Class]:
    """Pickles then name the package, so the class can move to another module at no cost."""

    def rename(cls: Class) -> Class:
        cls.__module__ = package
        return cls

    return rename
