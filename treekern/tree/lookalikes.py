"""JSON, Newick and dot-bracket text would also pass for curly or Penn brackets. This tells which.

A string that is given as a tree and the table of formats both ask here, so they always agree.
"""

from __future__ import annotations

import re
from typing import NamedTuple

from .brackets import is_plain

_STRING = r'"[^"\\\n]*(?:\\.[^"\\\n]*)*"'
_JSON_EMPTY = re.compile(r"\{\s*\}\s*")
_JSON_OPENING = re.compile(rf"\{{\s*{_STRING}\s*:\s*|\[\s*")
# A brace after a value would be a child in curly brackets.
_JSON_VALUE = re.compile(
    rf"(?:{_STRING}|-?\d[-+.\deE]*|true|false|null|NaN|-?Infinity)\s*(?:[\]}},\"]|\Z)|\{{\s*\}}|\]"
)

_ENERGY = re.compile(r"[ \t]\( *[-+]?\d+(?:\.\d+)? *\)")
_NO_STRUCTURE = re.compile(r"[^\s.()\[\]{}<>&+]|\S[ \t]+\S")
# Also the marks of WUSS, of alignments, and the letters of pseudoknots.
_ANY_MARKS = re.compile(r"[.(<:,_~-][-.()\[\]{}<>&+,:_~A-Za-z]{4,}")
_FAILED_PARSE = re.compile(r"\(\(\)\)|\(\)")

_QUOTED_OR_COMMENT = re.compile(r"(?<=[(,)])\s*(?:'[^']*')+(?=\s*(?:[,):\[]|\Z))|\[[^\[\]]*\]")
_ONLY_NEWICK = re.compile(r",|:\s*-?\.?\d[-+.\deE]*\s*\)|\)[^\s()]")
_TWO_WORDS = re.compile(r"[^\s(),:;][ \t]+[^\s(),:;#$]")
_NAMES_WITH_SPACES = re.compile(r":\d*\.\d+,|[a-z],[A-Z][a-z]+ [a-z]")  # sapiens,Pan troglodytes
_ONLY_PENN = re.compile(
    r"[^\s(),;][ \t]*\(|\(\s*[^\s(),]+\s*\("  # a label before its children
    r"|\([^\s()]+[ \t]+[,:;]\)|\([,:][ \t]+[^\s(),]+\)"  # punctuation and its tag
)
# A lone leaf that is as good a word as it is a tree of another format.
_EITHER = {
    "dot-bracket": re.compile(r"\(\.\.?\)"),
    "newick": re.compile(r"\((?:,|\d{1,3}(?:,\d{3})+|[^\s(),:]+:\d+)\)"),
}


class Lookalike(NamedTuple):
    format: str
    tied: bool = False  # curly or Penn brackets are just as likely


def lookalike(text: str) -> Lookalike | None:
    """The other format that a text may be in, though it starts with ``{`` or ``(``."""
    if is_plain(text, 0) or not text.startswith(("{", "(")):
        return None
    if text.startswith("{"):
        return Lookalike("json") if starts_as_json(text, 0) else None
    for name, word in _EITHER.items():
        if not word.sub("", text).strip():
            return Lookalike(name, tied=True)
    if not _NO_STRUCTURE.search(_ENERGY.sub("", text)):
        only_failed_parses = all(map(_FAILED_PARSE.fullmatch, text.split()))
        return None if only_failed_parses else Lookalike("dot-bracket")
    if is_only_rna(text):
        return Lookalike("dot-bracket")
    bare = _QUOTED_OR_COMMENT.sub(lambda part: "" if part[0][0] == "[" else "x", text)
    if not _shows_penn(bare):
        return Lookalike("newick") if _ONLY_NEWICK.search(bare) else None
    first = bare.partition("\n")[0].strip()
    whole = first.count("(") == first.count(")") and not _EITHER["newick"].fullmatch(first)
    if whole and _ONLY_NEWICK.search(first) and not _shows_penn(first):
        return Lookalike("newick", tied=True)  # the first tree says one thing, and a later another
    return None


def is_only_rna(word: str) -> bool:
    """Pairs and unpaired bases, where each capital has a small letter that closes it."""
    if not (_ANY_MARKS.fullmatch(word) and "(" in word and (word.count(".") > 1 or "___" in word)):
        return False
    return sorted(filter(str.isupper, word)) == sorted(filter(str.isupper, word.swapcase()))


def _shows_penn(text: str) -> bool:
    if _ONLY_PENN.search(text):
        return True
    return bool(_TWO_WORDS.search(text)) and not _NAMES_WITH_SPACES.search(text)


def starts_as_json(text: str, at: int) -> bool:
    """Whether keys and arrays lead down to a JSON value. ``{}`` shows nothing, and is skipped."""
    while empty := _JSON_EMPTY.match(text, at):
        at = empty.end()
    start = at
    while opening := _JSON_OPENING.match(text, at):
        at = opening.end()
    return at > start and bool(_JSON_VALUE.match(text, at))
