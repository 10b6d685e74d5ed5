"""Newick files, whose trees the ``newick`` library parses."""

import re

from ..corpus import Corpus
from ..tree import Tree
from .text import Text

SUFFIXES = (".nwk", ".newick", ".nw", ".nhx")

_QUOTED_OR_COMMENT = re.compile(r"'(?:[^'\\]|''|\\'|\\)*'|\[(?:[^\[\]]|\[[^\[\]]*\])*\]")
_PUNCTUATION = re.compile(r"[(),;]")
# A name, and lengths with any marks. The library would drop anything else without a word.
_LENGTH = r"[-+]?(?:[.\d][-+.\de]*|nan?|inf(?:inity)?)\s*(?:(?:[#$]\d+|\{[^{}]*\})\s*)?"
_NODE = re.compile(rf"(?:[^\s:]+\s*)?(?::\s*(?:{_LENGTH})?)*", re.IGNORECASE)
_START = re.compile(r"\s*(?:\[[^\]]*\]\s*)*\(")


def recognise(text: Text) -> bool:
    ends = text.content[-200:].rstrip().endswith(";")
    return ends and bool(_START.match(text.content))


def read(text: Text) -> Corpus:
    """A label is the node's name, or "" if it has none. Lengths and comments are left out."""
    bare = _QUOTED_OR_COMMENT.sub(_masked, text.content)
    trees, start, at, depth, previous = [], 0, 0, 0, ";"
    for part in _PUNCTUATION.finditer(bare):
        mark, words = part[0], bare[at : part.start()].lstrip()
        depth += (mark == "(") - (mark == ")")
        if cause := _fault(previous, words.rstrip(), mark, depth):
            raise text.error_at(part.start() - (len(words) if previous == ";" else 0), cause)
        if mark == ";":
            trees.append(_tree(text, start, part.end()))
            start = part.end()
        at, previous = part.end(), mark
    if bare[start:].strip():
        raise text.error_at(len(text.content.rstrip()), "the last tree does not end in ';'")
    return Corpus(trees)


def _masked(part: re.Match[str]) -> str:
    """In quotes and comments, nothing is punctuation."""
    return ("x" if part[0][0] == "'" else " ") * len(part[0])


def _fault(previous: str, words: str, mark: str, depth: int) -> str | None:
    """What is wrong with the words between two marks. ``depth`` counts the second."""
    if depth < 0 or (mark == ";" and depth) or (mark == "," and not depth):
        return "unbalanced brackets"
    if mark == "(" and (words or previous == ")"):
        return f"text before or after a tree; is a {';' if depth == 1 else ','!r} missing?"
    if previous == mark == ";" and not words:
        return "this ';' ends no tree"
    if not _NODE.fullmatch(words):
        return f"expected a name and a length, not {words[:40]!r}; is a ',' or ';' missing?"
    return None


def _tree(text: Text, start: int, end: int) -> Tree:
    from newick import loads

    source = text.content[start:end].lstrip()
    try:
        (root,) = loads(source, strip_comments=True)
    except RecursionError:
        raise text.error_at(
            end - len(source), "this tree is too deep for newick's parser"
        ) from None
    except (ValueError, AssertionError, IndexError) as error:
        raise text.error_at(end - len(source), f"this is not a Newick tree: {error}") from None
    return Tree.from_object(root, lambda n: n.unquoted_name or "", lambda n: n.descendants)
