from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from ..._util.docstrings import fill_docstring
from .helpers import ChainedValue


class Config:
    """The costs for ``APTED``: 1 for each edit, by ``node.name``. Override what you need.

    Attributes
    ----------
    valuecls : type, default int
        The type of a distance.

    Examples
    --------
    >>> from treekern.compat.apted import APTED, Config
    >>> from treekern.compat.apted.helpers import Tree
    >>> class IgnoreCase(Config):
    ...     def rename(self, node1, node2):
    ...         return int(node1.name.lower() != node2.name.lower())
    >>> a, b, config = Tree("a", Tree("x")), Tree("A"), IgnoreCase()
    >>> APTED(a, b, config).compute_edit_distance()
    1
    >>> config.delete(a), config.insert(b), config.rename(a, b), config.mapping_cost([(a, None)])
    (1, 1, 0, 1)
    >>> config.children(a), config.cost_key(a)
    ([{x}], None)
    """

    valuecls: Any = int

    def delete(self, node: Any) -> Any:
        """Give the cost of deleting a node.

        Parameters
        ----------
        node : object
            A node of the first tree.

        Returns
        -------
        number
            Finite and not negative.
        """
        return 1

    def insert(self, node: Any) -> Any:
        """Give the cost of inserting a node.

        Parameters
        ----------
        node : object
            A node of the second tree.

        Returns
        -------
        number
            Finite and not negative.
        """
        return 1

    def rename(self, node1: Any, node2: Any) -> Any:
        """Give the cost of turning one node into another.

        Parameters
        ----------
        node1, node2 : object
            A node of each tree.

        Returns
        -------
        number
            Not negative. Infinity forbids the rename.
        """
        return int(node1.name != node2.name)

    def cost_key(self, node: Any) -> Hashable:
        """Tell which nodes have the same costs, to save calls. apted itself has no such method.

        Parameters
        ----------
        node : object
            A node of either tree.

        Returns
        -------
        hashable or None
            Nodes that give one value, other than None, are asked about once.
        """
        return None

    def children(self, node: Any) -> Any:
        """Find a node's children.

        Parameters
        ----------
        node : object
            A node of either tree.

        Returns
        -------
        list
            Its children, in order.
        """
        return getattr(node, "children", [])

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
        total = 0 if self.valuecls is ChainedValue else self.valuecls()
        for old, new in mapping:
            if old is None or new is None:
                total += self.insert(new) if old is None else self.delete(old)
            else:
                total += self.rename(old, new)
        return total


class PerEditOperationConfig(Config):
    """A ``Config`` with one fixed cost for each kind of edit.

    Parameters
    ----------
    del_cost, ins_cost, ren_cost : number
        The costs of deleting a node, inserting one, and changing a name to another.

    Examples
    --------
    >>> from treekern.compat.apted import APTED, PerEditOperationConfig
    >>> from treekern.compat.apted.helpers import Tree
    >>> APTED(Tree("a"), Tree("b"), PerEditOperationConfig(1, 1, 0.5)).compute_edit_distance()
    0.5
    """

    def __init__(self, del_cost: Any, ins_cost: Any, ren_cost: Any) -> None:
        self.del_cost, self.ins_cost, self.ren_cost = del_cost, ins_cost, ren_cost

    def delete(self, node: Any) -> Any:
        return self.del_cost

    def insert(self, node: Any) -> Any:
        return self.ins_cost

    def rename(self, node1: Any, node2: Any) -> Any:
        return self.ren_cost if node1.name != node2.name else 0


def meta_chained_config(config_cls: type) -> type:
    """A subclass whose distances are ``ChainedValue`` objects."""
    return type("ChainedConfig", (config_cls,), {"valuecls": ChainedValue})
