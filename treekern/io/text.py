"""A file's text, and errors that point into it."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

MAX_BYTES = 1 << 32
_GZIP = b"\x1f\x8b"
# Past this size, a gzip file may unpack to only so many times its own.
_ANY_GZIP, _MOST_RATIO = 1 << 27, 200


class FormatError(ValueError):
    """A file cannot be read as trees. The message gives the file, the line and the cause."""

    def __init__(self, path: str, line: int, cause: str) -> None:
        super().__init__(path, line, cause)
        self.path, self.line, self.cause = path, line, cause

    def __str__(self) -> str:
        return f"{self.path}, line {self.line}: {self.cause}"


@dataclass(frozen=True)
class Text:
    name: str
    content: str  # every line ends in "\n" alone

    @staticmethod
    def load(
        path: str | os.PathLike[str], encoding: str | None = None, others: Sequence[str] = ()
    ) -> Text:
        return Text.decoded(*Text.raw(path), encoding, others)

    @staticmethod
    def raw(path: str | os.PathLike[str]) -> tuple[str, bytes]:
        """The name and bytes of a file, gzipped or not, or of standard input for "-"."""
        name = os.fspath(path)
        if path == "-":
            name = "standard input"
            data = _read(name, sys.stdin.buffer, MAX_BYTES)
        else:
            with open(path, "rb") as file:
                data = _read(name, file, MAX_BYTES)
        return name, _gunzip(name, data) if data.startswith(_GZIP) else data

    @staticmethod
    def decoded(name: str, data: bytes, encoding: str | None, others: Sequence[str] = ()) -> Text:
        """Unless ``encoding`` is given, it is Unicode or one of the format's ``others``."""
        content = _decode(name, data, encoding, others).removeprefix("\ufeff")
        content = content.replace("\r\n", "\n").replace("\r", "\n")
        text = Text(name, content.replace("\n\ufeff", "\n"))  # joined files keep their BOMs
        if "\0" in text.content:
            cause = "this is binary data, or UTF-16 without a BOM; if so, give its encoding"
            raise text.error_at(text.content.index("\0"), cause)
        if not text.content or text.content.isspace():
            raise text.error(1, "the file is empty")
        return text

    @property
    def suffix(self) -> str:
        return os.path.splitext(self.name.lower().removesuffix(".gz"))[1]

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(self.name, line, cause)

    def error_at(self, position: int, cause: str) -> FormatError:
        return self.error(self.content.count("\n", 0, position) + 1, cause)


def _read(name: str, file: Any, limit: int) -> bytes:
    data = io.BytesIO()
    while piece := file.read(1 << 22):
        # No encoding of text has so many zeros in a row.
        if not data.tell() and b"\0" * 8 in piece[:4096] and not piece.startswith(_GZIP):
            raise FormatError(name, 1, "this is binary data, not text")
        data.write(piece)
        if data.tell() > limit:
            raise FormatError(name, 1, f"the text is over the limit of {limit:,} bytes; split it")
    return data.getvalue()


def _gunzip(name: str, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        limit = min(MAX_BYTES, max(_ANY_GZIP, _MOST_RATIO * len(data)))
        return _read(name, gzip.GzipFile(fileobj=io.BytesIO(data)), limit)
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(name, 1, f"this gzip file is damaged: {error}") from None


def _decode(name: str, data: bytes, encoding: str | None, others: Sequence[str]) -> str:
    from charset_normalizer import from_bytes

    if encoding is None:
        # Trees look like noise to its text model, which matters only where encodings compete.
        found = from_bytes(
            data,
            cp_isolation=["utf_8", "utf_16", "utf_32", *others],
            threshold=0.5 if others else 1000,
            preemptive_behaviour=False,
        ).best()
        if found is not None:
            return str(found)
    try:
        return data.decode(encoding or "utf-8")  # without an encoding, this finds the line at fault
    except LookupError:
        raise ValueError(f"unknown text encoding {encoding!r}") from None
    except UnicodeDecodeError as error:
        tried = encoding or " or ".join(["UTF-8", *others])
        cause = f"this is binary data, or text that is not {tried}; if so, give its encoding"
        raise FormatError(name, data.count(b"\n", 0, error.start) + 1, cause) from None
