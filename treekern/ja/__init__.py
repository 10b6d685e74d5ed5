"""Japanese: a bunsetsu parser, a distance between sentences, and the comparison of authors."""

from ..backend import Chunk, Morpheme, Sentence
from ._reduction import distance_group
from .aozora import read_aozora
from .arcs import ArcProbabilities, style_trees
from .attribution import AuthorRanker
from .cabocha import to_cabocha
from .clustering import cluster
from .constructions import Construction, Constructions
from .differences import diff
from .distance import Bunsetsu, SentenceDistance
from .files import read
from .meaning import MeaningDistance
from .parser import parse
from .patterns import ArcPattern
from .reduction import clean, reduce
from .splitting import split_sentences
from .structure import StructureDistance
from .style import AuthorTable, compare_authors
from .works import read_authors

__all__ = [
    "ArcPattern",
    "ArcProbabilities",
    "AuthorRanker",
    "AuthorTable",
    "Bunsetsu",
    "Chunk",
    "Construction",
    "Constructions",
    "MeaningDistance",
    "Morpheme",
    "Sentence",
    "SentenceDistance",
    "StructureDistance",
    "clean",
    "cluster",
    "compare_authors",
    "diff",
    "distance_group",
    "parse",
    "read",
    "read_aozora",
    "read_authors",
    "reduce",
    "split_sentences",
    "style_trees",
    "to_cabocha",
]
