from __future__ import annotations

from collections.abc import Hashable, Iterable
from typing import Any

from .helpers import ChainedValue


class Config:
    """Unit costs on ``node.name``. Subclasses override what they need."""

    valuecls: Any = int

    def delete(self, node: Any) -> Any:
        return 1

    def insert(self, node: Any) -> Any:
        return 1

    def rename(self, node1: Any, node2: Any) -> Any:
        return int(node1.name != node2.name)

    def cost_key(self, node: Any) -> Hashable:
        """Nodes that return one value, other than None, are asked about once."""
        return None

    def children(self, node: Any) -> Any:
        return getattr(node, "children", [])

    def mapping_cost(self, mapping: Iterable[tuple[Any, Any]]) -> Any:
        total = 0 if self.valuecls is ChainedValue else self.valuecls()
        for old, new in mapping:
            if old is None or new is None:
                total += self.insert(new) if old is None else self.delete(old)
            else:
                total += self.rename(old, new)
        return total


class PerEditOperationConfig(Config):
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
