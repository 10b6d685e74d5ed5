"""The operations behind an edit distance."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .._util.docstrings import fill_docstring
from .._util.public import public
from ..draw.marks import Lines, Marked
from ..engine.custom import MeasureLike
from ..tree import Forest, Tree
from ..tree.origins import Place, origins_and_lines
from .measure import UNIT_COSTS, ScriptMeasure, as_distance
from .operation import Operation

_PICKLE_VERSION = 2


@dataclass(frozen=True)
class Numbered:
    """An item as a measure compares it, with its nodes listed in postorder."""

    item: Tree | Forest
    nodes: list[Tree]
    numbers: Sequence[int]  # by which a script names each
    preorder: list[int]

    @staticmethod
    def of(item: Tree | Forest, numbers: list[int] | None, places: list[int]) -> Numbered:
        """``places`` has each node's place in preorder."""
        preorder = sorted(range(len(places)), key=places.__getitem__)
        return Numbered(item, list(item.postorder()), numbers or places, preorder)


def _children(nodes: list[Tree], node: int) -> list[int]:
    """Of a node in postorder, where the one past the end stands for a parent of the roots."""
    children, child = [], node - 1
    while child > (node - len(nodes[node]) if node < len(nodes) else -1):
        children.append(child)
        child -= len(nodes[child])
    return children[::-1]


@fill_docstring
@public()
class EditScript:
    """A cheapest way to turn tree A into tree B, as ``edit_script`` returns it.

    Printing a script shows the two trees side by side, and Jupyter draws them. Both fold what
    is unchanged in large trees; ``to_text`` and ``to_svg`` can show everything.

    Parameters
    ----------
    $a, b
    measure : EditDistance, UnorderedDistance, PatternDistance or ja.SentenceDistance
        The costs.

    Attributes
    ----------
    mapping : list of (int, int)
        The node of A and the node of B, for each node that is kept or renamed. Nodes are
        numbered as in ``Operation``.

    Examples
    --------
    >>> script = tk.edit_script("{a{b}{c}}", "{a{c}}")
    >>> script.cost, script.mapping
    (1.0, [(0, 0), (2, 1)])
    """

    _given: tuple[Any, Any] = (None, None)  # A and B, which a pickle does not keep

    def __init__(self, a: Any, b: Any, measure: MeasureLike) -> None:
        given, measure = measure, measure if measure is UNIT_COSTS else as_distance(measure)
        if not isinstance(measure, ScriptMeasure):
            raise TypeError(f"a script needs the costs of an edit distance, which {given!r} hides")
        self.measure, self._given = measure, (a, b)
        first, second, self._found = measure._align(a, b)
        self._arranged = first, second
        self.mapping = self._found.pairs(first[1], second[1])

    @cached_property
    def cost(self) -> float:
        """The distance, never normalised."""
        kept = set(self._found.partners)
        inserts = (cost for node, cost in enumerate(self._found.b_costs) if node not in kept)
        return math.fsum([*self._found.a_costs, *inserts])

    @cached_property
    def operations(self) -> list[Operation]:
        """Renames and deletes in A's preorder, then inserts in B's."""
        partners, (a, b) = self._found.partners, self._sides
        changes = _changes(a, b, partners, self._found.a_costs)
        operations = [*changes, *_inserts(b, set(partners), self._found.b_costs)]
        in_a, in_b = self._places()
        for op in operations if in_a or in_b else ():
            filled = vars(op)  # as an operation is frozen
            if in_a and op.source is not None:
                filled["source_origin"], filled["source_line"] = in_a[op.source]
            if in_b and op.target is not None:
                filled["target_origin"], filled["target_line"] = in_b[op.target]
        return operations

    def _places(self) -> tuple[list[Place], list[Place]]:
        """By number, from the trees as given: a measure may rearrange or cut those it compares."""
        return origins_and_lines(self._given[0]), origins_and_lines(self._given[1])

    @cached_property
    def _sides(self) -> tuple[Numbered, Numbered]:
        (a, b), found = self._arranged, self._found
        return Numbered.of(*a, found.a_preorder), Numbered.of(*b, found.b_preorder)

    def apply(self, a: Any) -> Tree | Forest:
        """Carry out the operations on tree A.

        Parameters
        ----------
        a : Tree, Forest or str
            The first of the two trees that the script was made for.

        Returns
        -------
        Tree or Forest
            Tree B, as the measure sees it: with its children in A's order for an unordered
            distance, only the matched part for a pattern, and ``measure.trees([b])[0]`` for
            Japanese sentences.

        Raises
        ------
        ValueError
            If the script was made for another tree.

        Examples
        --------
        >>> print(tk.edit_script("{a{b}}", "{a{x{b}}}").apply("{a{b}}"))
        {a{x{b}}}
        """
        start = self._sides[0]
        if self.measure._arranged(a)[0] != start.item:
            raise ValueError("this script was made for another tree")
        becomes = dict(self.mapping)
        changes = {op.source: op for op in self.operations if op.kind != "insert"}
        contents: dict[int, tuple[Hashable, float | None]] = {}  # by node of B
        below: dict[int, list[int]] = {}
        kept: list[tuple[int, int]] = []  # (place in postorder, node of B), without a parent yet
        for place, (node, number) in enumerate(zip(start.nodes, start.numbers, strict=True)):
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

    def marked(self) -> tuple[Marked, Marked]:
        """Tell what happens to each node, for drawing the two trees.

        Returns
        -------
        a, b : tuple
            For each side, its roots, and the kind of operation on each node in preorder, with
            None for a node that stays as it is.

        Examples
        --------
        >>> (roots, kinds), _ = tk.edit_script("{a{b}}", "{a}").marked()
        >>> kinds
        [None, 'delete']
        """
        sources = {operation.source: operation.kind for operation in self.operations}
        targets = {operation.target: operation.kind for operation in self.operations}
        a, b = (
            Marked(side.item.trees, [kinds.get(side.numbers[node]) for node in side.preorder])
            for side, kinds in zip(self._sides, (sources, targets), strict=True)
        )
        return a, b

    def to_text(self, *, fold: bool = True, colour: bool = False) -> str:
        """Show the two trees side by side, with the source's lines where origins have them.

        Parameters
        ----------
        fold : bool, default True
            Whether unchanged subtrees are summed up in one row, if there would be over 40 rows.
            The edits and the nodes above them are always shown.
        colour : bool, default False
            Whether the edits are coloured for a terminal.

        Returns
        -------
        str
            A row is marked ``-`` if deleted, ``+`` if inserted and ``~`` if renamed.

        Examples
        --------
        >>> script = tk.edit_script(tk.from_json([0] * 99 + [1]), tk.from_json([0] * 99 + [2]))
        >>> print(script.to_text())
        []                             []
        ├─0                            ├─0
        ├─… 97 subtrees (97 nodes)     ├─… 97 subtrees (97 nodes)
        ├─0                            ├─0
        └─1                         ~  └─2
        >>> len(script.to_text(fold=False).splitlines())
        101
        """
        from ..draw.text import side_by_side

        return side_by_side(*self._picture(fold), colour=colour)

    def to_svg(self, *, fold: bool = True) -> str:
        """Draw the two trees, with the source's line on each edit where origins have it.

        Parameters
        ----------
        fold : bool, default True
            Whether unchanged subtrees are summed up, as in ``to_text``.

        Returns
        -------
        str
            An SVG document.

        Examples
        --------
        >>> tk.edit_script("{a{b}}", "{a}").to_svg()[:4]
        '<svg'
        """
        from ..draw.svg import script_svg

        a, b, lines = self._picture(fold)
        return script_svg(a, b, self.cost, lines)

    def _picture(self, fold: bool) -> tuple[Marked, Marked, tuple[Lines, Lines]]:
        from ..draw.fold import fold_unchanged

        a, b = (
            [known[side.numbers[node]].line for node in side.preorder] if known else []
            for side, known in zip(self._sides, self._places(), strict=True)
        )
        return fold_unchanged(*self.marked(), (a, b)) if fold else (*self.marked(), (a, b))

    def __str__(self) -> str:
        return self.to_text()

    def _repr_svg_(self) -> str | None:
        from ..draw.svg import MOST_NODES, script_svg

        a, b, lines = self._picture(fold=True)
        too_large = len(a.kinds) + len(b.kinds) > MOST_NODES
        return None if too_large else script_svg(a, b, self.cost, lines)

    def __repr__(self) -> str:
        return f"EditScript(cost={self.cost}, mapping={self.mapping}, operations={self.operations})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, EditScript):
            return NotImplemented
        return (self.mapping, self.operations) == (other.mapping, other.operations)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: getattr(self, name) for name in ("cost", "mapping", "operations", "measure")}
        sides = [(side.item, side.numbers, side.preorder) for side in self._sides]
        return {"version": _PICKLE_VERSION, "sides": sides, **state}

    def __setstate__(self, state: dict[str, Any]) -> None:
        version = state.pop("version", 1)
        if version > _PICKLE_VERSION:
            raise ValueError(f"this script was pickled in format {version}; upgrade treekern")
        if version == 1:
            sides = [state.pop("a"), state.pop("b")]
        else:
            sides = [Numbered(x, list(x.postorder()), *rest) for x, *rest in state.pop("sides")]
        vars(self).update(state, _sides=tuple(sides))


