"""Trees from other libraries' objects. None of those libraries is imported."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

from ..tree import Forest, Tree
from .dependencies import from_heads

__all__ = ["from_ast", "from_json", "from_nltk", "from_parents", "from_spacy", "from_xml"]

# These fields of ast nodes get a node of their own, as their place alone would not tell them from
# a neighbouring field: a[1:] from a[:1], say.
_AMBIGUOUS_FIELDS = frozenset(
    {"orelse", "finalbody", "returns", "upper", "step", "default_value"}
    | {"posonlyargs", "vararg", "kwonlyargs", "kw_defaults", "kwarg"}
)


def from_nltk(tree: Any) -> Tree | Forest:
    """An ``nltk.Tree``. Its words become leaves.

    As in Penn text, an unlabelled outer bracket is no node, and nor is an ``ID`` in it.
    """
    if not (isinstance(tree, list) and hasattr(tree, "label")):
        raise TypeError(f"expected an nltk.Tree, not {type(tree).__name__}")
    root = Tree.from_object(
        tree,
        lambda node: node.label() if isinstance(node, list) else node,
        lambda node: node if isinstance(node, list) else (),
    )
    if root.label != "" or not all(isinstance(child, list) for child in tree):
        return root
    trees = [child for child in root.children if child != Tree("")]  # (()) is a failed parse
    names = [k for k, child in enumerate(trees) if child.label == "ID" and len(child) == 2]
    if names and len(root.children) > 1:
        del trees[names[0]]
    return trees[0] if len(trees) == 1 else Forest(trees)


def from_spacy(text: Any, label: str | Callable[[Any], Hashable] = "dep_") -> Tree | Forest:
    """A parsed ``Doc`` or ``Span``, labelled by a token's attribute or by a callable on tokens.

    Several sentences make a forest. So do the tokens of a span whose heads are outside it.
    """
    tokens, name = list(text), operator.attrgetter(label) if isinstance(label, str) else label
    if tokens and not any(token.dep_ for token in tokens):
        raise ValueError("this text has no dependency parse; use a pipeline with a parser")
    places = {token.i: place for place, token in enumerate(tokens)}
    heads = [-1 if token.head.i == token.i else places.get(token.head.i, -1) for token in tokens]
    return from_parents(heads, [name(token) for token in tokens])


def from_parents(parents: Iterable[int], labels: Sequence[Hashable] | None = None) -> Tree | Forest:
    """Each node's parent, or -1 for a root. Nodes come in any order, which their siblings keep."""
    heads = [operator.index(parent) for parent in parents]
    names = [""] * len(heads) if labels is None else list(labels)
    if len(names) != len(heads):
        raise ValueError(f"got {len(names)} labels for {len(heads)} nodes")
    roots = from_heads(heads, lambda node, before, after: Tree(names[node], before + after))
    return roots[0] if len(roots) == 1 else Forest(roots)


def from_ast(node: Any, values: bool = True) -> Tree | Forest:
    """A Python ``ast`` node, labelled by type. ``values`` adds names and constants as leaves.

    A list of nodes, such as a ``body``, makes a forest.
    """
    if isinstance(node, list):
        return Forest([from_ast(part, values) for part in node])
    if not hasattr(node, "_fields"):
        raise TypeError(f"expected a node from ast.parse, not {type(node).__name__}")

    def children(item: Any) -> Iterator[Any]:
        if isinstance(item, _Member):
            yield from item.value
        for name in getattr(item, "_fields", ()):
            value = getattr(item, name, None)
            if name == "value" and type(item).__name__ in ("Constant", "MatchSingleton"):
                yield from [_Member(repr(value), ())] * values
            elif value is not None and name not in ("ctx", "kind", "type_comment"):
                parts = [
                    part if hasattr(part, "_fields") else _Member(repr(part), ())
                    for part in (value if isinstance(value, list) else [value])
                    if values or part is None or hasattr(part, "_fields")
                ]
                yield from [_Member(name, parts)] if parts and name in _AMBIGUOUS_FIELDS else parts

    return Tree.from_object(
        node, lambda n: n.key if isinstance(n, _Member) else type(n).__name__, children
    )


def from_xml(element: Any, text: bool = True, attributes: bool = True) -> Tree:
    """An ElementTree or lxml element, or a whole document. Comments are left out.

    Attributes come first, sorted, as ``@name`` over the value. Text is stripped and in quotes.
    """

    def children(node: Any) -> Iterator[Any]:
        if isinstance(node, Tree):
            yield from node.children
            return
        for name, value in sorted(node.attrib.items()) if attributes else ():
            yield Tree(f"@{name}", [Tree(f'"{value}"')])
        words = node.text or ""
        below = node.iterchildren() if hasattr(node, "iterchildren") else node  # objectify's differ
        for child in [*below, None]:
            if child is None or isinstance(child.tag, str):
                if text and words.strip():
                    yield Tree(f'"{words.strip()}"')
                if child is None:
                    return
                yield child
                words = ""
            words += child.tail or ""

    root = element.getroot() if hasattr(element, "getroot") else element
    return Tree.from_object(root, lambda n: n.label if isinstance(n, Tree) else n.tag, children)


def from_json(value: Any) -> Tree:
    """What ``json.load`` returns. Labels are JSON text, so 1, 1.0, true and "1" all differ.

    An array is ``[]`` over its items. An object is ``{}`` over its sorted keys, each over a value.
    """
    from json import dumps

    def label(node: Any) -> str:
        if isinstance(node, _Member):
            return node.key
        if isinstance(node, Mapping | list | tuple):
            return "{}" if isinstance(node, Mapping) else "[]"
        return dumps(node, ensure_ascii=False)

    def children(node: Any) -> Iterable[Any]:
        if isinstance(node, Mapping):
            members = (_Member(f"{label(key)}:", item) for key, item in node.items())
            return sorted(members, key=label)
        if isinstance(node, _Member):
            return [node.value]
        return node if isinstance(node, list | tuple) else ()

    return Tree.from_object(value, label, children)


class _Member:
    """A node that the source has no object for."""

    def __init__(self, key: str, value: Any) -> None:
        self.key, self.value = key, value
