from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import numpy as np

from ..._util.docstrings import fill_docstring
from .._bridge import walk
from ..comparison import ByAsking, ByLabels, Comparison, Cost, Walked
from .simple_tree import Node

REMOVE, INSERT, UPDATE, MATCH = range(4)


def _unequal(a: Any, b: Any) -> int:
    return 0 if a == b else 1


# As in zss, the default cost depends on what is installed.
strdist: Cost = import_module("editdistance").eval if find_spec("editdistance") else _unequal


class AnnotatedTree:
    """A tree's nodes in postorder, each one's leftmost leaf, and the keyroots."""

    def __init__(self, root: Any, get_children: Callable[[Any], Any]) -> None:
        self.root, self.get_children = root, get_children
        self.nodes, sizes = walk((root,), get_children)
        self.ids = [*range(len(sizes) - 1, -1, -1)]
        self.lmds: list[int] = []
        highest = {}
        for node, size in enumerate(sizes):
            self.lmds.append(leaf := node - size + 1)
            highest[leaf] = node
        self.keyroots = sorted(highest.values())


class Operation:
    remove, insert, update, match = REMOVE, INSERT, UPDATE, MATCH

    def __init__(self, op: int, arg1: Any = None, arg2: Any = None) -> None:
        self.type, self.arg1, self.arg2 = op, arg1, arg2

    def __repr__(self) -> str:
        return f"<Operation {('Remove', 'Insert', 'Update', 'Match')[self.type]}>"

    def __eq__(self, other: object) -> bool:
        if other is not None and not isinstance(other, Operation):
            raise TypeError(f"an Operation compares only with one, not {type(other).__name__}")
        return other is not None and vars(self) == vars(other)


@fill_docstring
def simple_distance(
    A: Any,
    B: Any,
    get_children: Callable[[Any], Any] = Node.get_children,
    get_label: Callable[[Any], Any] = Node.get_label,
    label_dist: Cost = strdist,
    return_operations: bool = False,
) -> Any:
    """Compute the edit distance from a cost on labels, as ``zss.simple_distance`` does.

    Parameters
    ----------
    A, B : object
        The roots of the two trees.
    get_children, get_label : callable, optional
        Give a node's children and its label. By default, its ``children`` and ``label``.
    label_dist : callable, optional
        The cost of changing one label to another. Removing or inserting a node costs as much as
        changing its label to or from ``""``. By default, the string edit distance if the
        ``editdistance`` package is installed, and otherwise 0 or 1.
    $return_operations

    Returns
    -------
    $zss result

    Raises
    ------
    $callback errors

    Examples
    --------
    >>> from treekern.compat.zss import Node, simple_distance
    >>> print(simple_distance(Node("a", [Node("b")]), Node("a", [Node("c")])))
    1.0
    """
    a, b = Walked.of([A], get_children), Walked.of([B], get_children)
    labels = [get_label(node) for node in a.nodes], [get_label(node) for node in b.nodes]
    comparison: Comparison | None = None
    key = None
    if label_dist in (strdist, _unequal):
        with suppress(TypeError):  # unhashable labels
            has_blank, key = "" in {*labels[0], *labels[1]}, lambda label: (label,)
            if label_dist is _unequal and not has_blank:
                comparison = ByLabels(a, b, labels, (1, 1, 1))
    if comparison is None:
        costs = (lambda old: label_dist(old, "")), (lambda new: label_dist("", new)), label_dist
        comparison = ByAsking(Walked(labels[0], a.sizes), Walked(labels[1], b.sizes), costs, key)
        comparison.a, comparison.b = a, b
    return _result(comparison, return_operations)


@fill_docstring
def distance(
    A: Any,
    B: Any,
    get_children: Callable[[Any], Any],
    insert_cost: Cost,
    remove_cost: Cost,
    update_cost: Cost,
    return_operations: bool = False,
) -> Any:
    """Compute the edit distance from costs on nodes, as ``zss.distance`` does.

    Parameters
    ----------
    A, B : object
        The roots of the two trees.
    get_children : callable
        Gives a node's children.
    insert_cost, remove_cost : callable
        Give the cost of inserting or removing a node.
    update_cost : callable
        Gives the cost of turning a node of ``A`` into a node of ``B``.
    $return_operations

    Returns
    -------
    $zss result

    Raises
    ------
    $callback errors

    Examples
    --------
    >>> from treekern.compat.zss import Node, distance
    >>> a, b = Node("a", [Node("b")]), Node("a")
    >>> print(distance(a, b, Node.get_children, lambda n: 1, lambda n: 3, lambda m, n: int(m != n)))
    3.0
    """
    a, b = Walked.of([A], get_children), Walked.of([B], get_children)
    return _result(ByAsking(a, b, (remove_cost, insert_cost, update_cost)), return_operations)


def _result(comparison: Comparison, return_operations: bool) -> Any:
    value = np.float64(comparison.distance())
    if not return_operations:
        return value
    operations = []
    for old, new, cost in reversed(comparison.node_pairs()):
        paired = UPDATE if cost else MATCH
        operations.append(
            Operation(INSERT if old is None else REMOVE if new is None else paired, old, new)
        )
    return value, operations
