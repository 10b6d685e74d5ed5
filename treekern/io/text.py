"""A file's text, and errors that point into it."""

from __future__ import annotations

import io
import os
import re
import stat
import sys
from dataclasses import dataclass
from typing import Any

from .._util.public import public

MAX_BYTES = 1 << 32
NO_BOM = "this is binary data, or UTF-16 without a BOM; if so, give its encoding"
_GZIP = b"\x1f\x8b"
# Past this size, a gzip file may unpack to only so many times its own.
_ANY_GZIP, _MOST_RATIO = 1 << 27, 200

_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-32"),
    *("cp932", "euc_jis_2004", "iso2022_jp_2", "iso2022_jp_2004", "iso2022_jp_ext"),
)
# Text in these can be valid EUC-JP too. They compete, so that they are not taken for it.
_RIVALS = ("gb18030", "cp950", "cp949", "cp1251", "cp1252", "cp1253", "cp1255", "koi8-r")
# Latin-1 and half-width kana that happen to decode as kanji score below this.
_LEAST_CONFIDENCE = 0.0125
_LEAST_LEAD = 1.25  # times the best rival's score: a few words of Big5 score as well in EUC-JP
# ASCII is the same in all of them, so the detector is shown the text from about where it ends.
_ASCII = re.compile(rb"(?:[\0-\x1a\x1c-\x7f]+|\x1b(?!\$))*")  # ESC $ opens ISO-2022-JP
# It dismisses Japanese that is a small share of the bytes, so later stretches are cut short too:
# by fours, which keeps UTF-16 and UTF-32 in step.
_LONG_ASCII = re.compile(rb"([\x80-\xff][\0-\x7f]{16})(?:[\0-\x7f]{4})+")
_LEAD_IN, _WINDOW, _SAMPLE = 32, 32_000, 16_000  # bytes


@public()
class FormatError(ValueError):
    """The ``ValueError`` for a file or a string that cannot be read.

    The message joins the parameters, which are also attributes.

    Parameters
    ----------
    path : str
        The file's name, ``"standard input"``, or a quotation of the string's start.
    line : int
        The line at fault, from 1.
    cause : str
        What is wrong, and how to mend it where that is known.

    Examples
    --------
    >>> try:
    ...     tk.parse("(A,B);\\n(A,(B,C);", format="newick")
    ... except tk.FormatError as error:
    ...     print(error.line, error.cause)
    2 unbalanced brackets: this '(' is never closed
    """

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
    def load(path: str | os.PathLike[str], encoding: str | None = None) -> Text:
        return Text.decoded(*Text.raw(path), encoding)

    @staticmethod
    def raw(path: str | os.PathLike[str]) -> tuple[str, bytes]:
        """The name and bytes of a file, gzipped or not, or of standard input for "-"."""
        name = os.fspath(path)
        if path == "-":
            name = "standard input"
            data = _read_file(name, sys.stdin.buffer)
        else:
            with open(path, "rb") as file:
                data = _read_file(name, file)
        return name, _gunzip(name, data) if data.startswith(_GZIP) else data

    @staticmethod
    def decoded(name: str, data: bytes, encoding: str | None) -> Text:
        """Unless ``encoding`` is given, the text is in Unicode or a Japanese encoding."""
        content = _decode(name, data, encoding)
        # Looking for one character is many times quicker than a replacement that finds nothing.
        if "\r" in content:
            content = content.replace("\r\n", "\n").replace("\r", "\n")
        if "\ufeff" in content:  # joined files keep their BOMs
            content = content.removeprefix("\ufeff").replace("\n\ufeff", "\n")
        text = Text(name, content)
        # Bytes are much quicker to search, and the detected encodings write NUL with a zero byte.
        if (encoding or b"\0" in data) and "\0" in text.content:
            raise text.error_at(text.content.index("\0"), NO_BOM)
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


