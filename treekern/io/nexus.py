"""NEXUS files."""

from ..corpus import Corpus
from .text import Text


def recognise(text: Text) -> bool:
    return False


def read(text: Text) -> Corpus:
    raise text.error(1, "NEXUS files cannot be read yet")
