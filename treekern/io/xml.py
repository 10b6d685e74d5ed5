"""An XML document is one item, with the tree that ``from_xml`` gives."""

from __future__ import annotations

import re
from contextlib import suppress

from ..corpus import Corpus
from . import convert
from .brackets import first_character
from .fit import Fit
from .text import Text

_PROLOG = re.compile(r"<(?:\?xml|!--|!DOCTYPE)")
_TAG = re.compile(r"<[^\W\d][\w.:-]*[\s/>]")
_DECLARED = re.compile(rb"""\s*<\?xml\s[^>]{0,100}?encoding\s*=\s*["']([A-Za-z][\w.-]*)["']""")
# What calls itself Shift_JIS was nearly always written by Windows.
_CODECS = {"shift_jis": "cp932", "windows-31j": "cp932"}
_LONGEST_ENTITY = 200  # characters; also the most that all the attributes' defaults may add


class _PrologEndedError(Exception):
    pass


def recognise(text: Text) -> Fit:
    content, at = text.content, first_character(text)
    if _PROLOG.match(content, at):
        return Fit.STRONG
    if not _TAG.match(content, at):
        return Fit.NO
    # A sentence may start with a word in angle brackets, but it closes no tag.
    return Fit.STRONG if "</" in content or "/>" in content else Fit.FAINT


def declared_encoding(data: bytes) -> str | None:
    """That of the XML declaration, unless it is Unicode, which the bytes show better."""
    declared = _DECLARED.match(data)
    name = declared[1].decode().lower() if declared else "utf"
    return None if name.startswith(("utf", "ucs", "unicode")) else _CODECS.get(name, name)


def read(text: Text) -> Corpus:
    from xml.etree import ElementTree
    from xml.parsers import expat

    start = first_character(text)
    document, lines_above = text.content[start:], text.content.count("\n", 0, start)
    with suppress(_PrologEndedError, expat.ExpatError):
        _check_expansion(text, document, lines_above)
    try:
        root = ElementTree.fromstring(document)
    except ElementTree.ParseError as error:
        cause = f"this is not well-formed XML: {expat.ErrorString(error.code)}"
        raise text.error(lines_above + error.position[0], cause) from None
    return Corpus([convert.from_xml(root)])


def _check_expansion(text: Text, document: str, lines_above: int) -> None:
    """Refuse declarations that would let a small file grow into a huge tree."""
    from xml.parsers import expat

    parser, defaults = expat.ParserCreate(), 0

    def refuse(what: str) -> None:
        cause = f"{what}, so the document could expand without bound; expand it beforehand"
        raise text.error(lines_above + parser.CurrentLineNumber, cause)

    def entity(name: str, is_parameter: bool, value: str | None, *_: object) -> None:
        if value and (len(value) > _LONGEST_ENTITY or re.search(r"[&%][^\W\d]", value)):
            refuse(f"the entity {name!r} holds another, or over {_LONGEST_ENTITY} characters")

    def attribute(element: str, name: str, kind: str, default: str | None, *_: object) -> None:
        nonlocal defaults
        defaults += 0 if default is None else len(name) + len(default)
        if defaults > _LONGEST_ENTITY:
            refuse(f"the attributes' defaults hold over {_LONGEST_ENTITY} characters")

    def stop(*_: object) -> None:
        raise _PrologEndedError

    parser.EntityDeclHandler, parser.AttlistDeclHandler = entity, attribute
    parser.StartElementHandler = stop
    parser.Parse(document, True)
