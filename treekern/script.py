"""The operations behind an edit distance."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from .engine.matrix import map_nodes
from .measure import Distance
from .pairwise import as_distance
from .tree import Forest, Tree


@dataclass(frozen=True)
class Operation:
    """Nodes are numbered in preorder, or for Japanese sentences by their chunk.

    A rename and a delete name their node of A. An insert names its node of B, and goes under the
    node that becomes ``parent`` of B (-1 for the top), at ``position``, over ``adopts`` children.
    """

    kind: Literal["rename", "delete", "insert"]
    cost: float
    source: int | None = None
    target: int | None = None
    old: Any = None  # the labels
    new: Any = None
    weight: float | None = None  # of the new node
    parent: int = -1
    position: int = 0
    adopts: int = 0

    def __str__(self) -> str:
        if self.kind != "insert":
            change = f" to {self.new!r}" if self.kind == "rename" else ""
            return f"{self.kind} {self.old!r} (node {self.source} of A){change}"
        where = "at the top" if self.parent < 0 else f"under node {self.parent} of B"
        over = f", over {self.adopts} of the nodes there" if self.adopts else ""
        return f"insert {self.new!r} {where}, at position {self.position}{over}"


@dataclass(frozen=True)
class Numbered:
    """An item as a measure compares it, with its nodes listed in postorder."""

    item: Tree | Forest
    nodes: list[Tree]
    numbers: Sequence[int]  # by which a script names each
    preorder: list[int]

    @staticmethod
    def of(measure: Distance, given: Any) -> Numbered:
        item, numbers = measure._arranged(given)
        nodes = list(item.postorder())
        preorder, pending = [], _children(nodes, len(nodes))[::-1]
        while pending:
            preorder.append(pending.pop())
            pending += reversed(_children(nodes, preorder[-1]))
        return Numbered(item, nodes, numbers or np.argsort(preorder).tolist(), preorder)


def _children(nodes: list[Tree], node: int) -> list[int]:
    """Of a node in postorder, where the one past the end stands for a parent of the roots."""
    children, child = [], node - 1
    while child > (node - len(nodes[node]) if node < len(nodes) else -1):
        children.append(child)
        child -= len(nodes[child])
    return children[::-1]


@dataclass(frozen=True)
class EditScript:
    cost: float  # never normalised
    mapping: list[tuple[int, int]]  # (node of A, node of B), for the nodes that are kept
    operations: list[Operation]  # renames and deletes in A's preorder, then inserts in B's
    a: Numbered = field(repr=False, compare=False)
    b: Numbered = field(repr=False, compare=False)
    measure: Distance = field(repr=False, compare=False)

    def apply(self, a: Any) -> Tree | Forest:
        """Carry out the operations. For sentences this gives ``measure.trees([b])[0]``."""
        start = Numbered.of(self.measure, a)
        if start.item != self.a.item:
            raise ValueError("this script was made for another tree")
        becomes = dict(self.mapping)
        changes = {op.source: op for op in self.operations if op.kind != "insert"}
        contents: dict[int, tuple[Hashable, float | None]] = {}  # by node of B
        below: dict[int, list[int]] = {}
        kept: list[tuple[int, int]] = []  # (place in postorder, node of B), without a parent yet
        for place, (node, number) in enumerate(zip(start.nodes, self.a.numbers, strict=True)):
            change = changes.get(number)
            if change is None or change.kind == "rename":
                target, children = becomes[number], []
                while kept and kept[-1][0] > place - len(node):
                    children.append(kept.pop()[1])
                contents[target] = (
                    (change.new, change.weight) if change else (node.label, node.weight)
                )
                below[target] = children[::-1]
                kept.append((place, target))
        below[-1] = [target for _, target in kept]
        for op in self.operations:
            if op.kind == "insert" and op.target is not None:
                adopted = slice(op.position, op.position + op.adopts)
                contents[op.target], below[op.target] = (
                    (op.new, op.weight),
                    below[op.parent][adopted],
                )
                below[op.parent][adopted] = [op.target]

        order, built = list(below[-1]), dict[int, Tree]()
        for target in order:
            order += below[target]
        for target in reversed(order):
            label, weight = contents[target]
            built[target] = Tree(label, [built[child] for child in below[target]], weight)
        roots = [built[target] for target in below[-1]]
        return roots[0] if len(roots) == 1 else Forest(roots)

    def __str__(self) -> str:
        from .draw.text import side_by_side

        return side_by_side(self)

    def _repr_svg_(self) -> str | None:
        from .draw.svg import MOST_NODES, script_svg

        return script_svg(self) if len(self.a.nodes) + len(self.b.nodes) <= MOST_NODES else None


def edit_script(a: Any, b: Any, measure: Distance | None = None) -> EditScript:
    """A cheapest way to turn ``a`` into ``b``. Free renames that change nothing are left out."""
    measure = as_distance(measure)
    first, second = Numbered.of(measure, a), Numbered.of(measure, b)
    inputs = measure._inputs([first.item], [second.item], paired=True)
    partners, a_costs, b_costs = map_nodes(measure._routine(inputs))
    mapping, operations = [], []
    for v in first.preorder:
        old, number = first.nodes[v], first.numbers[v]
        if partners[v] < 0:
            operations.append(Operation("delete", a_costs[v], number, old=old.label))
            continue
        new, target = second.nodes[partners[v]], second.numbers[partners[v]]
        mapping.append((number, target))
        if a_costs[v] or (old.label, old.weight) != (new.label, new.weight):
            change = old.label, new.label, new.weight
            operations.append(Operation("rename", a_costs[v], number, target, *change))
    operations += _inserts(second, set(partners), b_costs)
    cost = math.fsum(operation.cost for operation in operations)
    return EditScript(cost, mapping, operations, first, second, measure)


def _inserts(b: Numbered, mapped: set[int], costs: list[float]) -> Iterator[Operation]:
    """In preorder, a new node's parent and left siblings are all in place before it."""
    n = len(b.nodes)
    highest_kept, places = [0] * n, [(0, 0)] * n
    for w in range(n + 1):
        children = _children(b.nodes, w)
        for position, child in enumerate(children):
            places[child] = b.numbers[w] if w < n else -1, position
        if w < n:
            highest_kept[w] = 1 if w in mapped else sum(highest_kept[child] for child in children)
    for w in b.preorder:
        if w not in mapped:
            node, where = b.nodes[w], (*places[w], highest_kept[w])
            yield Operation(
                "insert", costs[w], None, b.numbers[w], None, node.label, node.weight, *where
            )
