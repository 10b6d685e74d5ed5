"""Writes results so that a file appears whole or not at all."""

from __future__ import annotations

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from numpy.typing import NDArray


def check_output(path: Path | None, suffixes: Iterable[str], inputs: Iterable[str | None]) -> str:
    """Refuse an output before any work is done. Returns its suffix in lower case."""
    if path is None:
        return ""
    if path.suffix.lower() not in suffixes:
        raise ValueError(f"{path}: the output's name must end in one of {', '.join(suffixes)}")
    existing = [name for name in inputs if name and os.path.exists(name)]
    if path.exists() and any(map(path.samefile, existing)):
        raise ValueError(f"{path}: the output would replace an input; choose another name")
    return path.suffix.lower()


@contextmanager
def whole_file(path: Path | None) -> Iterator[BinaryIO]:
    """A file that takes its name only if the block succeeds, or standard output for None."""
    if path is None:
        yield sys.stdout.buffer
        return
    target = path.resolve()  # write through a link, as open() would
    draft = target.with_name(f".treekern-{os.urandom(6).hex()}.tmp")
    try:
        with open(draft, "xb") as file:
            if target.exists():
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        if error.filename in (None, str(draft)):
            raise OSError(error.errno, error.strerror or str(error), str(path)) from None
        raise
    finally:
        draft.unlink(missing_ok=True)


def number(value: float) -> str:
    """The shortest text that reads back as the same value."""
    return str(value).removesuffix(".0")


def write_numbers(file: BinaryIO, values: NDArray[Any], separator: str) -> None:
    """One line a row, or a value."""
    for row in values if values.ndim == 2 else values.reshape(-1, 1):
        cells = row if row.dtype.char == "f" else row.tolist()  # float32 prints shorter as itself
        file.write(f"{separator.join(map(number, cells))}\n".encode())
