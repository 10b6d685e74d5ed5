"""Exact tree edit distances and tree kernels, for one pair or a whole matrix."""

from . import _built  # noqa: F401  (first, to explain an unbuilt source folder)
from .cluster import Clustering, f_measure, kmedoids
from .convert import from_ast, from_json, from_nltk, from_parents, from_spacy, from_xml
from .corpus import Corpus
from .edit import EditDistance, Vectorized
from .fragments import Fragment, shared_fragments
from .io import FormatError, read
from .kernels import InformationKernel, PartialTreeKernel, SubsetTreeKernel, SubtreeKernel
from .pairwise import cdist, distance, document_gram, gram, paired, pdist
from .probabilities import RuleProbabilities
from .script import EditScript, Operation, edit_script
from .search import nearest, within
from .tree import Forest, Tree, parse

__version__ = "0.1.0"

__all__ = [
    "Clustering",
    "Corpus",
    "EditDistance",
    "EditScript",
    "Forest",
    "FormatError",
    "Fragment",
    "InformationKernel",
    "Operation",
    "PartialTreeKernel",
    "RuleProbabilities",
    "SubsetTreeKernel",
    "SubtreeKernel",
    "Tree",
    "Vectorized",
    "cdist",
    "distance",
    "document_gram",
    "edit_script",
    "f_measure",
    "from_ast",
    "from_json",
    "from_nltk",
    "from_parents",
    "from_spacy",
    "from_xml",
    "gram",
    "kmedoids",
    "nearest",
    "paired",
    "parse",
    "pdist",
    "read",
    "shared_fragments",
    "within",
]
