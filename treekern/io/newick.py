"""Newick files, whose trees the ``newick`` library parses."""

import re

from ..corpus import Corpus
from ..tree import Tree
from .text import Text

SUFFIXES = (".nwk", ".newick", ".nw", ".nhx")

_PARTS = re.compile(r"'[^']*'|\[[^\]]*\]|[;()]")  # in quotes and comments, nothing is punctuation
_START = re.compile(r"\s*(?:\[[^\]]*\]\s*)*\(")


def looks_like_newick(text: Text) -> bool:
    ends = text.content[-200:].rstrip().endswith(";")
    return text.suffix in SUFFIXES or (ends and bool(_START.match(text.content)))


def read_newick(text: Text) -> Corpus:
    """A label is the node's name, or "" if it has none. Lengths and comments are left out."""
    trees, start, depth, closed = [], 0, 0, False
    for part in _PARTS.finditer(text.content):
        depth += (part[0] == "(") - (part[0] == ")")
        if depth < 0 or (part[0] == ";" and depth):
            raise text.error_at(part.start(), "unbalanced brackets")
        if closed and part[0] == "(":
            raise text.error_at(part.start(), "text after a tree; is a ';' missing?")
        closed = part[0] != ";" and (closed or (part[0] == ")" and depth == 0))
        if part[0] == ";":
            trees.append(_tree(text, start, part.end()))
            start = part.end()
    if text.content[start:].strip():
        raise text.error_at(len(text.content.rstrip()), "the last tree does not end in ';'")
    return Corpus(trees)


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
