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
    """The probability of each rule given its parent's label, for ``InformationKernel``.

    A rule is a tuple of a node's label and its children's labels. This is a read-only mapping
    in which any rule can be looked up, seen or not. ``fit`` makes one from trees.

    Parameters
    ----------
    counts : mapping
        How often each rule occurs.
    smoothing : float, default 0.5
        Added to the count of each of a parent's rules, and of one more, which stands for any
        unseen rule. Under an unseen parent, a rule competes with all rules.

    Raises
    ------
    ValueError
        If there are no rules, a count is negative or not finite, or ``smoothing`` is not above 0.

    Examples
    --------
    >>> p = tk.RuleProbabilities({("S", "NP", "VP"): 3}, smoothing=1)
    >>> p["S", "NP", "VP"], p["S", "VP"]
    (0.8, 0.2)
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
        """Count the rules of a collection of trees.

        Parameters
        ----------
        trees : iterable of trees
            The collection to count.
        smoothing : float, default 0.5
            Added to every count, so that an unseen rule has a probability above 0.

        Returns
        -------
        RuleProbabilities
            The smoothed probabilities.

        Raises
        ------
        ValueError
            If no tree has a node with children, or ``smoothing`` is not above 0.

        Examples
        --------
        >>> dict(tk.RuleProbabilities.fit(["(A a)", "(A a)", "(B b c)"], smoothing=1))["A", "a"]
        0.75
        """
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
