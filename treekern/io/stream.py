"""A file's text a block at a time, decoded as ``Text`` decodes a whole file."""

from __future__ import annotations

import codecs
import gzip
import io
import os
import stat
import sys
import zlib
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from itertools import chain
from typing import BinaryIO

from .text import _GZIP, _WINDOW, NO_BOM, FormatError, Text, _check_start, _detect, undecodable

BLOCK = 1 << 16  # bytes


class TextStream:
    """Every line ends in "\\n" alone. ``read`` gives "" only at the end."""

    def __init__(self, name: str, file: BinaryIO, encoding: str | None) -> None:
        self.name, self._file, self._size = name, file, _size(file)
        self._blocks = _decoded(name, _unpacked(name, file), encoding)
        self._peeked: deque[str] = deque()

    @property
    def suffix(self) -> str:
        return Text(self.name, "").suffix

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(self.name, line, cause)

    def share_read(self) -> float | None:
        """From 0 to 1, or None for a pipe."""
        return min(1, self._file.tell() / self._size) if self._size else None

    def read(self) -> str:
        return self._peeked.popleft() if self._peeked else next(self._blocks, "")

    def peek(self, length: int) -> str:
        """At least so many characters if there are any, which ``read`` still gives."""
        while sum(map(len, self._peeked)) < length and (block := next(self._blocks, "")):
            self._peeked.append(block)
        return "".join(self._peeked)

    def lines(self) -> Iterator[str]:
        unfinished: list[str] = []
        while block := self.read():
            *whole, rest = block.split("\n")
            for line in whole:
                yield "".join([*unfinished, line, "\n"])
                unfinished.clear()
            unfinished.append(rest)
        if last := "".join(unfinished):
            yield last


@contextmanager
def open_stream(path: str, encoding: str | None = None) -> Iterator[TextStream]:
    """A file, gzipped or not, or standard input for "-"."""
    try:
        "".encode(encoding or "utf-8")
    except LookupError:
        raise ValueError(f"unknown text encoding {encoding!r}") from None
    with nullcontext(sys.stdin.buffer) if path == "-" else open(path, "rb") as file:
        yield TextStream("standard input" if path == "-" else path, file, encoding)


def _size(file: BinaryIO) -> int:
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:
        return 0
    return status.st_size if stat.S_ISREG(status.st_mode) else 0


class _Rewound:
    """A file with its first bytes put back, as a pipe cannot seek."""

    def __init__(self, start: bytes, file: BinaryIO) -> None:
        self._start, self._file = io.BytesIO(start), file

    def read(self, size: int) -> bytes:
        start = self._start.read(size)
        return start + self._file.read(size - len(start))


def _unpacked(name: str, file: BinaryIO) -> Iterator[bytes]:
    start = file.read(len(_GZIP))
    read: Callable[[int], bytes] = _Rewound(start, file).read
    if start == _GZIP:
        read = gzip.GzipFile(fileobj=_Rewound(start, file), mode="rb").read  # type: ignore[call-overload]
    try:
        yield from iter(partial(read, BLOCK), b"")
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise FormatError(name, 1, f"this gzip file is damaged: {error}") from None


def _decoded(name: str, blocks: Iterator[bytes], encoding: str | None) -> Iterator[str]:
    first = next(blocks, b"")
    _check_start(name, first[:4096])
    newlines = io.IncrementalNewlineDecoder(None, translate=True)
    decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
    line, previous = 1, "\n"
    for block in chain([first], blocks, [b""]):
        # The encodings agree on ASCII, so the choice waits for the first text that is not.
        if decoder is None and (not block.isascii() or b"\x1b$" in block):
            while len(block) < BLOCK + _WINDOW and (more := next(blocks, b"")):
                block += more
            decoder = codecs.getincrementaldecoder(_detect(block))()
        try:
            text = decoder.decode(block, not block) if decoder else block.decode()
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object.count(b"\n", 0, error.start)
            cause = undecodable(name, line, encoding).cause
            raise FormatError(name, line, f"{cause}, such as --encoding cp1252") from None
        if text := newlines.decode(text, not block):
            if line == 1 and "\0" in text[:4]:  # further on, it may be what a model wrote
                raise FormatError(name, 1, NO_BOM)
            text = (previous + text).replace("\n\ufeff", "\n")[1:]  # joined files keep their BOMs
        if text:
            line, previous = line + text.count("\n"), text[-1]
            yield text
