"""Files of curly or Penn brackets, with or without ``class<TAB>`` before each tree."""

import re

from .._core.brackets import BracketError, scan_curly, scan_penn
from .._core.flat import Builder
from ..corpus import Corpus, Flat
from .text import Text

_CONTENT = re.compile(r"\S")
_START = re.compile(r"(?:([^\t\n({][^\t\n]*)\t[ \t]*)?([({])")  # (class, opening bracket)
_CLASSED_LINE = re.compile(r"\n[^\s()][^\t\n()]*\t *\(")


def opening_bracket(text: Text) -> str:
    """That of the first tree."""
    content = _CONTENT.search(text.content)
    return _start(text, content.start() if content else 0)[2]


def read_brackets(text: Text, bracket: str) -> Corpus:
    """A curly item is one line. A Penn item ends with the first line that closes its brackets."""
    content, builder = text.content, Builder()
    classes: list[str] = []
    at = 0
    while following := _CONTENT.search(content, at):
        start = _start(text, following.start())
        name, opening = start.groups()
        if opening != bracket:
            raise text.error_at(start.start(), f"expected a tree in {bracket!r}, not {opening!r}")
        if len(builder) and (name is not None) != bool(classes):
            has = (
                "has no class, but those above do" if classes else "has a class, unlike those above"
            )
            raise text.error_at(start.start(), f"this tree {has}")
        try:
            if bracket == "{":
                at = content.find("\n", start.end()) % (len(content) + 1)
                scan_curly(builder, content, start.start(2), at)
            else:
                at = scan_penn(builder, content, start.start(2), True)
                # A bracket missing here and one too many further down must not merge two rows.
                if name is not None and _CLASSED_LINE.search(content, start.end(), at):
                    raise BracketError("unbalanced brackets: this '(' is never closed", start.end())
        except BracketError as error:
            raise text.error_at(error.args[1], error.args[0]) from None
        if name is not None:
            classes.append(name.strip())
    return Corpus._from_flat(Flat(*builder.finish()), classes or None)


def _start(text: Text, at: int) -> re.Match[str]:
    if start := _START.match(text.content, at):
        return start
    found = text.content[at : at + 40].partition("\n")[0]
    if found.startswith((")", "}")):
        raise text.error_at(at, f"unbalanced brackets: this {found[0]!r} closes nothing")
    raise text.error_at(
        at, f"expected a tree such as {{a{{b}}}} or (a b), alone or after a tab, not {found!r}"
    )
