"""TSED, the tree similarity of edit distance for source code (Song and others 2024)."""

from __future__ import annotations

import importlib
import importlib.util
import re
from typing import Any

from .._util.extras import require
from .metric import Metric, Parsed, Unusable, require_text

_TOKEN = re.compile(r"[()]|[^\s()]+")
_DEEPEST = 2_000  # tree-sitter prints a tree by recursion, so a far deeper one ends the process

# The grammars that are not at tree_sitter_<name>.language: their package's name, and the function
_GRAMMARS = {
    "csharp": ("c_sharp", "language"),
    "tsx": ("typescript", "language_tsx"),
}


class Tsed(Metric):
    """See ``metrics.tsed``."""

    def __init__(self, language: Any) -> None:
        self._binding = require("tree_sitter", "code")
        if not isinstance(language, str | self._binding.Language):
            raise TypeError(f"language must be a name or a tree_sitter.Language, not {language!r}")
        self.language = language
        self._grammar = _grammar(language) if isinstance(language, str) else language

    def _read(self, item: Any) -> Parsed:
        source = require_text(item).encode(errors="replace")
        root = self._binding.Parser(self._grammar).parse(source).root_node
        if _is_too_deep(root):
            raise Unusable("unparsable", f"it is nested more than {_DEEPEST} deep")
        return _from_printed(str(root))

    def _value(self, distance: float, predicted: int, true: int) -> float:
        larger = max(predicted, true)
        return max(0.0, (larger - distance) / larger)


def _from_printed(expression: str) -> Parsed:
    """The tree that the ``tsed`` package sees in tree-sitter's S-expression.

    A node's label is the last word directly within its brackets: the name of its last field, or
    else its type. A bracket in quotes, as in ``(MISSING ")")``, counts like any other.
    """
    labels: list[str] = []
    sizes: list[int] = []
    around: list[tuple[str, int]] = []  # the label and first node of each open ancestor
    label, first = "", 0
    for token in _TOKEN.findall(expression, 1):
        if token == "(":
            around.append((label, first))
            label, first = "", len(labels)
        elif token != ")":
            label = token
        elif around:
            labels.append(label)
            sizes.append(len(labels) - first)
            label, first = around.pop()
    labels.append(label)
    sizes.append(len(labels) - first)
    return Parsed(labels[first:], sizes[first:], expression.count(")"))


def _is_too_deep(root: Any) -> bool:
    pending = [(root, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > _DEEPEST:
            return True
        if depth + node.descendant_count > _DEEPEST:
            pending += [(child, depth + 1) for child in node.children]
    return False


def _grammar(language: str) -> Any:
    """From the language's own package, or else from the pack that has them all."""
    name = language.lower().replace("-", "_")
    if not name.isidentifier():
        raise ValueError(f"{language!r} is not a grammar's name, such as 'python' or 'cpp'")
    package, function = _GRAMMARS.get(name, (name, f"language_{name}"))
    if importlib.util.find_spec(f"tree_sitter_{package}"):
        module = importlib.import_module(f"tree_sitter_{package}")
        pointer = (getattr(module, function, None) or module.language)()
        return require("tree_sitter", "code").Language(pointer)
    cause = None
    if importlib.util.find_spec("tree_sitter_language_pack"):
        try:
            return importlib.import_module("tree_sitter_language_pack").get_language(name)
        except Exception as error:  # its class varies with the pack's version
            cause = error
    raise ImportError(
        f"no grammar for {language!r} is installed; if that is its name in tree-sitter, "
        f"run `pip install tree-sitter-{package.replace('_', '-')}`"
    ) from cause
