"""The edit distance between trees whose labels hold strings. ``string_costs`` has the costs."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .._util.arrays import Floats
from ..engine.inputs import Collection, Inputs
from ..engine.measure import Vectorized
from ..engine.paired import score_pairs
from .costs import Costs
from .measure import EditDistance, ScriptMeasure
from .string_costs import StringCosts, flat_of
from .unordered import UnorderedDistance


@dataclass(frozen=True)
class StringLabels:
    """Which costs the labels have, and whether the order of children counts."""

    relative: bool
    ordered: bool = True

    def measure(self, plain: Callable[[Any], Any]) -> ScriptMeasure:
        """The same costs for an edit script. ``plain`` gives a label's (kind, string)."""

        def indel(label: Any) -> float:
            return StringCosts([plain(label)], self.relative).indels()[0]

        def renames(old: list[Any], new: list[Any]) -> Floats:
            return StringCosts(map(plain, old + new), self.relative).renames(len(old))

        kind = EditDistance if self.ordered else UnorderedDistance
        return kind(indel, indel, Vectorized(renames))


def pair_distances(
    trees: Sequence[Any], strings: StringLabels | None, workers: int | None
) -> Floats:
    """From the first tree to the second, the third to the fourth, and so on.

    Each has a list of ``labels`` and one of ``sizes``, in postorder. Without ``strings``, every
    edit costs 1.
    """
    both = Collection(flat_of(trees))
    scoring = (
        Costs.constant(1, 1, 1, False)
        if strings is None
        else StringCosts(both.flat.vocabulary, strings.relative, strings.ordered)
    )
    firsts = np.arange(0, len(trees), 2, dtype=np.int64)
    return score_pairs(Inputs(both, both, paired=True), scoring, firsts, firsts + 1, workers)
