from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from functools import cached_property
from typing import Any

import numpy as np

from ..._util.docstrings import fill_docstring
from ..comparison import ByAsking, ByLabels, Comparison, Walked
from .config import Config, PerEditOperationConfig
from .helpers import ChainedValue

# As they are now: a caller may patch the classes themselves.
_COSTS, _NO_KEY = ("delete", "insert", "rename"), Config.cost_key
_UNIT, _CONSTANT = ([getattr(c, name) for name in _COSTS] for c in (Config, PerEditOperationConfig))


class APTED:
    """The edit distance between two trees, with the interface of the ``apted`` package.

    Parameters
    ----------
    tree1, tree2 : object
        The roots. By default, a node is any object with a ``name`` and ``children``.
    config : Config, optional
        The costs, and how to find a node's children. By default every edit costs 1.
    spf : object, optional
        Ignored, as treekern chooses its own algorithm.

    Examples
    --------
    >>> from treekern.compat.apted import APTED
    >>> from treekern.compat.apted.helpers import Tree
    >>> apted = APTED(Tree.from_text("{a{b}}"), Tree.from_text("{a}"))
    >>> apted.compute_edit_distance(), apted.compute_edit_distance_spf_test(0)
    (1, 1)
    >>> apted.compute_edit_mapping()
    [({a{b}}, {a}), ({b}, None)]
    >>> apted.mapping_cost(apted.compute_edit_mapping())
    1
    """

    def __init__(self, tree1: Any, tree2: Any, config: Any = None, spf: Any = None) -> None:
        self.config = Config() if config is None else config
        self._trees = [Walked.of([tree], self.config.children) for tree in (tree1, tree2)]
        self.result: Any = None
        self.mapping: list[tuple[Any, Any]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_comparison"}

    @cached_property
    def _comparison(self) -> Comparison:
        config, (a, b) = self.config, self._trees
        if (constants := _constant_costs(config)) is not None:
            names = [node.name for node in a.nodes], [node.name for node in b.nodes]
            with suppress(TypeError, ValueError):  # such as unhashable names, or an infinite cost
                return ByLabels(a, b, names, constants)
        key = getattr(config, "cost_key", None)
        key = None if getattr(key, "__func__", None) is _NO_KEY else key
        return ByAsking(a, b, (config.delete, config.insert, config.rename), key)

    @fill_docstring
    def compute_edit_distance(self) -> Any:
        """Compute the least total cost of the edits that turn the first tree into the second.

        Returns
        -------
        number
            An ``int`` if the costs are, unless the config's ``valuecls`` asks for another type.

        Raises
        ------
        $callback errors
        """
        if self.result is None:
            comparison, kind = self._comparison, getattr(self.config, "valuecls", int)
            plain = all(issubclass(k, int | float | np.number | np.bool_) for k in comparison.kinds)
            if kind in (int, float) and plain and (value := comparison.distance()) < 2**53:
                self.result = int(value) if comparison.integral and kind is int else value
            else:  # add up the caller's own numbers
                mapping = self.compute_edit_mapping()
                total = self.mapping_cost(mapping)
                self.result = ChainedValue(total, mapping) if kind is ChainedValue else total
        return self.result

    def compute_edit_distance_spf_test(self, spf_type: int) -> Any:
        """Do the same as ``compute_edit_distance``. apted's own tests call this.

        Parameters
        ----------
        spf_type : int
            Ignored.

        Returns
        -------
        number
            The distance.
        """
        return self.compute_edit_distance()

    @fill_docstring
    def compute_edit_mapping(self) -> list[tuple[Any, Any]]:
        """Find which node becomes which, in a cheapest way to edit the first tree.

        Returns
        -------
        list of tuple
            Pairs of your nodes, as apted chooses and orders them. None stands for the missing side
            of a deletion or an insertion.

        Raises
        ------
        $callback errors
        """
        if self.mapping is None:
            self.mapping = [(old, new) for old, new, _ in self._comparison.node_pairs(defer=True)]
        return self.mapping

    @fill_docstring
    def mapping_cost(self, mapping: Iterable[tuple[Any, Any]]) -> Any:
        """Add up the costs of a mapping.

        Parameters
        ----------
        $mapping

        Returns
        -------
        number
            The total cost.
        """
        return self.config.mapping_cost(mapping)


def _constant_costs(config: Any) -> tuple[Any, Any, Any] | None:
    methods = [getattr(getattr(config, name), "__func__", None) for name in _COSTS]
    if methods == _UNIT:
        return 1, 1, 1
    return (config.del_cost, config.ins_cost, config.ren_cost) if methods == _CONSTANT else None
