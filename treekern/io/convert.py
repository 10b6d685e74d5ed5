"""Trees from other libraries' objects. None of those libraries is imported."""

from __future__ import annotations

import operator
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, Literal

from ..tree import Forest, Tree, from_postorder
from .convert_walks import (
    walk_ast,
    walk_json,
    walk_nltk,
    walk_tree_sitter,
    walk_xml,
    without_docstring,
)
from .heads import postorder

__all__ = [
    "from_ast",
    "from_json",
    "from_nltk",
    "from_parents",
    "from_spacy",
    "from_tree_sitter",
    "from_xml",
]


def from_nltk(tree: Any, *, origins: bool = False) -> Tree | Forest:
    """Convert an ``nltk.Tree``. Its words become leaves.

    Parameters
    ----------
    tree : nltk.Tree
        As in Penn text, an unlabelled outer bracket is no node, and nor is an ``ID`` in it.
    origins : bool, default False
        Whether each node keeps its ``nltk.Tree`` as its ``origin``. A word has the one above it.

    Returns
    -------
    Tree or Forest
        A forest if an unlabelled outer bracket holds several trees, or none.

    Raises
    ------
    TypeError
        If ``tree`` is no ``nltk.Tree``.
    ValueError
        If a node is its own descendant.

    Examples
    --------
    >>> import nltk
    >>> print(tk.from_nltk(nltk.Tree.fromstring("(S (NP it) (VP rains))")))
    {S{NP{it}}{VP{rains}}}
    """
    if not (isinstance(tree, list) and hasattr(tree, "label")):
        raise TypeError(f"expected an nltk.Tree, not {type(tree).__name__}")
    root = walk_nltk(tree, origins)
    if root._label != "" or not all(isinstance(child, list) for child in tree):
        return root
    trees = [child for child in root.children if child != Tree("")]  # (()) is a failed parse
    names = [k for k, child in enumerate(trees) if child.label == "ID" and len(child) == 2]
    if names and len(root.children) > 1:
        del trees[names[0]]
    return trees[0] if len(trees) == 1 else Forest(trees)


def from_spacy(
    text: Any, label: str | Callable[[Any], Hashable] = "dep_", *, origins: bool = False
) -> Tree | Forest:
    """Convert a dependency parse of spaCy's, with one node for each token.

    Parameters
    ----------
    text : spacy.tokens.Doc or spacy.tokens.Span
        A parsed text.
    label : str or callable, default "dep_"
        The attribute of a token that labels its node, or a function from a token to its label.
    origins : bool, default False
        Whether each node keeps its token as its ``origin``.

    Returns
    -------
    Tree or Forest
        Several sentences make a forest. So do the tokens of a span whose heads are outside it.

    Raises
    ------
    ValueError
        If the text has no dependency parse.

    Examples
    --------
    >>> import spacy  # doctest: +SKIP
    >>> doc = spacy.load("en_core_web_sm")("It rains")  # doctest: +SKIP
    >>> print(tk.from_spacy(doc))  # doctest: +SKIP
    {ROOT{nsubj}}

    Any tokens with the attributes ``i``, ``head`` and ``dep_`` will do:

    >>> from types import SimpleNamespace
    >>> it = SimpleNamespace(i=0, text="It", dep_="nsubj")
    >>> rains = SimpleNamespace(i=1, text="rains", dep_="ROOT")
    >>> it.head = rains.head = rains
    >>> print(tk.from_spacy([it, rains], label="text"))
    {rains{It}}
    """
    tokens, name = list(text), operator.attrgetter(label) if isinstance(label, str) else label
    if tokens and not any(token.dep_ for token in tokens):
        raise ValueError("this text has no dependency parse; use a pipeline with a parser")
    places = {token.i: place for place, token in enumerate(tokens)}
    heads = [-1 if token.head.i == token.i else places.get(token.head.i, -1) for token in tokens]
    return _from_heads(heads, [name(token) for token in tokens], tokens if origins else None)


def from_parents(
    parents: Iterable[int], labels: Sequence[Hashable] | None = None, *, origins: bool = False
) -> Tree | Forest:
    """Build a tree from each node's parent.

    Parameters
    ----------
    parents : iterable of int
        The index of each node's parent, or -1 for a root. Nodes come in any order, which
        siblings keep.
    labels : sequence of hashable, optional
        Each node's label. By default all are ``""``, so that only the shape counts.
    origins : bool, default False
        Whether each node keeps its index in ``parents`` as its ``origin``.

    Returns
    -------
    Tree or Forest
        A forest unless there is exactly one root.

    Raises
    ------
    TypeError
        If a parent is no integer, or a label is not hashable.
    ValueError
        If a parent is out of range, the parents form a cycle, or the two lengths differ.

    Examples
    --------
    >>> print(tk.from_parents([1, -1, 1], ["she", "reads", "books"]))
    {reads{she}{books}}
    """
    heads = list(map(operator.index, parents))
    names = [""] * len(heads) if labels is None else list(labels)
    if len(names) != len(heads):
        raise ValueError(f"got {len(names)} labels for {len(heads)} nodes")
    return _from_heads(heads, names, range(len(heads)) if origins else None)


def _from_heads(
    heads: list[int], labels: Sequence[Hashable], origins: Sequence[object] | None
) -> Tree | Forest:
    nodes, sizes = postorder(heads)
    sources = None if origins is None else [origins[node] for node in nodes]
    return from_postorder([labels[node] for node in nodes], sizes, None, sources)


