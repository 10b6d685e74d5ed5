from collections.abc import Sequence
from typing import Any

from .._util.arrays import Floats
from ..engine.inputs import Labels
from ..engine.scorer import Scoring
from ..tree.items import Items
from .tables import Table

FULL_TABLE: int

class Costs(Scoring):
    table: Table | None
    table_for: object
    traits: Any
    least_indel: float
    least_rename: float
    most_remove: float
    most_insert: float
    most_indel: float
    unit: float
    integral: bool
    normalize: bool
    @staticmethod
    def constant(delete: float, insert: float, rename: float, normalize: bool) -> Costs: ...
    @staticmethod
    def by_label(
        labels: Labels, delete: Any, insert: Any, rename: Any, normalize: bool
    ) -> Costs: ...
    @staticmethod
    def by_traits(vocabulary: Sequence[Any], traits: Any, normalize: bool) -> Costs: ...
    def for_patterns(self, wildcard: int) -> Costs: ...
    def totals(self, items: Items, inserted: bool) -> Floats: ...
