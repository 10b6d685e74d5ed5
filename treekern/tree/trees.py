"""Trees and forests. Nothing here recurses, so depth is limited only by memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar

from .._util.public import public
from .brackets import BracketError, is_plain, scan_curly, scan_penn
from .builder import MAX_NODES, Builder
from .lookalikes import lookalike
from .node import Node, build_roots

Foreign = TypeVar("Foreign")

_PICKLE_VERSION = 1
_ESCAPES = str.maketrans({"\\": r"\\", "{": r"\{", "}": r"\}"})


class Item:
    """What ``Tree`` and ``Forest`` share. A tree equals the forest that holds just that tree."""

    __slots__ = ()
    _hash: int
    _size: int

    @property
    def trees(self) -> tuple[Tree, ...]:
        raise NotImplementedError

    def __len__(self) -> int:
        """The number of nodes."""
        return self._size

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Item):
            return NotImplemented
        if self._hash != other._hash:
            return False
        pending = [(self.trees, other.trees)]
        while pending:
            mine, theirs = pending.pop()
            if len(mine) != len(theirs):
                return False
            for a, b in zip(mine, theirs, strict=True):
                if a is not b:
                    if (a._label, a._weight) != (b._label, b._weight):
                        return False
                    pending.append((a._children, b._children))
        return True

    def preorder(self) -> Iterator[Tree]:
        """Each node before its children."""
        pending = list(reversed(self.trees))
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node._children))

    def postorder(self) -> Iterator[Tree]:
        """Each node after its children."""
        pending, nodes = list(self.trees), []
        while pending:
            nodes.append(pending.pop())
            pending.extend(nodes[-1]._children)
        return reversed(nodes)

    def __str__(self) -> str:
        """Curly brackets, which ``parse(text, "curly")`` reads back if the labels are strings."""
        return self._write(lambda node: ("{" + str(node._label).translate(_ESCAPES), "}"), "")

    def _write(self, around: Callable[[Tree], tuple[str, str]], between: str) -> str:
        parts: list[str] = []
        pending: list[Tree | str] = []

        def push(siblings: tuple[Tree, ...]) -> None:
            for index in range(len(siblings) - 1, -1, -1):
                pending.extend((siblings[index], between if index else ""))

        push(self.trees)
        while pending:
            entry = pending.pop()
            if isinstance(entry, str):
                parts.append(entry)
            else:
                before, after = around(entry)
                parts.append(before)
                pending.append(after)
                push(entry._children)
        return "".join(parts)

    def _repr_svg_(self) -> str | None:
        from ..draw.svg import MOST_NODES, tree_svg

        return tree_svg(self.trees) if self._size <= MOST_NODES else None

    def __reduce__(self) -> tuple[Any, ...]:
        nodes = list(self.postorder())
        labels = [node._label for node in nodes]
        sizes = [node._size for node in nodes]
        weights = [node._weight for node in nodes]
        return Tree._restore, (_PICKLE_VERSION, isinstance(self, Forest), labels, sizes, weights)

    @classmethod
    def _restore(cls, version: int, *state: Any) -> Tree | Forest:
        if version != _PICKLE_VERSION:
            raise ValueError(f"this tree was pickled in format {version}; upgrade treekern")
        is_forest, labels, sizes, weights = state
        item = from_postorder(labels, sizes, weights)
        return Forest([item]) if is_forest else item


@public()
class Tree(Item, Node):
    """An immutable ordered tree. A label is any hashable value.

    ``weight`` is the information of the node's rule in bits, for ``InformationKernel(None)``.
    """

    __slots__ = ()
    _children: tuple[Tree, ...]

    def __init__(
        self, label: Hashable, children: Iterable[TreeLike] = (), weight: float | None = None
    ) -> None:
        if weight is not None:
            weight = float(weight)
            if not 0 <= weight < math.inf:
                raise ValueError(f"a weight must be finite and not negative, not {weight!r}")
        self._fill(label, _roots_of(children), weight)

    @property
    def label(self) -> Any:
        return self._label

    @property
    def children(self) -> tuple[Tree, ...]:
        return self._children

    @property
    def weight(self) -> float | None:
        return self._weight

    @property
    def trees(self) -> tuple[Tree, ...]:
        return (self,)

    @staticmethod
    def from_object(
        root: Foreign,
        label: Callable[[Foreign], Hashable] = attrgetter("label"),
        children: Callable[[Foreign], Iterable[Foreign] | None] = attrgetter("children"),
    ) -> Tree:
        """Convert any tree-like object. Each callable is called once for each node."""

        def enter(node: Foreign) -> tuple[Foreign, Hashable, Iterator[Foreign], list[Tree]]:
            if id(node) in on_path:
                raise ValueError(f"not a tree: the node {label(node)!r} is its own descendant")
            if len(on_path) >= MAX_NODES:  # a cycle through wrappers that are new each time
                raise ValueError(f"this tree is over the limit of {MAX_NODES:,} nodes")
            on_path.add(id(node))
            name, below = label(node), children(node)
            return node, name, iter(() if below is None else below), []

        on_path: set[int] = set()
        path = [enter(root)]
        while True:
            node, name, remaining, done = path[-1]
            for child in remaining:
                path.append(enter(child))
                break
            else:
                path.pop()
                on_path.remove(id(node))
                if not path:
                    return Tree(name, done)
                path[-1][3].append(Tree(name, done))

    def __repr__(self) -> str:
        return self._write(_constructor, ", ")


@public()
class Forest(Item):
    """Several trees, or none, that count as one item. ``len`` counts their nodes."""

    __slots__ = ("_hash", "_size", "_trees")

    def __init__(self, trees: Iterable[TreeLike] = ()) -> None:
        self._trees = roots = _roots_of(trees)
        self._size = sum([tree._size for tree in roots])
        self._hash = roots[0]._hash if len(roots) == 1 else hash(roots)

    @property
    def label(self) -> Any:
        return self._only_tree("label").label

    @property
    def children(self) -> tuple[Tree, ...]:
        return self._only_tree("children").children

    @property
    def weight(self) -> float | None:
        return self._only_tree("weight").weight

    def _only_tree(self, attribute: str) -> Tree:
        if len(self._trees) != 1:
            count = len(self._trees)
            raise AttributeError(f"a forest of {count} trees has no {attribute}; see its .trees")
        return self._trees[0]

    @property
    def trees(self) -> tuple[Tree, ...]:
        return self._trees

    def __repr__(self) -> str:
        return f"Forest([{self._write(_constructor, ', ')}])"


TreeLike: TypeAlias = Tree | Forest | str


def from_brackets(text: str, trusted: bool = False) -> Tree | Forest:
    """Read ``{a{b}}`` or ``(S (NP it) (VP rains))``. Several trees in a row make a ``Forest``."""
    builder = Builder()
    scan(builder, text, trusted)
    vocabulary, labels, sizes, _, _ = builder.finish()
    return from_postorder([vocabulary[label] for label in labels.tolist()], sizes.tolist())


def scan(builder: Builder, text: str, trusted: bool = False) -> None:
    """Append the item that a bracket string holds. ``trusted`` rules out other formats."""
    text = str(text).strip()  # str(): a subclass, such as NumPy's
    if not (trusted or is_plain(text, 0)):
        _refuse_other_formats(text)
    try:
        if text[0] == "{":
            scan_curly(builder, text, 0, len(text))
        else:
            scan_penn(builder, text, 0, False)
    except BracketError as error:
        cause, position = error.args
        raise ValueError(f"{cause} (character {position + 1} of {text[:40]!r})") from None


def _refuse_other_formats(text: str) -> None:
    if not text.startswith(("{", "(")):
        raise ValueError(
            f"a tree starts with '{{' or '(', unlike {text[:40]!r}; "
            "treekern.parse reads other formats"
        )
    if other := lookalike(text):
        own = "curly" if text[0] == "{" else "penn"
        raise ValueError(
            f"{text[:40]!r} {'may be' if other.tied else 'looks like'} {other.format}; pass "
            f"treekern.parse(text, format={other.format!r}), or format={own!r} if it is not"
        )


def as_item(value: object) -> Tree | Forest:
    if isinstance(value, Tree | Forest):
        return value
    if isinstance(value, str):
        return from_brackets(value)
    raise TypeError(
        f"expected a Tree, a Forest or brackets, not {type(value).__name__}; {advice(value)}"
    )


def advice(value: object) -> str:
    """What to do with a value that is no tree."""
    if isinstance(value, Mapping):
        return "treekern.from_json converts a dict"
    if type(value) in (list, tuple):
        return "a list is a collection, and Forest(...) or treekern.from_json makes one item of it"
    package = type(value).__module__.partition(".")[0].lstrip("_")
    if converter := {"lxml": "xml", **{p: p for p in ("nltk", "spacy", "ast", "xml")}}.get(package):
        return f"treekern.from_{converter} converts it"
    return "Tree.from_object converts other objects"


def from_postorder(
    labels: Sequence[Hashable], sizes: Sequence[int], weights: Sequence[float | None] | None = None
) -> Tree | Forest:
    """Build an item from each node's label and subtree size."""
    roots = build_roots(Tree, labels, sizes, weights)
    return roots[0] if len(roots) == 1 else Forest(roots)


def _roots_of(items: Iterable[TreeLike]) -> tuple[Tree, ...]:
    if type(items) is not list and isinstance(items, str | Item):
        raise TypeError("expected a list of trees; put a single one in a list")
    given: tuple[Any, ...] = tuple(items)
    for item in given:
        if type(item) is not Tree:
            return tuple(root for item in given for root in as_item(item).trees)
    return given


def _constructor(node: Tree) -> tuple[str, str]:
    end = ")" if node._weight is None else f", weight={node._weight!r})"
    if node._children:
        return f"Tree({node._label!r}, [", "]" + end
    return f"Tree({node._label!r}", end
