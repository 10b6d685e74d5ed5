"""Finds each author's files in a folder, and reads their sentences."""

from __future__ import annotations

import os
import warnings
from pathlib import Path

from .._util.docstrings import fill_docstring
from ..backend import FORMATS, Sentence, from_file
from .aozora import plain_text
from .parser import parse
from .reduction import clean

_TEXTS = (".txt",)
_PARSES = tuple(suffix for f in FORMATS.values() if f.parses for suffix in f.extensions)


def find_works(*paths: str | os.PathLike[str]) -> dict[str, list[Path]]:
    """Each author's files. See ``read_authors``."""
    authors, left_out = [Path(path) for path in paths], list[Path]()
    if len(authors) == 1 and authors[0].is_dir():
        entries = _visible(authors[0], "*")
        folders = [entry for entry in entries if entry.is_dir()]
        left_out = _ending(entries, (".zip", *_TEXTS) if folders else (".zip",))
        authors = folders or _readable(entries) or authors
    works: dict[str, list[Path]] = {}
    for path in authors:
        name = path.resolve().name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
        # A name that is not UTF-8, as from a Windows zip file, could be neither drawn nor saved.
        name = os.fsencode(path if name in works else name).decode(errors="backslashreplace")
        entries = _visible(path, "**/*") if path.is_dir() else []
        works[name] = _readable(entries) if path.is_dir() else [path]
        left_out += _ending(entries, (".zip",))
        if not works[name]:
            raise ValueError(f"{path} holds no .txt file; unpack any .zip files first")
    for path in left_out:
        cause = "unpack it" if path.suffix.lower() == ".zip" else "it is in no author's folder"
        warnings.warn(f"{path} was not read: {cause}", stacklevel=2)
    return works


def _visible(folder: Path, pattern: str) -> list[Path]:
    def hidden(entry: Path) -> bool:
        return any(part.startswith((".", "__MACOSX")) for part in entry.relative_to(folder).parts)

    return sorted(entry for entry in folder.glob(pattern) if not hidden(entry))


def _ending(entries: list[Path], suffixes: tuple[str, ...]) -> list[Path]:
    return [e for e in entries if e.name.lower().removesuffix(".gz").endswith(suffixes)]


def _readable(entries: list[Path]) -> list[Path]:
    """Parses beside texts are most likely of those texts, and must not count twice."""
    return _ending(entries, _TEXTS) or _ending(entries, _PARSES)


def read_work(path: str | os.PathLike[str], encoding: str | None = None) -> list[Sentence]:
    """The sentences of Aozora Bunko's or a plain text file, or of another parser's output."""
    source = from_file(path, encoding=encoding, expect_prose=True)
    if source.format.rows:
        return parse(clean(plain_text(source.text.content)))
    return [sentence for _, sentence in source.parses()]


@fill_docstring
def read_authors(
    *paths: str | os.PathLike[str], encoding: str | None = None
) -> dict[str, list[Sentence]]:
    """Read, clean and parse the works of several authors.

    Parameters
    ----------
    *paths : str or path
        One folder with a sub-folder (or else a file) for each author, or one path for each. The
        works are ``.txt`` files, plain or from Aozora Bunko, or else another parser's output.
    $file encoding

    Returns
    -------
    dict
        Each author's list of ``Sentence``, under the name of the folder or file. A ``.zip`` file,
        or a text outside the sub-folders, is left out with a warning.

    Raises
    ------
    ValueError
        If an author's folder holds no work.
    $file errors

    Examples
    --------
    >>> from pathlib import Path
    >>> from treekern import ja
    >>> _ = Path("ame.txt").write_text("雨が降った。", encoding="utf-8")
    >>> _ = Path("kaze.txt").write_text("風が吹いた。", encoding="utf-8")
    >>> ja.read_authors("ame.txt", "kaze.txt")
    {'ame': [<Sentence 雨が|降った。>], 'kaze': [<Sentence 風が|吹いた。>]}
    """
    return {
        author: [sentence for file in files for sentence in read_work(file, encoding)]
        for author, files in find_works(*paths).items()
    }
