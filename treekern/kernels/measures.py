"""Tree kernels: each sums D(a, b) over all pairs of nodes. docs/kernels.md has the formulas."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from numpy.typing import ArrayLike

from .._util.checks import check_choice, check_number
from .._util.docstrings import fill_docstring
from .._util.public import public
from ..engine.custom import MeasureLike, runnable
from ..engine.inputs import Collection, Inputs, Labels
from ..engine.measure import EngineMeasure, Kernel, with_fields
from ..engine.small import SmallJob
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
    def _fixed_scoring(self) -> KernelScoring | None:  # type: ignore[override]
        return self._formula()

    def _scoring(self, labels: Labels) -> KernelScoring:
        return self._fixed_scoring or self._formula()

    def _planner(self, inputs: Inputs) -> KernelPlanner:
        return KernelPlanner(inputs, self._scoring(inputs))


@fill_docstring
@public()
@dataclass(frozen=True)
class SubsetTreeKernel(FragmentKernel):
    """The subset tree kernel (SST) of Collins and Duffy, the usual one for parse trees.

    It counts the fragments that two trees share. A fragment is a connected part in which each
    node has all of its children or none. Call the kernel on two trees, or pass it to ``gram``.

    Parameters
    ----------
    $decay
    leaves : bool, default False
        Add ``decay`` for each pair of equal leaves too, so that shared words count on their own.
    $normalize

    Raises
    ------
    ValueError
        If ``decay`` is out of range.

    Examples
    --------
    These trees share ``(A a)``, ``(S A B)`` and ``(S (A a) B)``:

    >>> x, y = "(S (A a) (B b))", "(S (A a) (B c))"
    >>> tk.SubsetTreeKernel(decay=1)(x, y)
    3.0
    >>> round(tk.SubsetTreeKernel(decay=0.4)(x, y), 2)  # 0.4 + 0.4 + 0.4 * 0.4
    0.96
    """

    decay: float = 0.4
    leaves: bool = False
    normalize: bool = False

    def _formula(self) -> KernelScoring:
        return KernelScoring(
            Recursion.COUNT, self.decay, normalize=self.normalize, leaves=self.leaves
        )


@fill_docstring
@public()
@dataclass(frozen=True)
class SubtreeKernel(FragmentKernel):
    """The subtree kernel (ST), which counts the complete subtrees that two trees share.

    A complete subtree is a node with everything below it. A leaf alone does not count. Call the
    kernel on two trees, or pass it to ``gram``.

    Parameters
    ----------
    $decay
    $normalize

    Raises
    ------
    ValueError
        If ``decay`` is out of range.

    Examples
    --------
    These trees share only ``(A a)``:

    >>> tk.SubtreeKernel(decay=1)("(S (A a) (B b))", "(S (A a) (B c))")
    1.0
    """

    decay: float = 0.4
    normalize: bool = False

    def _formula(self) -> KernelScoring:
        return KernelScoring(Recursion.COUNT, self.decay, normalize=self.normalize, may_stop=False)


@fill_docstring
@public()
@dataclass(frozen=True)
class PartialTreeKernel(FragmentKernel):
    """The partial tree kernel (PTK) of Moschitti, which suits dependency trees.

    It counts shared fragments that may keep any of a node's children, in order. Call the kernel
    on two trees, or pass it to ``gram``.

    Parameters
    ----------
    decay : float, default 0.4
        Above 0 and at most 1. A lower value weighs down fragments that skip children.
    mu : float, default 0.4
        Above 0 and at most 1. A fragment's weight is multiplied by it once for each node.
    terminal_factor : float, default 1
        Multiplies a match in which either node is a leaf. Above 1, the kernel need not be
        positive semi-definite.
    similarity : callable, Vectorized or mapping, optional
        Lets unequal labels match in part (the smoothed PTK). Give a symmetric function of two
        labels, or a dict from labels to vectors, whose cosines are taken. A label without a
        vector matches only itself. An arbitrary function need not give a positive semi-definite
        kernel.
    $normalize
    threshold : float, default 0
        Similarities below this count as 0. A higher threshold is faster.

    Raises
    ------
    ValueError
        If a number is out of range.
    TypeError
        If ``similarity`` is neither a function nor a mapping.

    Examples
    --------
    These trees share ``a``, ``b`` and ``{a{b}}``:

    >>> tk.PartialTreeKernel(decay=1, mu=1)("{a{b}{c}}", "{a{b}}")
    3.0
    >>> vectors = {"cat": [1, 0], "dog": [0.8, 0.6]}
    >>> round(tk.PartialTreeKernel(decay=1, mu=1, similarity=vectors)("{cat}", "{dog}"), 2)
    0.8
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

    @cached_property
    def _fixed_scoring(self) -> KernelScoring | None:  # type: ignore[override]
        return self._formula() if self.similarity is None else None

    def _scoring(self, labels: Labels) -> KernelScoring:
        return self._fixed_scoring or self._formula(
            similar_labels(labels, self.similarity, self.threshold, self.normalize)
        )


