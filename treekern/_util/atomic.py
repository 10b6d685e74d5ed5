"""Writes a file so that it appears whole or not at all."""

from __future__ import annotations

import os
import signal
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO

_ENDING_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


@contextmanager
def clean_termination() -> Iterator[None]:
    """Lets the block clean up before SIGTERM or SIGHUP ends the process.

    A signal that the program handles or ignores, as under ``nohup``, is left alone.
    """
    received: list[int] = []

    def unwind(number: int, frame: object) -> None:
        received.append(number)
        if len(received) == 1:  # a second signal must not cut the cleaning short
            raise SystemExit(128 + number)

    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [s for s in _ENDING_SIGNALS if in_main_thread and signal.getsignal(s) == signal.SIG_DFL]
    try:
        for number in taken:
            signal.signal(number, unwind)
        yield
    finally:
        for number in taken:
            if signal.getsignal(number) is unwind:
                signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


@contextmanager
def atomic_file(path: str | os.PathLike[str], locked: bool = False) -> Iterator[BinaryIO]:
    """A file that takes its name only if the block succeeds.

    A caller that has ``locked`` out other writers also replaces the draft of a run that was killed.
    """
    target = os.path.realpath(path)  # write through a link, as open() would
    folder, name = os.path.split(target)
    draft = os.path.join(folder, f".treekern-{name if locked else os.urandom(6).hex()}.tmp")
    if locked:
        with suppress(FileNotFoundError):
            os.unlink(draft)
    with clean_termination():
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
