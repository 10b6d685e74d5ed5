"""Sentences, each with others that say the same and others that do not."""

from pathlib import Path

_TEXT = Path(__file__).with_suffix(".txt").read_text(encoding="utf-8")


def _groups():
    for line in _TEXT.replace("\n  ", " ").strip().splitlines():
        text, _, rest = line.partition(" = ")
        same, _, different = rest.partition(" ≠ ")
        yield text, same.split(), different.split()


GROUPS = list(_groups())