def from_ast(
    node: Any, values: bool = True, *, docstrings: bool = True, origins: bool = False
) -> Tree | Forest:
    """Convert Python's syntax tree. A node's label is the name of its type.

    Parameters
    ----------
    node : ast.AST or list of ast.AST
        What ``ast.parse`` returns, or a part of it.
    values : bool, default True
        Whether names and constants are added as leaves, each labelled by its ``repr``.
    docstrings : bool, default True
        Whether docstrings are kept. A string that opens a list of statements counts as one.
    origins : bool, default False
        Whether each node keeps its ``ast`` node as its ``origin``. A name or a constant has the
        node that holds it.

    Returns
    -------
    Tree or Forest
        A list of nodes, such as a ``body``, makes a forest.

    Raises
    ------
    TypeError
        If ``node`` is something else, such as source text.
    ValueError
        If a node is its own descendant.

    Examples
    --------
    >>> import ast
    >>> call = ast.parse("f(1)", mode="eval").body
    >>> print(tk.from_ast(call))
    {Call{Name{'f'}}{Constant{1}}}
    >>> print(tk.from_ast(call, values=False))
    {Call{Name}{Constant}}
    """
    if isinstance(node, list):
        parts = node if docstrings else without_docstring(node)
        return Forest([from_ast(x, values, docstrings=docstrings, origins=origins) for x in parts])
    if not hasattr(node, "_fields"):
        raise TypeError(f"expected a node from ast.parse, not {type(node).__name__}")
    return walk_ast(node, values, docstrings, origins)


def from_tree_sitter(
    node: Any,
    values: bool = True,
    *,
    anonymous: Literal["operators", "all", "none"] = "operators",
    comments: bool = False,
    origins: bool = False,
) -> Tree:
    """Convert tree-sitter's syntax tree, in any language. A node's label is its ``type``.

    Parameters
    ----------
    node : tree_sitter.Node or tree_sitter.Tree
        What ``Parser.parse`` returns for UTF-8 text, or a part of it.
    values : bool, default True
        Whether the text of names and literals is added as leaves, each labelled by its ``repr``.
    anonymous : {"operators", "all", "none"}, default "operators"
        Which of the grammar's unnamed tokens are kept. ``"operators"`` keeps operators and
        keywords, but no brackets, quotes, commas or semicolons. With ``"none"``, ``a + b``
        equals ``a - b``.
    comments : bool, default False
        Whether comments are kept.
    origins : bool, default False
        Whether each node keeps its ``tree_sitter.Node`` as its ``origin``. Text has the node
        that holds it.

    Returns
    -------
    Tree
        A syntax error shows as a node ``ERROR``, or as a leaf such as ``MISSING )``.

    Raises
    ------
    TypeError
        If ``node`` is something else, such as source text.
    ValueError
        If ``anonymous`` is unknown, or the values are wanted of a tree that has been edited.

    Examples
    --------
    >>> import tree_sitter, tree_sitter_python
    >>> parser = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))
    >>> parsed = parser.parse(b"x + 1  # next")
    >>> print(tk.from_tree_sitter(parsed))
    {module{expression_statement{binary_operator{identifier{'x'}}{+}{integer{'1'}}}}}
    >>> print(tk.from_tree_sitter(parsed, values=False, anonymous="none"))
    {module{expression_statement{binary_operator{identifier}{integer}}}}
    """
    root = getattr(node, "root_node", node)
    if not hasattr(root, "kind_id"):
        raise TypeError(f"expected a tree or a node of tree-sitter's, not {type(node).__name__}")
    if anonymous not in ("operators", "all", "none"):
        raise ValueError(f"anonymous must be 'operators', 'all' or 'none', not {anonymous!r}")
    return walk_tree_sitter(root, values, anonymous, comments, origins)


def from_xml(
    element: Any, text: bool = True, attributes: bool = True, *, origins: bool = False
) -> Tree:
    """Convert XML or HTML. An element's label is its tag, and comments are left out.

    Parameters
    ----------
    element : Element or ElementTree
        An element or a whole document, of ``xml.etree`` or of lxml.
    text : bool, default True
        Whether text is kept. It becomes a leaf, stripped and in quotes.
    attributes : bool, default True
        Whether attributes are kept. They come first, sorted, each as ``@name`` over its value.
    origins : bool, default False
        Whether each node keeps its element as its ``origin``. Text and attributes have the
        element that holds them.

    Returns
    -------
    Tree

    Raises
    ------
    ValueError
        If an element is its own descendant.

    Examples
    --------
    >>> from xml.etree import ElementTree
    >>> element = ElementTree.fromstring('<p id="1">Hello<br/></p>')
    >>> print(tk.from_xml(element))
    {p{@id{"1"}}{"Hello"}{br}}
    >>> print(tk.from_xml(element, text=False, attributes=False))
    {p{br}}
    """
    root = element.getroot() if hasattr(element, "getroot") else element
    return walk_xml(root, text, attributes, origins)


def from_json(value: Any, *, origins: bool = False) -> Tree:
    """Convert a JSON value. Labels are JSON text, so 1, 1.0, true and "1" all differ.

    Parameters
    ----------
    value : dict, list, str, int, float, bool or None
        What ``json.load`` returns. Any mapping counts as an object, and a tuple as an array.
    origins : bool, default False
        Whether each node keeps its array or object as its ``origin``. A key or a plain value has
        the one that holds it.

    Returns
    -------
    Tree
        An array is ``[]`` over its items. An object is ``{}`` over its sorted keys, each over
        its value.

    Raises
    ------
    TypeError
        If a value has no JSON form.
    ValueError
        If an array or an object contains itself.

    Examples
    --------
    >>> tree = tk.from_json({"b": [1, None], "a": "x"})
    >>> [node.label for node in tree.preorder()]
    ['{}', '"a":', '"x"', '"b":', '[]', '1', 'null']
    """
    return walk_json(value, origins)
