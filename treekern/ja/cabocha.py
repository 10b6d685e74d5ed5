"""Writes parses in CaboCha's lattice format (``-f1``)."""

from ..backend import Sentence
from .words import original_surfaces


def to_cabocha(sentence: Sentence) -> str:
    """Write a parsed sentence in CaboCha's lattice format (``-f1``).

    Parameters
    ----------
    sentence : Sentence
        The parse.

    Returns
    -------
    str
        One record, with each arc's probability as its score. The format has no place for spaces.

    Examples
    --------
    >>> from treekern import ja
    >>> lines = ja.to_cabocha(ja.parse(["雨だ"])[0]).splitlines()
    >>> lines[0], lines[-1]
    ('* 0 -1D 0/1 0.000000', 'EOS')
    """
    lines = []
    for number, chunk in enumerate(sentence.chunks):
        marks = f"{chunk.head_index}/{chunk.function_index}"
        score = chunk.probability if chunk.parent >= 0 else 0
        lines.append(f"* {number} {chunk.parent}D {marks} {score:.6f}")
        surfaces = original_surfaces(chunk.text, chunk.morphemes)
        for surface, morpheme in zip(surfaces, chunk.morphemes, strict=True):
            columns = [*morpheme[1:8], *morpheme.reading]
            quoted = [
                '"' + c.replace('"', '""') + '"' if "," in c or '"' in c else c for c in columns
            ]
            lines.append(f"{surface}\t{','.join(quoted)}")
    return "\n".join([*lines, "EOS\n"])
