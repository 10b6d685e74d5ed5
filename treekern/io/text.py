"""A file's text, and errors that point into it."""

from __future__ import annotations

import os
from dataclasses import dataclass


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
    def load(path: str | os.PathLike[str], encoding: str | None = None) -> Text:
        name = os.fspath(path)
        try:
            with open(path, encoding=encoding or "utf-8") as file:
                content = file.read()
        except LookupError:
            raise ValueError(f"unknown text encoding {encoding!r}") from None
        except UnicodeDecodeError as error:
            line = error.object.count(b"\n", 0, error.start) + 1
            cause = f"this is not {error.encoding} text; save it so, or give its encoding"
            raise FormatError(name, line, cause) from None
        return Text(name, content.removeprefix("\ufeff"))

    def error(self, line: int, cause: str) -> FormatError:
        return FormatError(self.name, line, cause)

    def error_at(self, position: int, cause: str) -> FormatError:
        return self.error(self.content.count("\n", 0, position) + 1, cause)
