"""Japanese: a bunsetsu parser, a distance between sentences, and the comparison of authors."""

from ..backend import Chunk, Morpheme, Sentence
from ._reduction import distance_group
from .aozora import read_aozora
from .arcs import ArcProbabilities, style_trees
from .attribution import Attribution, AuthorRanker
from .cabocha import to_cabocha
from .clustering import cluster
from .constructions import Construction, Constructions
from .differences import diff
from .distance import Bunsetsu, SentenceDistance
from .files import read
from .habits import Habit, Habits
from .meaning import MeaningDistance
from .parser import parse
from .patterns import ArcPattern
from .reduction import clean, reduce
from .splitting import split_sentences
from .structure import StructureDistance
from .style import AuthorTable, compare_authors
from .style_distance import StyleTable, compare_styles
from .works import read_authors

__all__ = [
    "ArcPattern",
    "ArcProbabilities",
    "Attribution",
    "AuthorRanker",
    "AuthorTable",
    "Bunsetsu",
    "Chunk",
    "Construction",
    "Constructions",
    "Habit",
    "Habits",
    "MeaningDistance",
    "Morpheme",
    "Sentence",
    "SentenceDistance",
    "StructureDistance",
    "StyleTable",
    "clean",
    "cluster",
    "compare_authors",
    "compare_styles",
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
