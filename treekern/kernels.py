"""Tree kernels: each sums D(a, b) over all pairs of nodes. docs/kernels.md has the formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike

from ._core.arrays import Floats, Int32s
from ._core.recursions import Recursion
from ._core.subtrees import number_components, number_rules, number_subtrees
from .corpus import Flat, join
from .engine.inputs import Inputs
from .engine.kernel import KernelRoutine, Matching
from .engine.matrix import Options
from .engine.similarity import similar_labels
from .measure import Measure, check_choice, check_number
from .probabilities import Rule, RuleProbabilities, check_probabilities, rule_bits
from .tree import TreeLike, as_item


class Kernel(Measure):
    """A measure that is large for similar trees. Call it on a pair, or pass it to ``gram``.

    ``normalize`` gives K(x, y) / sqrt(K(x, x) K(y, y)), and 0 where a self-kernel is 0.
    """

    decay: float
    normalize: bool

    def __post_init__(self) -> None:
        check_number("decay", self.decay, most=1, zero=False)

    def __call__(self, a: TreeLike, b: TreeLike) -> float:
        return float(
            self._matrix(self._inputs([as_item(a)], [as_item(b)], paired=True), Options())[0]
        )

    def _matching(self, flat: Flat, inputs: Inputs) -> Matching:
        raise NotImplementedError

    def _routine(self, inputs: Inputs) -> KernelRoutine:
        flat = inputs.rows.flat if inputs.square else join([inputs.rows.flat, inputs.columns.flat])
        routine = KernelRoutine(flat, self._matching(flat, inputs), self.normalize)
        routine.first_column = 0 if inputs.square else len(inputs.rows)
        return routine


@dataclass(frozen=True)
class SubsetTreeKernel(Kernel):
    """Counts shared fragments made of whole rules (SST; Collins and Duffy).

    With ``leaves``, each pair of equal leaves adds ``decay`` as well.
    """

    decay: float = 0.4
    leaves: bool = False
    normalize: bool = False

    def _matching(self, flat: Flat, inputs: Inputs) -> Matching:
        rules = number_rules(flat.labels, flat.sizes)
        return Matching(Recursion.COUNT, rules if self.leaves else _inner(rules, flat), self.decay)


@dataclass(frozen=True)
class SubtreeKernel(Kernel):
    """Counts shared complete subtrees (ST)."""

    decay: float = 0.4
    normalize: bool = False

    def _matching(self, flat: Flat, inputs: Inputs) -> Matching:
        subtrees = _inner(number_subtrees(flat.labels, flat.sizes), flat)
        return Matching(Recursion.COUNT, subtrees, self.decay, may_stop=False)


@dataclass(frozen=True)
class PartialTreeKernel(Kernel):
    """Counts shared fragments that may keep any subsequence of a node's children (PTK; Moschitti).

    ``decay`` penalises skipped children and ``mu`` each node. With a ``terminal_factor`` above 1
    the kernel need not be positive semi-definite.

    ``similarity`` smooths it: a symmetric callable on two labels, a ``Vectorized`` one, or a dict
    of vectors whose cosines are taken. Values below ``threshold`` count as 0. An arbitrary
    similarity need not give a positive semi-definite kernel either.
    """

    decay: float = 0.4
    mu: float = 0.4
    terminal_factor: float = 1
    similarity: Callable[[Any, Any], float] | Mapping[Any, ArrayLike] | None = field(
        default=None, hash=False
    )
    normalize: bool = False
    threshold: float = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.similarity, Callable | Mapping | None):  # type: ignore[arg-type]
            raise TypeError("similarity must be a callable on two labels, or a dict of vectors")
        check_number("threshold", self.threshold)
        check_number("mu", self.mu, most=1, zero=False)
        check_number("terminal_factor", self.terminal_factor)

    def _matching(self, flat: Flat, inputs: Inputs) -> Matching:
        keys, similar = flat.labels, None
        if self.similarity is not None:
            similar = similar_labels(inputs, self.similarity, self.threshold, self.normalize)
            keys = number_components(*similar[:2])[keys]
        factors = self.mu, self.terminal_factor
        return Matching(Recursion.PARTIAL, keys, self.decay, True, *factors, similar=similar)


@dataclass(frozen=True)
class InformationKernel(Kernel):
    """Weights each shared fragment by its information, -log2 p (Kanagawa, Sawara and Okadome).

    ``probabilities`` maps a rule such as ``("S", "N", "VP")`` to its probability, or is a fitted
    ``RuleProbabilities``, or ``"fit"`` to leave them to ``fit``.
    With ``None``, each inner node's ``weight`` gives its bits.
    ``recursion="printed"`` follows the paper's formula, which differs from its definition.
    """

    probabilities: Mapping[Rule, float] | Literal["fit"] | None = field(hash=False)
    decay: float = 0.4
    fragments: Literal["subset", "subtree"] = "subset"
    recursion: Literal["exact", "printed"] = "exact"
    normalize: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        check_choice("fragments", self.fragments, ("subset", "subtree"))
        check_choice("recursion", self.recursion, ("exact", "printed"))
        if (self.fragments, self.recursion) == ("subtree", "printed"):
            raise ValueError("the paper prints its recursion for fragments='subset' only")
        if (
            not isinstance(self.probabilities, RuleProbabilities | None)
            and self.probabilities != "fit"
        ):
            object.__setattr__(self, "probabilities", check_probabilities(self.probabilities))

    def fit(self, items: Iterable[TreeLike]) -> InformationKernel:
        if not isinstance(self.probabilities, str):
            return self
        return replace(self, probabilities=RuleProbabilities.fit(items))

    def _matching(self, flat: Flat, inputs: Inputs) -> Matching:
        subset = self.fragments == "subset"
        keys = _inner((number_rules if subset else number_subtrees)(flat.labels, flat.sizes), flat)
        recursion = Recursion.INFORMATION if self.recursion == "exact" else Recursion.PRINTED
        if isinstance(self.probabilities, str):
            raise ValueError("these probabilities need a collection: use kernel.fit(trees)")
        if self.probabilities is not None:
            bits = rule_bits(flat, keys, self.probabilities)
            return Matching(recursion, keys, self.decay, may_stop=subset, bits=bits)
        bits = _node_bits(flat)
        # Subtrees that differ only in their weights must stay apart.
        kinds = np.unique(bits, return_inverse=True)[1] * len(flat.vocabulary) + flat.labels
        labels = np.unique(kinds, return_inverse=True)[1].astype(np.int32)
        return Matching(recursion, keys, self.decay, may_stop=subset, bits=bits, labels=labels)


def _inner(keys: Int32s, flat: Flat) -> Int32s:
    """The keys, with leaves matching nothing."""
    keys[flat.sizes == 1] = -1
    return keys


def _node_bits(flat: Flat) -> Floats:
    bits = np.where(flat.sizes == 1, 0, np.nan if flat.weights is None else flat.weights)
    if (missing := np.flatnonzero(np.isnan(bits))).size:
        label = flat.vocabulary[flat.labels[missing[0]]]
        raise ValueError(
            f"the inner node {label!r} has no weight; give Tree(..., weight=bits), or pass "
            "probabilities such as RuleProbabilities.fit(trees)"
        )
    return bits
