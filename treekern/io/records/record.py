"""One row of a table, one JSON value or one file of a folder."""

from __future__ import annotations

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from ..headers import folded
from ..text import FormatError

_folded = lru_cache(1024)(folded)  # the same few keys come in every record


@dataclass(frozen=True)
class Record:
    path: str
    line: int
    size: int  # in characters
    value: Any = None
    name: str | None = None  # its key in a JSON object, or its path in a folder
    fault: str | None = None  # why it has no value, where the next record can still be read

    def error(self, cause: str) -> FormatError:
        return FormatError(self.path, self.line, cause)

    def __getitem__(self, field: str) -> Any:
        return find_field(self.value, field)

    def __contains__(self, field: str) -> bool:
        try:
            self[field]
        except KeyError:
            return False
        return True


def find_field(value: Any, field: str) -> Any:
    """By its name, in any case, or by a path such as ``choices.0.text``."""
    if isinstance(value, list) and field.isdecimal() and int(field) < len(value):
        return value[int(field)]
    if isinstance(value, dict):
        if field in value:
            return value[field]
        alike = [key for key in value if _folded(key) == _folded(field)]
        if len(alike) == 1:
            return value[alike[0]]
    if "." not in field:
        raise KeyError(field)
    outer, inner = field.split(".", 1)
    return find_field(find_field(value, outer), inner)
