"""The distance from a pattern to the part of a tree that is most like it."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, partial
from typing import Any, Final

import numpy as np
from numpy.typing import ArrayLike

from .._util.arrays import Floats
from .._util.public import public
from ..corpus import Corpus, relabelled
from ..engine.inputs import Inputs, Labels
from ..engine.measure import Vectorized
from ..tree import Forest, Tree, from_postorder
from ..tree.flat import Flat
from .costs import Costs
from .mapping import NodeMapping, map_nodes
from .measure import Arranged, EditDistance, ScriptMeasure, check_costs
from .planner import EditCollection, EditPlanner
from .simd import instruction_set


class Wildcard(Enum):
    """The label ``ANY``. In a pattern it matches one node, whatever its label."""

    ANY = "*"

    def __str__(self) -> str:
        return self.value

    def __repr__(self) -> str:
        return "ANY"

    def __reduce_ex__(self, protocol: object) -> Any:
        return "ANY"


Wildcard.__module__ = "treekern"  # where pickles look for ANY
ANY: Final = Wildcard.ANY


@public()
@dataclass(frozen=True)
class PatternDistance(ScriptMeasure):
    """The edit distance from a pattern to the part of a tree that is most like it.

    That part is any subtree, less any complete subtrees below its root, which are dropped for
    free. So the distance is 0 exactly when the pattern occurs in the tree, with its parent-child
    links and its order. A node labelled ``treekern.ANY`` matches any one node. The pattern comes
    first: it is the query of ``within`` and ``nearest``, and the row of ``cdist``.

    Parameters
    ----------
    delete : float or callable, default 1
        The cost of a node of the pattern that the tree lacks. A function is asked about ``ANY``
        too.
    insert : float or callable, default 1
        The cost of a node of the tree that comes between a pattern's node and its parent.
    rename : float, callable or Vectorized, default 1
        The cost of another label, as in ``EditDistance``. A function is not asked about ``ANY``.

    Raises
    ------
    ValueError
        If a cost is negative, infinite or NaN.
    TypeError
        If a cost is neither a number nor a function.

    Examples
    --------
    >>> X = ["(S (NP she) (VP (V saw) (NP it)))", "(S (NP it) (VP (V rained)))"]
    >>> tk.cdist(["(VP V NP)"], X, tk.PatternDistance())
    array([[0., 1.]])

    A script tells where the match is:

    >>> pattern = tk.PatternDistance.parse("(V *)")
    >>> tk.edit_script(pattern, X[1], tk.PatternDistance()).mapping
    [(0, 4), (1, 5)]
    """

    delete: float | Callable[[Any], float] = 1
    insert: float | Callable[[Any], float] = 1
    rename: float | Callable[[Any, Any], float] | Vectorized = 1

    symmetric = False

    def __post_init__(self) -> None:
        check_costs(self)

    @staticmethod
    def parse(text: str, wildcard: str = "*") -> Tree | Forest:
        """Read a pattern in curly or Penn brackets.

        Parameters
        ----------
        text : str
            The pattern.
        wildcard : str, default "*"
            The label that stands for ``ANY``.

        Returns
        -------
        Tree or Forest

        Examples
        --------
        >>> tk.PatternDistance.parse("(V *)")
        Tree('V', [Tree(ANY)])
        """
        return relabelled(Corpus([text]), lambda label: ANY if label == wildcard else label)[0]

    def _scoring(self, labels: Labels) -> Costs:
        vocabulary = labels.vocabulary
        wildcard = next((k for k in labels.row_labels.tolist() if vocabulary[k] is ANY), -1)
        delete, insert, rename = self.delete, self.insert, self.rename
        if callable(delete) or callable(insert) or callable(rename):
            rename = self._with_wildcards() if callable(rename) else rename
            return Costs.by_label(labels, delete, insert, rename, False).for_patterns(wildcard)
        return Costs.constant(delete, insert, rename, False).for_patterns(wildcard)

    def _with_wildcards(self) -> Callable[[Any, Any], float]:
        """The cost of renaming, as a function that knows ``ANY``."""
        rename = self.rename
        if isinstance(rename, Vectorized):
            return Vectorized(partial(_rename_many, rename.function))
        if callable(rename):
            return lambda old, new: 0.0 if old is ANY else rename(old, new)
        return lambda old, new: 0.0 if old is ANY or old == new else rename

    def _align(self, a: Any, b: Any) -> tuple[Arranged, Arranged, NodeMapping]:
        """The second tree is the matched part alone, which is an ordinary edit distance away."""
        pattern, tree = self._item(a), self._item(b)
        part, numbers = _matched_part(tree, map_nodes(self, pattern, tree))
        wild = any(node.label is ANY for node in pattern.preorder())
        plain = EditDistance(
            self.delete, self.insert, self._with_wildcards() if wild else self.rename
        )
        return (pattern, None), (part, numbers), map_nodes(plain, pattern, part)

    def _collection(self, flat: Flat) -> EditCollection:
        return EditCollection(flat)

    def _planner(self, inputs: Inputs) -> PatternPlanner:
        return PatternPlanner(inputs, self._scoring(inputs))

    def _rounding(self) -> str:
        return instruction_set()


class PatternPlanner(EditPlanner):
    """The trees are always in the lanes. csrc/program.hpp says what their gains count against."""

    @cached_property
    def _totals(self) -> tuple[Floats, Floats]:
        inserts = np.where(self.columns.sizes > 0, self.costs.most_insert, 0.0)
        return self.costs.totals(self.rows.items, False), inserts

    def _is_quicker_transposed(self, row_work: Floats, column_work: Floats) -> bool:
        return False


def _rename_many(
    function: Callable[[list[Any], list[Any]], ArrayLike], old: list[Any], new: list[Any]
) -> ArrayLike:
    wild = [place for place, label in enumerate(old) if label is ANY]
    if not wild:
        return function(old, new)
    others = [label for label in old if label is not ANY]
    return np.insert(function(others, new) if others else np.empty((0, len(new))), wild, 0, axis=0)


def _matched_part(tree: Tree | Forest, found: NodeMapping) -> tuple[Tree | Forest, list[int]]:
    """The nodes that were not dropped, and their numbers in the whole tree."""
    nodes, numbers, sizes, counts = [], [], [], [0]  # counts: the kept nodes before each place
    for node, cost, number in zip(tree.postorder(), found.b_costs, found.b_preorder, strict=True):
        counts.append(counts[-1] + (not math.isnan(cost)))
        if not math.isnan(cost):
            nodes.append(node)
            numbers.append(number)
            sizes.append(counts[-1] - counts[-1 - len(node)])
    labels, weights = [node.label for node in nodes], [node.weight for node in nodes]
    return from_postorder(labels, sizes, weights), numbers
