"""Records from JSON lines, from the items of an array, or from the members of an object."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from json import JSONDecodeError, JSONDecoder

from ..stream import TextStream
from .record import Record

_DECODER = JSONDecoder()
_FILLED = re.compile(r"\S")
_OWN_OUTPUT = re.compile(r'\s*\{\s*"version": 1,\s*"rows":\s*(?=\[)')
_LONGEST_FIRST_LINE = 1 << 20  # characters, for JSON lines that the file's name does not declare
_LONGEST_TOKEN = 32  # this near the end of the buffer, a number or a word may be cut in two


def json_records(stream: TextStream, fields: Sequence[str]) -> Iterator[Record]:
    head = stream.peek(_LONGEST_FIRST_LINE)
    scanner = _Scanner(stream)
    if opening := _OWN_OUTPUT.match(head):
        scanner.skip(opening.end())
        yield from _members(scanner)
        scanner.expect("}")
    elif scanner.next_character() == "[" or _is_one_object(head, stream.suffix, fields):
        yield from _members(scanner)
    else:
        while scanner.next_character():
            line = scanner.line
            record = scanner.record()
            if record.fault:
                scanner.skip_line()
            # A line that is cut short fails only on the next one.
            yield replace(record, line=line)
    if scanner.next_character():
        raise stream.error(scanner.line, "text follows the JSON value; name JSON lines *.jsonl")


def _is_one_object(head: str, suffix: str, fields: Sequence[str]) -> bool:
    """Whether the file is an object of records by name, as opposed to a record on each line."""
    head = head.lstrip()
    if suffix in (".jsonl", ".ndjson") or not head.startswith("{"):
        return False
    try:
        value, end = _DECODER.raw_decode(head)
    except (ValueError, RecursionError):
        return True
    first = Record("", 1, end, value)
    return not head[end:].strip() and not any(field in first for field in fields)


def _members(scanner: _Scanner) -> Iterator[Record]:
    closing = "]" if scanner.expect("[{") == "[" else "}"
    if scanner.next_character() == closing:
        scanner.skip(1)
        return
    while True:
        if closing == "]":
            yield scanner.sound_record()
        else:
            key = scanner.sound_record()
            scanner.expect(":")
            yield replace(scanner.sound_record(), name=str(key.value), line=key.line)
        if scanner.expect("," + closing) == closing:
            return


class _Scanner:
    """Holds no more of the text than the value that it is reading."""

    def __init__(self, stream: TextStream) -> None:
        self._stream, self._text, self._at, self.line = stream, "", 0, 1

    def _extend(self) -> bool:
        """Double what is at hand, so that a long value is parsed only a few times."""
        pieces, added = [self._text[self._at :]], 0
        while added <= len(pieces[0]) and (block := self._stream.read()):
            pieces.append(block)
            added += len(block)
        if added:
            self._text, self._at = "".join(pieces), 0
        return added > 0

    def skip(self, length: int) -> None:
        while self._at + length > len(self._text) and self._extend():
            pass
        self.line += self._text.count("\n", self._at, self._at + length)
        self._at += length

    def skip_line(self) -> None:
        while (end := self._text.find("\n", self._at)) < 0 and self._extend():
            pass
        self.skip((len(self._text) if end < 0 else end) - self._at)

    def next_character(self) -> str:
        """Move to the next one that is not a space. It is "" at the end."""
        while not (found := _FILLED.search(self._text, self._at)):
            if not self._extend():
                return ""
        self.skip(found.start() - self._at)
        return found[0]

    def expect(self, marks: str) -> str:
        found = self.next_character()
        if not found or found not in marks:
            wanted = " or ".join(map(repr, marks))
            cause = f"expected {wanted}, not {repr(found) if found else 'the end of the file'}"
            raise self._stream.error(self.line, f"this is not JSON: {cause}")
        self.skip(1)
        return found

    def record(self) -> Record:
        """The next value. After a fault, the scanner is still at its start."""
        self.next_character()
        name, line = self._stream.name, self.line
        while True:
            try:
                value, end = _DECODER.raw_decode(self._text, self._at)
            except JSONDecodeError as error:
                if self._read_on(error.pos, error.msg.startswith("Unterminated")):
                    continue
                line += self._text.count("\n", self._at, error.pos)
                cause = error.msg.removesuffix(" at").removesuffix(" starting")
                return Record(name, line, 0, fault=f"this is not JSON: {cause}")
            except (ValueError, RecursionError) as error:
                return Record(name, line, 0, fault=f"Python cannot read this JSON: {error}")
            if not self._read_on(end, False):
                size = end - self._at
                self.skip(size)
                return Record(name, line, size, value)

    def _read_on(self, reached: int, in_string: bool) -> bool:
        return (in_string or reached + _LONGEST_TOKEN > len(self._text)) and self._extend()

    def sound_record(self) -> Record:
        record = self.record()
        if record.fault:
            raise record.error(record.fault)
        return record
