"""Streams blocks into a .npy file, so that a broken run can go on where it stopped.

The draft is NAME.partial: the finished file's bytes, and after them a record of progress. The
record is rewritten in place, which needs no room on a full disk, and only after the blocks that it
counts are on the disk. At the end it is cut off, and the draft takes its final name.
"""

from __future__ import annotations

import errno
import io
import json
import math
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, BinaryIO

import numpy as np
import portalocker
from numpy.typing import NDArray

from .._util.atomic import clean_termination, keep_mode
from .blocks import Block, Export, Layout, Values
from .run import Progress, Report, reporter

_FORMAT, _VERSION = "treekern progress", 1
_RECORD_BYTES = 256
_SAVE_SECONDS = 1.0

# Yields each block's values. It may report the pairs done within a block.
Produce = Callable[[list[Block], Report], Iterable[Values]]


def stream(
    path: str | os.PathLike[str],
    layout: Layout,
    dtype: np.dtype[Any],
    fingerprint: str | None,
    produce: Produce,
    progress: Progress,
    export: Export | None = None,
) -> NDArray[Any]:
    """Returns the file, mapped read-only. Without a fingerprint, a run starts over.

    ``export`` writes the file in another format. The draft stays until it has, and nothing is
    returned but an empty array.
    """
    target = os.path.realpath(path)
    if not (export or os.fspath(path).lower().endswith(".npy")) or os.path.isdir(target):
        raise ValueError(f"{os.fspath(path)}: out must name a .npy file")
    name, blocks = target + ".partial", layout.blocks()
    with clean_termination(), _named_errors(os.fspath(path), name), _locked(name) as file:
        draft = _Draft(file, name, layout, dtype, fingerprint)
        draft.resume(len(blocks))
        try:
            keep_mode(target, name)
            draft.reserve()
            _fill(draft, blocks, produce, progress)
            if export:
                draft.save()
                export(np.memmap(name, dtype, "r", len(draft.header), layout.shape))
        except BaseException as error:
            # A value that does not fit would only fail again, and block the mended command.
            if draft.done and fingerprint and not isinstance(error, ValueError | OverflowError):
                with suppress(OSError):
                    draft.save()
            else:
                with suppress(OSError):
                    draft.discard()
            raise
        if export:
            draft.discard()
            return np.empty(0, dtype)
        file.truncate(draft.end)
        os.fsync(file.fileno())
        _release(file)
        os.replace(name, target)
    result: NDArray[Any] = np.load(target, mmap_mode="r" if math.prod(layout.shape) else None)
    return result


def _fill(draft: _Draft, blocks: list[Block], produce: Produce, progress: Progress) -> None:
    counts = [draft.layout.n_pairs(block) for block in blocks]
    before, total, saved = sum(counts[: draft.done]), sum(counts), -math.inf
    with reporter(progress) as report:
        report(before, total)
        remaining = blocks[draft.done :]
        results = produce(remaining, lambda done, _: report(min(before + done, total), total))
        for block, (values, across) in zip(remaining, results, strict=True):
            for place, run in draft.layout.runs(block, values, across):
                draft.write(
                    len(draft.header) + place * run.itemsize, run.reshape(-1).view(np.uint8)
                )
            before, draft.done = before + counts[draft.done], draft.done + 1
            if time.monotonic() - saved > _SAVE_SECONDS and draft.done < len(blocks):
                draft.save()
                saved = time.monotonic()
            report(before, total)


class _Draft:
    def __init__(
        self,
        file: BinaryIO,
        name: str,
        layout: Layout,
        dtype: np.dtype[Any],
        fingerprint: str | None,
    ) -> None:
        self._file, self._name, self._fingerprint = file, name, fingerprint
        header = io.BytesIO()
        description = {"descr": dtype.str, "fortran_order": False, "shape": layout.shape}
        np.lib.format.write_array_header_1_0(header, description)
        self.layout, self.header, self.done = layout, header.getvalue(), 0
        self.end = len(self.header) + math.prod(layout.shape) * dtype.itemsize

    def resume(self, n_blocks: int) -> None:
        """Take over the progress of the draft that is there, if it is of this very job."""
        size = self._file.seek(0, os.SEEK_END)
        self._file.seek(max(0, size - _RECORD_BYTES))
        record: Any = None
        with suppress(ValueError):
            record = json.loads(self._file.read())
        if not isinstance(record, dict) or record.get("format") != _FORMAT:
            self._file.seek(0)
            # A run that died before its first record, or after cutting off its last, left no more.
            if size == 0 or (size == self.end and self._file.read(len(self.header)) == self.header):
                return
            cause = "has no record of progress"
        elif record.get("version") != _VERSION:
            cause = f"has a record in format {record.get('version')}, from a newer treekern"
        elif record.get("job") is None or record.get("done") == 0:
            return  # nothing in it could be resumed
        elif record["job"] != self._fingerprint or size != self.end + _RECORD_BYTES:
            cause = (
                "is from a run with other input, another measure, dtype or resume_key, or another "
                "choice of cluster. Repeat that run to finish it"
            )
        elif type(done := record.get("done")) is int and 0 < done <= n_blocks:
            self.done = done
            return
        else:
            cause = "has a damaged record of progress"
        raise ValueError(f"{self._name} {cause}; delete it, or choose another output")

    def reserve(self) -> None:
        if not self.done:
            self._file.truncate(0)
        held = getattr(os.fstat(self._file.fileno()), "st_blocks", 0) * 512
        free = shutil.disk_usage(os.path.dirname(self._name)).free
        if self.end + _RECORD_BYTES - held > free and (not self.done or sys.platform != "win32"):
            raise OSError(
                errno.ENOSPC,
                f"the result needs {self.end:,} bytes and the disk has {free:,} free; "
                "make room, or use a narrower dtype or another disk",
            )
        self.save()
        self.write(0, self.header)

    def write(self, at: int, data: Any) -> None:
        self._file.seek(at)
        view = memoryview(data)
        while view.nbytes:
            view = view[self._file.write(view) :]

    def discard(self) -> None:
        _release(self._file)
        os.unlink(self._name)

    def save(self) -> None:
        os.fsync(self._file.fileno())
        record = {
            "format": _FORMAT,
            "version": _VERSION,
            "job": self._fingerprint,
            "done": self.done,
        }
        self.write(self.end, json.dumps(record).ljust(_RECORD_BYTES).encode())


@contextmanager
def _locked(name: str) -> Iterator[BinaryIO]:
    """The system drops the lock when the process ends, however it ends."""
    flags = os.O_RDWR | os.O_CREAT | getattr(os, "O_BINARY", 0) | getattr(os, "O_NOFOLLOW", 0)
    with open(os.open(name, flags, 0o666), "r+b", buffering=0) as file:
        try:
            portalocker.lock(
                file, portalocker.LockFlags.EXCLUSIVE | portalocker.LockFlags.NON_BLOCKING
            )
            alone = os.path.samestat(os.fstat(file.fileno()), os.stat(name))  # not just finished
        except (portalocker.AlreadyLocked, FileNotFoundError):
            alone = False
        if not alone:
            raise OSError(errno.EBUSY, "another run is writing this file")
        yield file


def _release(file: BinaryIO) -> None:
    if sys.platform == "win32":  # which neither renames nor deletes an open file
        file.close()


@contextmanager
def _named_errors(path: str, draft: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        if error.errno is None or error.filename not in (None, path, draft):
            raise
        kept = (
            "; the same command resumes it"
            if error.errno != errno.EBUSY and os.path.exists(draft)
            else ""
        )
        raise OSError(error.errno, f"{error.strerror}{kept}", path) from None