def _read_file(name: str, file: Any) -> bytes:
    """A file on a disk is judged by its size, and read in one piece."""
    try:
        status = os.fstat(file.fileno())
    except io.UnsupportedOperation:  # standard input was replaced by a buffer
        return _read_stream(name, file, MAX_BYTES)
    if not (stat.S_ISREG(status.st_mode) and status.st_size):
        return _read_stream(name, file, MAX_BYTES)
    start = file.tell()
    _check_size(name, status.st_size - start, MAX_BYTES)
    _check_start(name, file.read(4096))
    file.seek(start)
    data: bytes = file.read(status.st_size)
    return data + _read_stream(name, file, MAX_BYTES)  # some file systems understate the size


def _read_stream(name: str, file: Any, limit: int) -> bytes:
    data = io.BytesIO()
    while piece := file.read(1 << 22):
        if not data.tell():
            _check_start(name, piece[:4096])
        data.write(piece)
        _check_size(name, data.tell(), limit)
    return data.getvalue()


def _check_size(name: str, size: int, limit: int) -> None:
    if size > limit:
        raise FormatError(name, 1, f"the text is over the limit of {limit:,} bytes; split it")


def _check_start(name: str, start: bytes) -> None:
    if b"\0" * 8 in start and not start.startswith(_GZIP):
        raise FormatError(name, 1, "this is binary data, not text in any encoding")


def _gunzip(name: str, data: bytes) -> bytes:
    import gzip
    import zlib

    try:
        limit = min(MAX_BYTES, max(_ANY_GZIP, _MOST_RATIO * len(data)))
        return _read_stream(name, gzip.GzipFile(fileobj=io.BytesIO(data)), limit)
    except (OSError, EOFError, zlib.error) as error:
        raise FormatError(name, 1, f"this gzip file is damaged: {error}") from None


def _decode(name: str, data: bytes, encoding: str | None) -> str:
    try:
        return data.decode(encoding or _detect(data))
    except LookupError:
        raise ValueError(f"unknown text encoding {encoding!r}") from None
    except UnicodeDecodeError:
        raise undecodable(name, _line_at_fault(data, encoding or "utf-8"), encoding) from None


def undecodable(name: str, line: int, encoding: str | None) -> FormatError:
    tried = encoding or "UTF-8, nor clearly CP932 or EUC-JP"
    cause = f"this is binary data, or text that is not {tried}; if so, give its encoding"
    return FormatError(name, line, cause)


def _line_at_fault(data: bytes, encoding: str) -> int:
    try:
        data.decode(encoding)
    except UnicodeDecodeError as error:
        return data.count(b"\n", 0, error.start) + 1
    return 1


def _end_of_ascii(data: bytes) -> int:
    at, step = 0, 1 << 13  # isascii is a hundred times quicker than the pattern
    while (block := data[at : at + step]) and block.isascii() and b"\x1b" not in block:
        at += len(block)
    return _ASCII.match(data, at).end()  # type: ignore[union-attr]


def _detect(data: bytes) -> str:
    """The encoding that chardet finds. Text that it is unsure of has to be UTF-8."""
    import chardet

    start = max(0, _end_of_ascii(data) - _LEAD_IN)
    sample = _LONG_ASCII.sub(rb"\1", data[start : start + _WINDOW])
    found, *others = chardet.detect_all(
        sample,
        ignore_threshold=True,
        # A byte to spare tells it that the last character may be cut in two.
        max_bytes=min(_SAMPLE, len(sample) - (start + _WINDOW < len(data))) or 1,
        include_encodings=(*_ENCODINGS, "ascii", *_RIVALS),
        # It matches nothing to kana alone, which have too few distinct first bytes.
        no_match_encoding="euc_jis_2004",
        compat_names=False,
    )
    rivals = [other["confidence"] for other in others if other["encoding"] not in _ENCODINGS]
    needed = max(_LEAST_CONFIDENCE, _LEAST_LEAD * max(rivals, default=0))
    if found["encoding"] in _ENCODINGS and found["confidence"] >= needed:
        return str(found["encoding"])
    return "utf-8"
