"""Tree kernels: each sums D(a, b) over all pairs of nodes. docs/kernels.md has the formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from numpy.typing import ArrayLike

from .._util.checks import check_choice, check_number
from .._util.public import public
from ..engine.custom import MeasureLike, runnable
from ..engine.inputs import Collection, Inputs, Labels
from ..engine.measure import EngineMeasure, Kernel
from ..engine.small import Batch
from ..tree import TreeLike
from ..tree.flat import Flat
from ..tree.items import Items
from .formula import Recursion
from .numbering import require_weights
from .pair import KernelScoring
from .planner import KernelPlanner
from .probabilities import Rule, RuleProbabilities, check_probabilities, rule_bits
from .similarity import Similar, similar_labels


class FragmentKernel(Kernel, EngineMeasure):
    """A kernel that the compiled recursions compute.

    ``normalize`` gives K(x, y) / sqrt(K(x, x) K(y, y)), and 0 where a self-kernel is 0.
    """

    decay: float
    normalize: bool

    def __post_init__(self) -> None:
        check_number("decay", self.decay, most=1, zero=False)

    def _formula(self) -> KernelScoring:
        raise NotImplementedError

    @cached_property
    def _compiled(self) -> KernelScoring:
        return self._formula()

    def _scoring(self, labels: Labels) -> KernelScoring:
        return self._compiled

    def _planner(self, inputs: Inputs) -> KernelPlanner:
        return KernelPlanner(inputs, self._scoring(inputs))

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name != "_compiled"}


@public()
@dataclass(frozen=True)
class SubsetTreeKernel(FragmentKernel):
    """Counts shared fragments made of whole rules (SST; Collins and Duffy).

    With ``leaves``, each pair of equal leaves adds ``decay`` as well.
    """

    decay: float = 0.4
    leaves: bool = False
    normalize: bool = False

    def _formula(self) -> KernelScoring:
        return KernelScoring(
            Recursion.COUNT, self.decay, normalize=self.normalize, leaves=self.leaves
        )


@public()
@dataclass(frozen=True)
class SubtreeKernel(FragmentKernel):
    """Counts shared complete subtrees (ST)."""

    decay: float = 0.4
    normalize: bool = False

    def _formula(self) -> KernelScoring:
        return KernelScoring(Recursion.COUNT, self.decay, normalize=self.normalize, may_stop=False)


@public()
@dataclass(frozen=True)
class PartialTreeKernel(FragmentKernel):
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

    def _formula(self, similar: Similar | None = None) -> KernelScoring:
        return KernelScoring(
            Recursion.PARTIAL,
            self.decay,
            normalize=self.normalize,
            mu=self.mu,
            terminal_factor=self.terminal_factor,
            similar=similar,
        )

    def _scoring(self, labels: Labels) -> KernelScoring:
        if self.similarity is None:
            return self._compiled
        return self._formula(
            similar_labels(labels, self.similarity, self.threshold, self.normalize)
        )


@public()
@dataclass(frozen=True)
class InformationKernel(FragmentKernel):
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

    def _formula(self) -> KernelScoring:
        recursion = Recursion.INFORMATION if self.recursion == "exact" else Recursion.PRINTED
        may_stop = self.fragments == "subset"
        return KernelScoring(recursion, self.decay, normalize=self.normalize, may_stop=may_stop)

    def _weigh(self, items: Items) -> None:
        """Make the nodes' weights their bits."""
        if isinstance(self.probabilities, str):
            raise ValueError("these probabilities need a collection: use kernel.fit(trees)")
        if self.probabilities is None:
            require_weights(items)
        else:
            items.use_weights(rule_bits(items, self.probabilities))

    def _collection(self, flat: Flat) -> Collection:
        collection = Collection(flat)
        self._weigh(collection.items)
        return collection

    def _scoring(self, labels: Labels) -> KernelScoring:
        if isinstance(labels, Batch):  # a small job, which has no collections
            self._weigh(labels)
        return self._compiled


_SST = SubsetTreeKernel()


def as_kernel(kernel: MeasureLike | None) -> EngineMeasure:
    """What the engine runs for a ``kernel=`` argument. The default is SST."""
    found = _SST if kernel is None else runnable(kernel, callable_is_kernel=True)
    if not found.greater_is_closer:
        raise TypeError(f"expected a kernel, not {kernel!r}; a distance goes to cdist")
    return found
