"""Reads trees from files and strings. Each format has a module, and a row in ``formats``."""

from __future__ import annotations

import os
from collections.abc import Sequence
from contextlib import suppress

from ..corpus import Corpus
from ..tree import Forest, Tree, from_brackets
from ..tree.brackets import is_plain
from .formats import from_file, from_string, given
from .text import FormatError

__all__ = ["FormatError", "parse", "read"]


def read(
    path: str | os.PathLike[str],
    format: str | None = None,
    *,
    label: str | Sequence[str] | None = None,
    scheme: str = "plain",
    encoding: str | None = None,
) -> Corpus:
    """Read every tree of a file, in order, or raise a ``FormatError`` that names the line.

    The file may be gzipped, and ``"-"`` is standard input. An option that does not apply to the
    file's format is a ``ValueError``.

    format
        ``"curly"``, ``"penn"``, ``"conllu"``, ``"newick"``, ``"nexus"``, ``"dot-bracket"``,
        ``"json"``, ``"jsonl"``, ``"xml"``, ``"svmlight"``, ``"kelp"``, ``"cabocha"`` or ``"knp"``.
        By default the extension tells, or else the content.
    label
        For CoNLL-U: the column that labels a word, or several, which make a tuple.
    scheme
        For CoNLL-U: ``"plain"`` (one node a word), ``"grct"`` (relation-centred) or ``"lct"``
        (word-centred).
    encoding
        The text encoding, if it is neither Unicode nor one of Japanese.
    """
    options = given(label=label, scheme=None if scheme == "plain" else scheme)
    return from_file(path, format, encoding).trees(**options)


def parse(text: str, format: str | None = None) -> Tree | Forest:
    """Read one item from a string, such as ``{a{b}}``, ``(S (NP it) (VP rains))`` or ``(A,B);``.

    Several trees make a ``Forest``. ``format`` is one of ``read``'s; by default the text shows it.
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    text = str(text)  # a subclass, such as NumPy's
    if format is None and is_plain(text, 0):
        with suppress(ValueError):  # the table then finds the cause, or another format
            return from_brackets(text, trusted=True)
    return from_string(text, format).one_item()
