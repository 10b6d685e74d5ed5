"""JSON and JSON lines. Each value is one item, with the tree that ``from_json`` gives."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..corpus import Corpus
from ..tree import Tree
from ..tree.lookalikes import starts_as_json
from . import convert
from .brackets import first_character
from .fit import Fit
from .text import Text

_SPACES = re.compile(r"\s*")
# A comment before a Newick tree, or the number of a note before its text.
_TEXT_AFTER_BRACKETS = re.compile(r'\[[^\[\]{"]*\]\s*[^\s\[{,]')


def recognise(text: Text) -> Fit:
    at = first_character(text)
    if starts_as_json(text.content, at) and not _TEXT_AFTER_BRACKETS.match(text.content, at):
        return Fit.STRONG
    return Fit.NO


def read(text: Text) -> Corpus:
    return Corpus(list(_trees(text)))


def _trees(text: Text) -> Iterator[Tree]:
    from json import JSONDecodeError, JSONDecoder

    content, decoder, at = text.content, JSONDecoder(), first_character(text)
    while at < len(content):
        try:
            value, end = decoder.raw_decode(content, at)
            tree = convert.from_json(value)
        except JSONDecodeError as error:
            # A value that is cut short fails only where the next line starts.
            blamed = max(at, len(content[: error.pos].rstrip()) - 1)
            raise text.error_at(blamed, f"this is not JSON: {error.msg}") from None
        except RecursionError:
            cause = "this value is nested more deeply than Python's json module can read"
            raise text.error_at(at, cause) from None
        except ValueError as error:
            raise text.error_at(at, str(error)) from None
        yield tree
        spaces = _SPACES.match(content, end)
        at = spaces.end() if spaces else end
        if at == end < len(content) and content[end - 1] not in '}]"':  # 2024-01 is no two numbers
            raise text.error_at(at, f"this is not JSON: {content[at : at + 20]!r} follows a value")
