"""Writes a file so that it appears whole or not at all."""

from __future__ import annotations

import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO


@contextmanager
def whole_file(path: str | os.PathLike[str], locked: bool = False) -> Iterator[BinaryIO]:
    """A file that takes its name only if the block succeeds.

    A caller that has ``locked`` out other writers also replaces the draft of a run that was killed.
    """
    target = os.path.realpath(path)  # write through a link, as open() would
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".treekern-{name if locked else os.urandom(6).hex()}.tmp")
    if locked:
        with suppress(FileNotFoundError):
            os.unlink(draft)
    try:
        with open(draft, "xb") as file:
            keep_mode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename in (None, draft):
            raise OSError(error.errno, error.strerror or str(error), os.fspath(path)) from None
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def keep_mode(old: str, new: str) -> None:
    """A private file stays private when it is replaced."""
    with suppress(FileNotFoundError):
        os.chmod(new, stat.S_IMODE(os.stat(old).st_mode))
