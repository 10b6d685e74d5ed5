"""Trees and forests. Nothing here recurses, so depth is limited only by memory."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from operator import attrgetter
from typing import Any, TypeAlias, TypeVar

from .._util.public import public
from .brackets import is_plain, scan_string
from .builder import Builder
from .lookalikes import lookalike
from .node import Node
from .stack import item_of_builder, item_of_lists
from .walk import walk_objects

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
        """The roots, from left to right."""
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
        """Iterate over the nodes, each before its children.

        Returns
        -------
        iterator of Tree
            Each node, as the subtree that it is the root of.

        Examples
        --------
        >>> [node.label for node in tk.parse("{a{b{c}}{d}}").preorder()]
        ['a', 'b', 'c', 'd']
        """
        pending = list(reversed(self.trees))
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node._children))

    def postorder(self) -> Iterator[Tree]:
        """Iterate over the nodes, each after its children.

        Returns
        -------
        iterator of Tree
            Each node, as the subtree that it is the root of.

        Examples
        --------
        >>> [node.label for node in tk.parse("{a{b{c}}{d}}").postorder()]
        ['c', 'b', 'd', 'a']
        """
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
    """An immutable ordered tree.

    Trees are hashable, and equal if their labels, weights and shapes are. ``len`` counts the
    nodes, and ``str`` gives curly brackets.

    Parameters
    ----------
    label : hashable
        The root's label.
    children : iterable of Tree, Forest or str, optional
        The subtrees, from left to right. A string is read as brackets, and a forest gives all
        its trees.
    weight : float, optional
        The information of the node's rule in bits, for ``InformationKernel(None)``.

    Raises
    ------
    TypeError
        If the label is not hashable, or ``children`` is no collection of trees.
    ValueError
        If the weight is negative or not finite, or a child's brackets are malformed.

    Examples
    --------
    >>> tree = tk.Tree("S", [tk.Tree("NP", [tk.Tree("it")]), "(VP rains)"])
    >>> print(tree)
    {S{NP{it}}{VP{rains}}}
    >>> len(tree)
    5
    >>> tree == tk.parse("(S (NP it) (VP rains))")
    True
    """

    __slots__ = ()
    _children: tuple[Tree, ...]
    _origin: Any = None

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
        """The root's label.

        Returns
        -------
        hashable

        Examples
        --------
        >>> tk.parse("{a{b}}").label
        'a'
        """
        return self._label

    @property
    def children(self) -> tuple[Tree, ...]:
        """The root's subtrees, from left to right.

        Returns
        -------
        tuple of Tree

        Examples
        --------
        >>> tk.parse("{a{b}{c}}").children
        (Tree('b'), Tree('c'))
        """
        return self._children

    @property
    def weight(self) -> float | None:
        """The information of the root's rule in bits, if it was given.

        Returns
        -------
        float or None

        Examples
        --------
        >>> tk.Tree("a", weight=2).weight
        2.0
        """
        return self._weight

    @property
    def origin(self) -> Any:
        """The object that the root was converted from, if the converter had ``origins=True``.

        Origins play no part in equality, hashing or any measure. A pickle, a copy and a
        ``Corpus`` leave them behind.

        Returns
        -------
        object or None

        Examples
        --------
        >>> import ast
        >>> module = tk.from_ast(ast.parse("a = 1\\nb = 2"), origins=True)
        >>> [statement.origin.lineno for statement in module.children]
        [1, 2]
        """
        return self._origin

    @property
    def trees(self) -> tuple[Tree, ...]:
        """This tree alone, so that code can treat trees and forests alike.

        Returns
        -------
        tuple of Tree

        Examples
        --------
        >>> tk.Tree("a").trees
        (Tree('a'),)
        """
        return (self,)

    @staticmethod
    def from_object(
        root: Foreign,
        label: Callable[[Foreign], Hashable] = attrgetter("label"),
        children: Callable[[Foreign], Iterable[Foreign] | None] = attrgetter("children"),
        *,
        origins: bool = False,
    ) -> Tree:
        """Convert any tree-like object, however deep. Each callable is called once for each node.

        Parameters
        ----------
        root : object
            The root node.
        label : callable, optional
            From a node to its label. By default, the node's attribute ``label``.
        children : callable, optional
            From a node to its children, or to None. By default, its attribute ``children``.
        origins : bool, default False
            Whether each node keeps the object that it comes from, as its ``origin``.

        Returns
        -------
        Tree

        Raises
        ------
        TypeError
            If a label is not hashable.
        ValueError
            If a node is its own descendant.

        Examples
        --------
        >>> nested = ["+", ["x"], ["*", ["y"], ["z"]]]
        >>> print(tk.Tree.from_object(nested, lambda node: node[0], lambda node: node[1:]))
        {+{x}{*{y}{z}}}
        """
        return walk_objects(TreeWithOrigin if origins else Tree, root, label, children, origins)

    def __repr__(self) -> str:
        return self._write(_constructor, ", ")


class TreeWithOrigin(Tree):
    """Only these nodes have room for an origin, so that other trees pay nothing for it."""

    __slots__ = ("_origin",)


@public()
class Forest(Item):
    """Several trees, or none, that count as one item.

    ``len`` counts their nodes. A forest of one tree equals that tree.

    Parameters
    ----------
    trees : iterable of Tree, Forest or str, optional
        The trees, from left to right. A string is read as brackets, and a forest gives all its
        trees.

    Raises
    ------
    TypeError
        If ``trees`` is no collection of trees.
    ValueError
        If a string's brackets are malformed.

    Examples
    --------
    >>> forest = tk.Forest(["{a{b}}", "{c}"])
    >>> len(forest.trees), len(forest)
    (2, 3)
    >>> tk.distance(forest, tk.Forest())
    3.0
    """

    __slots__ = ("_hash", "_size", "_trees")

    def __init__(self, trees: Iterable[TreeLike] = ()) -> None:
        self._trees = roots = _roots_of(trees)
        self._size = sum([tree._size for tree in roots])
        self._hash = roots[0]._hash if len(roots) == 1 else hash(roots)

    @property
    def label(self) -> Any:
        """The label of the forest's only tree.

        Returns
        -------
        hashable

        Raises
        ------
        AttributeError
            If the forest has several trees, or none.

        Examples
        --------
        >>> tk.Forest(["{a{b}}"]).label
        'a'
        """
        return self._only_tree("label").label

    @property
    def children(self) -> tuple[Tree, ...]:
        """The children of the forest's only tree.

        Returns
        -------
        tuple of Tree

        Raises
        ------
        AttributeError
            If the forest has several trees, or none.

        Examples
        --------
        >>> tk.Forest(["{a{b}}"]).children
        (Tree('b'),)
        """
        return self._only_tree("children").children

    @property
    def weight(self) -> float | None:
        """The weight of the forest's only tree.

        Returns
        -------
        float or None

        Raises
        ------
        AttributeError
            If the forest has several trees, or none.

        Examples
        --------
        >>> tk.Forest([tk.Tree("a", weight=2)]).weight
        2.0
        """
        return self._only_tree("weight").weight

    @property
    def origin(self) -> Any:
        """The origin of the forest's only tree. As with ``label``, there must be just one.

        Returns
        -------
        object or None

        Examples
        --------
        >>> tk.Forest([tk.from_json([1], origins=True)]).origin
        [1]
        """
        return self._only_tree("origin").origin

    def _only_tree(self, attribute: str) -> Tree:
        if len(self._trees) != 1:
            count = len(self._trees)
            raise AttributeError(f"a forest of {count} trees has no {attribute}; see its .trees")
        return self._trees[0]

    @property
    def trees(self) -> tuple[Tree, ...]:
        """The trees, from left to right.

        Returns
        -------
        tuple of Tree

        Examples
        --------
        >>> tk.parse("{a}{b}").trees
        (Tree('a'), Tree('b'))
        """
        return self._trees

    def __repr__(self) -> str:
        return f"Forest([{self._write(_constructor, ', ')}])"


TreeLike: TypeAlias = Tree | Forest | str


def from_brackets(text: str, trusted: bool = False) -> Tree | Forest:
    """Read ``{a{b}}`` or ``(S (NP it) (VP rains))``. Several trees in a row make a ``Forest``.

    ``trusted`` rules out other formats.
    """
    text = str(text).strip()  # str(): a subclass, such as NumPy's
    if not (trusted or is_plain(text, 0)):
        _refuse_other_formats(text)
    builder = Builder()
    scan_string(builder, text)
    return item_of_builder(Tree, Forest, builder)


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
    if isinstance(value, (Tree, Forest)):  # a union would be built on every call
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
    converter = "xml" if package == "lxml" else package
    if converter in ("nltk", "spacy", "ast", "xml", "tree_sitter"):
        return f"treekern.from_{converter} converts it"
    return "Tree.from_object converts other objects"


def from_postorder(
    labels: Sequence[Hashable],
    sizes: Sequence[int],
    weights: Sequence[float | None] | None = None,
    origins: Sequence[object] | None = None,
) -> Tree | Forest:
    """Build an item from each node's label and subtree size."""
    kind = Tree if origins is None else TreeWithOrigin
    return item_of_lists(kind, Forest, labels, sizes, weights, origins)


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
