"""The trees of NEXUS files. Other blocks, and commands that do not bear on trees, are skipped."""

import re

from ..corpus import Corpus
from ..tree.builder import Builder
from ..tree.flat import Flat
from .newick_scanner import Scanner
from .text import Text

_START = re.compile(r"\s*(?:#nexus\b|begin\s+(?:trees|taxa)\s*;)", re.IGNORECASE)
_NEEDED = re.compile(r"\s(?:u?tree|translate)\s", re.IGNORECASE)
_TAXON_COUNT = re.compile(r"\bntax\s*=\s*([0-9]{1,9})", re.IGNORECASE)
_NO_ROW_NAMES = re.compile(r"\b(?:transpose|nolabels)\b", re.IGNORECASE)


def recognise(text: Text) -> bool:
    return bool(_START.match(text.content, 0, 1 << 16))


def read(text: Text) -> Corpus:
    """Every tree of every TREES block, with its name. Labels are as in Newick, once translated."""
    content, scanner, builder = text.content, Scanner(text), Builder()
    names: list[str | None] = []
    block = title = ""
    numbered: dict[str, dict[str, str]] = {"": {}}  # by the title of a TAXA block; "" is the last
    taxa: dict[str, str] = {}
    block_start = 0
    while scanner.peek():
        start, command = scanner.at, scanner.word().lower()
        if command == "#nexus":
            continue
        if command == "begin":
            block, title, taxa = scanner.word().lower(), "", numbered[""]
            block_start = start
        elif command in ("end", "endblock"):
            block = ""
        elif (block, command) == ("taxa", "title"):
            title = scanner.word().lower()
        elif (block, command) == ("taxa", "taxlabels"):
            numbered[""] = numbered[title] = _taxa_by_number(list(iter(scanner.word, "")))
        elif (block, command) == ("data", "matrix") and not numbered[""]:
            numbered[""] = _taxa_of_matrix(text, scanner.at, content[block_start:start])
        elif (block, command) == ("trees", "link"):
            if scanner.word().lower() == "taxa" and scanner.take("="):
                taxa = numbered.get(scanner.word().lower(), taxa)
        elif (block, command) == ("trees", "translate"):
            taxa = _translations(text, scanner)
        elif block == "trees" and command.rstrip("*") in ("tree", "utree"):
            scanner.take("*")  # marks the default tree
            names.append(scanner.word(underscores=True) or None)
            if not scanner.take("=") or not scanner.peek():
                raise text.error_at(start, "expected a command such as: tree name = (a,b);")
            scanner.add_tree(builder, taxa)
            continue
        elif not block and command in ("tree", "utree"):
            raise text.error_at(start, "this tree is in no block; is 'begin trees;' missing?")
        if command in ("begin", "end", "endblock") and scanner.peek() not in (";", ""):
            raise text.error_at(start, f"this {command!r} command does not end in ';'")
        rest = scanner.at
        scanner.skip_command()
        # Stray text, or a missing ';', must not take a tree with it.
        if block == "trees" and command != "title" and _NEEDED.search(content, rest, scanner.at):
            raise text.error_at(start, f"{command[:40]!r} runs into the next command; add a ';'")
    if not names:
        raise text.error(1, "this NEXUS file has no tree in a TREES block")
    return Corpus._from_flat(Flat(*builder.finish()), names=names if any(names) else None)


def _taxa_by_number(labels: list[str]) -> dict[str, str]:
    """A tree may give a taxon's number for its name, unless another taxon is so named."""
    return {str(k): label for k, label in enumerate(labels, 1)} | {name: name for name in labels}


def _taxa_of_matrix(text: Text, at: int, commands_above: str) -> dict[str, str]:
    """The first word of each line names a taxon, if that makes as many as the block declares."""
    scanner, whole = Scanner(text, at), Scanner(text, at)
    whole.skip_command()
    labels: dict[str, None] = {}  # an interleaved matrix repeats them
    while scanner.at < whole.at and scanner.peek() not in (";", ""):
        labels[scanner.word()] = None
        scanner.at = text.content.find("\n", scanner.at, whole.at) + 1 or whole.at
    count = _TAXON_COUNT.search(commands_above)
    if count and int(count[1]) == len(labels) and not _NO_ROW_NAMES.search(commands_above):
        return _taxa_by_number(list(labels))
    return {"": ""}  # there are taxa, so the scanner refuses a number that it cannot name


def _translations(text: Text, scanner: Scanner) -> dict[str, str]:
    taxa = {}
    while scanner.peek() != ";":
        start, token, name = scanner.at, scanner.word(), scanner.word()
        if not (token and name and (scanner.take(",") or scanner.peek() == ";")):
            cause = "expected a token, a name and a ',' or ';'; a name with blanks goes in quotes"
            raise text.error_at(start, cause)
        if token in taxa:
            raise text.error_at(start, f"{token!r} is translated twice")
        taxa[token] = name
    return {name: name for name in taxa.values()} | taxa
