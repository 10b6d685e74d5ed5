"""A digest of everything that decides a result, so that a run resumes only its own work."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np

from .measure import Measure


class _Opaque(Exception):
    """A callable: nothing shows whether it is the same as before."""


def fingerprint(parts: object, key: str | None) -> str | None:
    """None if the parts hold a callable and the user gave no key to vouch for it."""
    digest = hashlib.sha256(repr(key).encode(errors="backslashreplace"))
    try:
        for piece in _pieces(parts, key is not None):
            digest.update(b"%d:" % memoryview(piece).nbytes)
            digest.update(piece)
    except _Opaque:
        return None
    return digest.hexdigest()


def _pieces(value: Any, has_key: bool) -> Iterator[Any]:
    if callable(value) and not isinstance(value, type) and not _is_ours(type(value)):
        if not has_key:
            raise _Opaque
        if not is_dataclass(value):  # a user's kernel still has parameters
            return
    yield type(value).__name__.encode()
    if isinstance(value, np.ndarray):
        yield f"{value.dtype}{value.shape}".encode()
        yield np.ascontiguousarray(value).reshape(-1).view(np.uint8)
    elif isinstance(value, Mapping):
        # An object's attributes too: smoothing decides the rules that it does not list.
        extra = {
            k: v for k, v in getattr(value, "__dict__", {}).items() if isinstance(v, int | float)
        }
        items = sorted([*value.items(), *extra.items()], key=lambda item: repr(item[0]))
        yield from _pieces(items, has_key)
    elif isinstance(value, list | tuple | frozenset):
        yield b"%d" % len(value)
        for item in sorted(value, key=repr) if isinstance(value, frozenset) else value:
            yield from _pieces(item, has_key)
    elif is_dataclass(value) and not isinstance(value, type):
        yield from _pieces([getattr(value, field.name) for field in fields(value)], has_key)
    elif not isinstance(value, Measure):  # whose repr may hold an address
        yield repr(value).encode(errors="backslashreplace")


def _is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "treekern"
