"""Newick files, and the tree files of PAML and PHYLIP, which count their trees in a first line."""

import re
from dataclasses import replace

from ..corpus import Corpus
from ..tree.brackets import MAX_DEPTH
from ..tree.builder import Builder
from ..tree.flat import Flat
from .newick_scanner import Scanner
from .text import FormatError, Text

_SAMPLE = 1 << 16
# The number of species, and that of trees; or the second alone.
_COUNTS = re.compile(r"\s*(?:[0-9]+[ \t]+([0-9]{1,9})\s|([0-9]{1,9})[ \t]*\n)(?=\s*[(\[/])")
_REMARK = re.compile(r"//.*")
_OPENING = re.compile(r"[(\s]*")
# Brackets with neither are as good a Penn tree, or an RNA structure.
_PUNCTUATION = re.compile(r"[,;]|:[-.0-9]")
_ENDS_A_TREE = re.compile(r"\)[^()\s]*[ \t]*;[ \t]*$", re.MULTILINE)
_NAME_AND_COMMA = re.compile(r"\w,|,\w")


def recognise(text: Text) -> bool:
    """Whether the text starts with Newick trees, or with what was meant for them."""
    counts = _COUNTS.match(text.content, 0, _SAMPLE)
    start = counts.end() if counts else 0
    # A deep tree shows nothing but brackets for a long time.
    opening = _OPENING.match(text.content, start, start + 4 * MAX_DEPTH)
    sample = text.content[: (opening.end() if opening else start) + _SAMPLE]
    if cut_short := len(sample) < len(text.content):
        sample = sample[: sample.rfind(",") + 1 or None]
    scanner, builder = Scanner(replace(text, content=sample), start), Builder()
    bracketed, end = False, start
    try:
        bracketed = _next(scanner, sample, bool(counts)) == "("
        while bracketed and _next(scanner, sample, bool(counts)):
            scanner.add_tree(builder)
            end = scanner.at
    except FormatError:
        if not bracketed:  # the sample may end in a long comment
            return cut_short and sample.lstrip().startswith("[&")
        if scanner.at < len(sample):
            return bool(_ENDS_A_TREE.search(sample) or _NAME_AND_COMMA.search(sample, start, end))
    return bracketed and bool(_PUNCTUATION.search(sample))


def read(text: Text) -> Corpus:
    """A label is the node's name, or "". Lengths, support values and comments are left out."""
    counts = _COUNTS.match(text.content)
    promised = int(counts[1] or counts[2]) if counts else 0
    scanner, builder = Scanner(text, counts.end() if counts else 0, bool(counts)), Builder()
    while following := _next(scanner, text.content, bool(counts)):
        if counts and following != "(" and len(builder) >= promised:
            break  # PAML reads no further, so people keep their notes here
        scanner.add_tree(builder)
    if len(builder) < promised:
        cause = f"the first line promises {promised:,} trees, but the file has {len(builder):,}"
        raise text.error(1, cause)
    if not len(builder):
        raise text.error(1, "the file has comments but no tree")
    return Corpus._from_flat(Flat(*builder.finish()))


def _next(scanner: Scanner, content: str, paml: bool) -> str:
    """The first character of the next tree. In PAML's files, ``//`` starts a remark."""
    while scanner.peek() == "/" and paml and (remark := _REMARK.match(content, scanner.at)):
        scanner.at = remark.end()
    return scanner.peek()
