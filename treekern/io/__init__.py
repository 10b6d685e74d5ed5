"""Reads tree files. Each format has a module, and a line in ``read``."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..corpus import Corpus
from ..measure import check_choice
from . import conllu, newick
from .brackets import opening_bracket, read_brackets
from .conllu import SCHEMES
from .text import FormatError, Text

__all__ = ["FORMATS", "SCHEMES", "FormatError", "read"]

FORMATS = ("curly", "penn", "conllu", "newick")


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    label: str | Sequence[str] | None = None,
    scheme: str = "plain",
    encoding: str | None = None,
) -> Corpus:
    """Read every tree of a file, in order, or raise a ``FormatError`` that names the line.

    The file may be gzipped, and ``"-"`` is standard input.

    format
        ``"curly"``, ``"penn"``, ``"conllu"`` or ``"newick"``. By default the content tells.
    label
        For CoNLL-U: the column that labels a word, or several, which make a tuple.
    scheme
        For CoNLL-U: ``"plain"`` (one node a word), ``"grct"`` (relation-centred) or ``"lct"``
        (word-centred).
    encoding
        The text encoding, if it is neither UTF-8 nor marked by a BOM.
    """
    return read_text(Text.load(path, encoding), format, label, scheme)


def read_text(
    text: Text,
    format: str | None = None,
    label: str | Sequence[str] | None = None,
    scheme: str = "plain",
) -> Corpus:
    if format is None:
        format = _recognise(text)
    check_choice("format", format, FORMATS)
    check_choice("scheme", scheme, SCHEMES)
    if format == "conllu":
        return conllu.read(text, label, scheme)
    if format == "newick":
        return newick.read(text)
    return read_brackets(text, "{" if format == "curly" else "(")


def _recognise(text: Text) -> str:
    if text.suffix in (".conllu", ".conll") or conllu.recognise(text):
        return "conllu"
    if text.suffix in newick.SUFFIXES or newick.recognise(text):
        return "newick"
    return "curly" if opening_bracket(text) == "{" else "penn"