@fill_docstring
def edit_script(a: Any, b: Any, measure: ScriptMeasure | None = None) -> EditScript:
    """Find a cheapest list of edits that turns ``a`` into ``b``.

    Parameters
    ----------
    $a, b
    measure : EditDistance, UnorderedDistance, PatternDistance or ja.SentenceDistance, optional
        The costs. By default every edit costs 1, and order counts.

    Returns
    -------
    EditScript
        The ``operations``, their ``cost``, and the ``mapping`` between the nodes. Free renames
        that change nothing are left out.

    Raises
    ------
    TypeError
        If the measure is a kernel or computes its own values, as it then has no edits.
    ValueError
        If a string is not a tree, or a cost is negative or not finite.

    Examples
    --------
    >>> for operation in tk.edit_script("{a{b}{c}}", "{x{c}}").operations:
    ...     print(operation)
    rename 'a' (node 0 of A) to 'x'
    delete 'b' (node 1 of A)
    """
    return EditScript(a, b, UNIT_COSTS if measure is None else measure)


def _changes(
    a: Numbered, b: Numbered, partners: list[int], costs: list[float]
) -> Iterator[Operation]:
    for v in a.preorder:
        old, source, w = a.nodes[v], a.numbers[v], partners[v]
        if w < 0:
            yield Operation(kind="delete", cost=costs[v], source=source, old=old.label)
        elif costs[v] or (old.label, old.weight) != (b.nodes[w].label, b.nodes[w].weight):
            yield Operation(
                kind="rename",
                cost=costs[v],
                source=source,
                target=b.numbers[w],
                old=old.label,
                new=b.nodes[w].label,
                weight=b.nodes[w].weight,
            )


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
            yield Operation(
                kind="insert",
                cost=costs[w],
                target=b.numbers[w],
                new=b.nodes[w].label,
                weight=b.nodes[w].weight,
                parent=places[w][0],
                position=places[w][1],
                adopts=highest_kept[w],
            )
