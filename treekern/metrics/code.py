"""TSED, the tree similarity of edit distance for source code (Song and others 2024)."""

from __future__ import annotations

import difflib
import importlib
import importlib.util
import re
import textwrap
from typing import Any

from .._util.extras import require
from .chat import Fence, after_reasoning, fences
from .metric import Metric, Parsed, Unusable, require_text

_TOKEN = re.compile(r"[()]|[^\s()]+")
_DEEPEST = 2_000  # tree-sitter prints a tree by recursion, so a far deeper one ends the process

# The grammars that are not at tree_sitter_<name>.language: their package's name, and the function
_GRAMMARS = {
    "csharp": ("c_sharp", "language"),
    "tsx": ("typescript", "language_tsx"),
}
# The languages whose packages are known to be tree-sitter's own
_KNOWN = (
    "bash", "c", "cpp", "csharp", "go", "java", "javascript", "php", "python", "ruby", "rust",
    "scala", "tsx", "typescript",
)  # fmt: skip
_SHORT_NAMES = {
    "c#": "csharp", "c++": "cpp", "cs": "csharp", "golang": "go", "js": "javascript",
    "py": "python", "python3": "python", "rb": "ruby", "rs": "rust", "sh": "bash",
    "ts": "typescript",
}  # fmt: skip
_QUOTING = re.compile("string|comment|heredoc")  # in the type of a node
_REST_OF_LINE = re.compile(r"[ \t\r]*\n")


class Tsed(Metric):
    """See ``metrics.tsed``."""

    def __init__(self, language: Any) -> None:
        self._binding = require("tree_sitter", "code")
        if not isinstance(language, str | self._binding.Language):
            raise TypeError(f"language must be a name or a tree_sitter.Language, not {language!r}")
        self.language = language
        self._grammar = _grammar(language) if isinstance(language, str) else language

    def _read(self, item: Any) -> Parsed:
        text = require_text(item)
        root = self._parse(text)
        if root.has_error and (answer := after_reasoning(text)) != text:
            if not answer.strip():
                raise Unusable("unparsable", "it holds reasoning and no code")
            text, root = answer, self._parse(answer)
        if code := self._fenced_code(text, root):
            root = self._parse(code)
        if _is_too_deep(root):
            raise Unusable("unparsable", f"it is nested more than {_DEEPEST} deep")
        return _from_printed(str(root))

    def _parse(self, text: str) -> Any:
        return self._binding.Parser(self._grammar).parse(text.encode(errors="replace")).root_node

    def _fenced_code(self, text: str, root: Any) -> str | None:
        """From the first fence that names the language, or else from the first."""
        found = [fence for fence in fences(text) if _REST_OF_LINE.match(fence.content)]
        if not found or _is_part_of_code(found[0], text, root):
            return None
        name = self.language.lower() if isinstance(self.language, str) else self._grammar.name
        named = (f for f in found if _SHORT_NAMES.get(f.language, f.language) == name)
        code = textwrap.dedent(next(named, found[0]).content)
        if not code.strip():
            raise Unusable("empty", "its code fence is empty")
        return code

    def _value(self, distance: float, predicted: Parsed, true: Parsed) -> float:
        larger = max(predicted.extent, true.extent)
        return max(0.0, (larger - distance) / larger)


def _is_part_of_code(fence: Fence, text: str, root: Any) -> bool:
    """The lack of a syntax error does not tell, as a fence is valid JavaScript."""
    before = text[: fence.start]
    line = before.rpartition("\n")[2]
    if line.expandtabs(4).startswith("    ") or (line.strip() and text[fence.start] == "~"):
        return True
    if before.strip() and not fence.language and not fence.closed:  # it may close the prompt's
        return True
    start = len(before.encode(errors="replace"))
    leaf = root.descendant_for_byte_range(start, start + 1)
    return any(
        node and node.start_byte < start and _QUOTING.search(node.type) and not node.has_error
        for node in (leaf, leaf.parent)
    )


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
    if name in _KNOWN:
        advice = f"run `pip install tree-sitter-{package.replace('_', '-')}`"
    elif meant := _SHORT_NAMES.get(name) or "".join(
        difflib.get_close_matches(name, _KNOWN, 1, 0.8)
    ):
        advice = f"did you mean {meant!r}?"
    else:
        advice = (
            "check its name in tree-sitter, and install its package or tree-sitter-language-pack"
        )
    raise ImportError(f"no grammar for {language!r} is installed; {advice}") from cause
