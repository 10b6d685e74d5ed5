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
    """Read every tree of a file, in order.

    Parameters
    ----------
    path : str or path-like
        The file, which may be gzipped. ``"-"`` is standard input.
    format : str, optional
        ``"curly"``, ``"penn"``, ``"conllu"``, ``"newick"``, ``"nexus"``, ``"dot-bracket"``,
        ``"json"``, ``"jsonl"``, ``"xml"``, ``"svmlight"``, ``"kelp"``, ``"cabocha"`` or ``"knp"``.
        By default the extension tells, or else the content.
    label : str or sequence of str, optional
        For CoNLL-U: the column that labels a word, or several, which make a tuple. The default
        is ``"deprel"`` in the plain scheme, and ``"form"`` in the others.
    scheme : {"plain", "grct", "lct"}, default "plain"
        For CoNLL-U: one node a word, a relation-centred tree, or a word-centred tree.
    encoding : str, optional
        The text encoding. UTF-8, UTF-16 or UTF-32 with a BOM, CP932, EUC-JP and ISO-2022-JP are
        found without it.

    Returns
    -------
    Corpus
        One item for each tree or sentence, with the ``classes`` and ``names`` that the file gives.

    Raises
    ------
    FormatError
        If the file is damaged, empty or past a limit, or its format or encoding is in doubt.
    ValueError
        If an option has an unknown value, or does not apply to the file's format.
    OSError
        If the file cannot be opened.

    See Also
    --------
    parse : Read one item from a string.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("weather.tsv").write_text("wet\\t(S (NP it) (VP rains))\\ndry\\t(S (NP sun))\\n")
    >>> corpus = tk.read("weather.tsv")
    >>> corpus.classes, str(corpus[1])
    (['wet', 'dry'], '{S{NP{sun}}}')
    """
    options = given(label=label, scheme=None if scheme == "plain" else scheme)
    return from_file(path, format, encoding).trees(**options)


def parse(text: str, format: str | None = None) -> Tree | Forest:
    """Read one item from a string.

    Parameters
    ----------
    text : str
        A tree such as ``{a{b}}``, ``(S (NP it) (VP rains))`` or ``(A,B);``, or several.
    format : str, optional
        One of the formats of `read`. By default the text shows which.

    Returns
    -------
    Tree or Forest
        The tree, or a forest if the text holds several.

    Raises
    ------
    FormatError
        If the text is empty or damaged, or fits two formats equally.
    ValueError
        If the format is unknown.
    TypeError
        If `text` is not a string.

    See Also
    --------
    read : Read every tree of a file.

    Examples
    --------
    >>> tk.parse("(NP it)")
    Tree('NP', [Tree('it')])
    >>> str(tk.parse("(A,B)")), str(tk.parse("(A,B)", format="penn"))
    ('{{A}{B}}', '{A,B}')
    """
    if not isinstance(text, str):
        raise TypeError(f"expected a string, not {type(text).__name__}")
    text = str(text)  # a subclass, such as NumPy's
    if format is None and is_plain(text, 0):
        with suppress(ValueError):  # the table then finds the cause, or another format
            return from_brackets(text, trusted=True)
    return from_string(text, format).one_item()