@fill_docstring
@public()
@dataclass(frozen=True)
class InformationKernel(FragmentKernel):
    """The kernel of Kanagawa, Sawara and Okadome, in which rare fragments count for more.

    Each shared fragment is weighted by its information, -log2 p, where p is the product of the
    probabilities of its rules. A rule is a node's label followed by its children's labels.

    Parameters
    ----------
    probabilities : mapping, RuleProbabilities, "fit" or None
        A dict such as ``{("S", "NP", "VP"): 0.8}``, or the result of ``RuleProbabilities.fit``.
        ``"fit"`` leaves them to ``fit``. With None, each inner node's ``weight`` gives its bits.
    $decay
    fragments : {"subset", "subtree"}, default "subset"
        Count the fragments of ``SubsetTreeKernel``, or those of ``SubtreeKernel``.
    recursion : {"exact", "printed"}, default "exact"
        ``"exact"`` computes the sum that the paper defines. ``"printed"`` follows the formula
        that it prints, which gives other values, and needs ``fragments="subset"``.
    $normalize

    Raises
    ------
    ValueError
        If an argument is out of range. On use, if a dict lacks a rule of the trees, a needed
        weight is missing, or ``"fit"`` was given and ``fit`` was not called.

    Examples
    --------
    >>> kernel = tk.InformationKernel({("A", "common"): 0.5, ("A", "rare"): 0.125}, decay=1)
    >>> round(kernel("(A common)", "(A common)"), 2), round(kernel("(A rare)", "(A rare)"), 2)
    (1.0, 3.0)
    """

    probabilities: Mapping[Rule, float] | Literal["fit"] | None = field(hash=False)
    decay: float = 0.4
    fragments: Literal["subset", "subtree"] = "subset"
    recursion: Literal["exact", "printed"] = "exact"
    normalize: bool = False

    _fixed_scoring = None  # each job's nodes must be weighed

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
        """Count the probabilities of the rules in a collection, if they were given as ``"fit"``.

        Parameters
        ----------
        items : iterable of trees
            The collection to count.

        Returns
        -------
        InformationKernel
            A copy with those probabilities, or this very kernel if it needs none.

        Raises
        ------
        ValueError
            If no tree has a node with children.

        Examples
        --------
        >>> tk.InformationKernel("fit").fit(["(A a)", "(A b)"]).probabilities
        <RuleProbabilities of 2 rules>
        """
        if not isinstance(self.probabilities, str):
            return self
        return with_fields(self, probabilities=RuleProbabilities.fit(items))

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
        if isinstance(labels, SmallJob):  # a small job, which has no collections
            self._weigh(labels)
        return self._formula()


_SST = SubsetTreeKernel()


def as_kernel(kernel: MeasureLike | None) -> EngineMeasure:
    """What the engine runs for a ``kernel=`` argument. The default is SST."""
    found = _SST if kernel is None else runnable(kernel, callable_is_kernel=True)
    if not found.greater_is_closer:
        raise TypeError(f"expected a kernel, not {kernel!r}; a distance goes to cdist")
    return found
