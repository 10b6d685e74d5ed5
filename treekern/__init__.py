"""Exact tree edit distances and tree kernels, for one pair or a whole matrix."""

from importlib import import_module
from typing import TYPE_CHECKING

from . import _built, _stored  # noqa: F401

if TYPE_CHECKING:
    from .cluster import Clustering, f_measure, kmedoids
    from .convert import from_ast, from_json, from_nltk, from_parents, from_spacy, from_xml
    from .corpus import Corpus
    from .edit import EditDistance, Vectorized
    from .fragments import Fragment, shared_fragments
    from .io import FormatError, parse, read
    from .kernels import InformationKernel, PartialTreeKernel, SubsetTreeKernel, SubtreeKernel
    from .pairwise import cdist, distance, document_gram, gram, paired, pdist
    from .probabilities import RuleProbabilities
    from .script import EditScript, Operation, edit_script
    from .search import nearest, within
    from .tree import Forest, Tree

__version__ = "0.2.0.dev0"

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

# A name's module is loaded on first use, which keeps the import and `treekern --help` quick.
_HOMES = {
    "cluster": "Clustering f_measure kmedoids",
    "convert": "from_ast from_json from_nltk from_parents from_spacy from_xml",
    "corpus": "Corpus",
    "edit": "EditDistance Vectorized",
    "fragments": "Fragment shared_fragments",
    "io": "FormatError parse read",
    "kernels": "InformationKernel PartialTreeKernel SubsetTreeKernel SubtreeKernel",
    "pairwise": "cdist distance document_gram gram paired pdist",
    "probabilities": "RuleProbabilities",
    "script": "EditScript Operation edit_script",
    "search": "nearest within",
    "tree": "Forest Tree",
}


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # which would otherwise accept any name

    def __getattr__(name: str) -> object:
        for module, names in _HOMES.items():
            if name in names.split():
                globals()[name] = getattr(import_module(f".{module}", __name__), name)
                return globals()[name]
        raise AttributeError(f"module 'treekern' has no attribute {name!r}")
