"""Probabilities of rules, for the information kernel."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from .._util.arrays import Floats
from .._util.checks import check_number
from .._util.public import public
from ..corpus import Corpus
from ..tree import TreeLike
from ..tree.items import Items
from .numbering import number_rules

Rule: TypeAlias = tuple[Any, ...]  # a node's label, then its children's labels

_PICKLE_VERSION = 1


@public()
class RuleProbabilities(Mapping[Rule, float]):
    """p(rule | parent label), from counts. Any rule can be looked up, seen or not.

    Each of a parent's rules gets ``smoothing`` added to its count, and so does one more, which
    stands for any unseen rule. Under an unseen parent, a rule competes with all rules.
    """

    def __init__(self, counts: Mapping[Rule, float], smoothing: float = 0.5) -> None:
        check_number("smoothing", smoothing, zero=False)
        if not counts:
            raise ValueError("there are no rules to count: no tree has a node with children")
        self._counts, self._smoothing = dict(counts), smoothing
        totals: dict[Hashable, float] = {}
        for rule, count in self._counts.items():
            if not 0 <= count < math.inf:
                raise ValueError(f"the count of {rule!r} must be finite and not negative")
            totals[rule[0]] = totals.get(rule[0], smoothing) + count + smoothing
        self._totals = totals
        self._grand_total = math.fsum(self._counts.values()) + smoothing * (len(counts) + 1)

    @classmethod
    def fit(cls, trees: Iterable[TreeLike], smoothing: float = 0.5) -> RuleProbabilities:
        numbers, rules = number_rules(Items(Corpus(trees)._flat))
        counts = np.bincount(numbers[numbers >= 0]).tolist()
        return cls(dict(zip(rules, counts, strict=True)), smoothing)

    def __getitem__(self, rule: Rule) -> float:
        count = self._counts.get(rule, 0) + self._smoothing
        return count / self._totals.get(rule[0], self._grand_total)

    def __contains__(self, rule: object) -> bool:
        return rule in self._counts

    def __iter__(self) -> Iterator[Rule]:
        return iter(self._counts)

    def __len__(self) -> int:
        return len(self._counts)

    def __repr__(self) -> str:
        return f"<RuleProbabilities of {len(self):,} rules>"

    def __reduce__(self) -> tuple[Any, ...]:
        return RuleProbabilities._restore, (_PICKLE_VERSION, self._counts, self._smoothing)

    @classmethod
    def _restore(cls, version: int, *state: Any) -> RuleProbabilities:
        if version != _PICKLE_VERSION:
            raise ValueError(f"these probabilities are in format {version}; upgrade treekern")
        return cls(*state)


_unpickle = RuleProbabilities._restore  # the name in the pickles of 0.1.0


def check_probabilities(probabilities: object) -> dict[Rule, float]:
    """A private copy of a user's table."""
    if not isinstance(probabilities, Mapping):
        raise TypeError(
            "probabilities must be a dict of rules, RuleProbabilities.fit(trees) or None, "
            f"not {type(probabilities).__name__}"
        )
    for rule, probability in probabilities.items():
        if not isinstance(rule, tuple) or len(rule) < 2:
            raise ValueError(f"a rule is a tuple such as ('S', 'N', 'VP'), unlike {rule!r}")
        check_number(f"the probability of {rule!r}", probability, most=1, zero=False)
    return dict(probabilities)


def rule_bits(items: Items, probabilities: Mapping[Rule, float]) -> Floats:
    """Each node's -log2 p, and 0 for a leaf."""
    numbers, rules = number_rules(items)
    try:
        bits = [abs(math.log2(probabilities[rule])) for rule in rules]
    except KeyError as error:
        raise ValueError(
            f"no probability is given for the rule {error.args[0]!r}; add it, or use "
            "RuleProbabilities.fit, which covers unseen rules"
        ) from None
    return np.array([*bits, 0.0]).take(numbers)
