"""The fragments behind a kernel value, found best first without listing them all."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

from ..._util.docstrings import fill_docstring
from ..._util.public import public
from ...engine.measure import Kernel
from ...tree import Tree, TreeLike, as_item
from ..measures import PartialTreeKernel
from .common import Growth, summing_kernel
from .partial import partial_fragments
from .rules import rule_fragments


@public()
@dataclass(frozen=True)
class Fragment:
    """A part that two trees share, as ``shared_fragments`` lists it.

    Attributes
    ----------
    tree : Tree
        The fragment.
    contribution : float
        Its part of the kernel's value.
    counts : (int, int)
        How often it occurs in the first tree and in the second.

    Examples
    --------
    >>> (fragment,) = tk.shared_fragments("(S (A a) (A a))", "(A a)")
    >>> str(fragment.tree), fragment.contribution, fragment.counts
    ('{A{a}}', 0.8, (2, 1))
    """

    tree: Tree
    contribution: float  # its part of the kernel's value
    counts: tuple[int, int]  # how often it occurs in a and in b


@fill_docstring
def shared_fragments(
    a: TreeLike, b: TreeLike, kernel: Kernel | None = None, top: int | None = 10
) -> list[Fragment]:
    """Explain a kernel value: list the shared fragments that add most to it.

    Parameters
    ----------
    $a, b
    kernel : Kernel, optional
        A built-in kernel. By default, ``SubsetTreeKernel()``.
    top : int or None, default 10
        How many to list. None lists them all; they then sum to ``kernel(a, b)``, but their
        number can grow exponentially with the size of the trees.

    Returns
    -------
    list of Fragment
        The greatest contribution first.

    Raises
    ------
    TypeError
        If the kernel is your own, so that its fragments are unknown.
    ValueError
        If ``top`` is negative, or the kernel is no sum over shared fragments (it has a
        ``similarity``, or ``recursion="printed"``), or a partial tree kernel meets too many
        fragments of nearly equal value.

    Examples
    --------
    >>> for fragment in tk.shared_fragments("(S (A a) (B b))", "(S (A a) (B c))"):
    ...     print(fragment.tree, round(fragment.contribution, 2))
    {A{a}} 0.4
    {S{A}{B}} 0.4
    {S{A{a}}{B}} 0.16
    """
    kernel, a, b = summing_kernel(kernel), as_item(a), as_item(b)
    if top is not None and top < 0:
        raise ValueError(f"top must not be negative, unlike {top}")
    if isinstance(kernel, PartialTreeKernel):
        seeds = partial_fragments(a, b, kernel, top)
    else:
        seeds = rule_fragments(a, b, kernel)
    raw = replace(kernel, normalize=False)  # type: ignore[type-var]
    roots = math.sqrt(raw(a, a)) * math.sqrt(raw(b, b)) if kernel.normalize else 1
    found = islice(_best_first(seeds), top)
    return [Fragment(growth.tree(), growth.value / roots, growth.counts) for growth in found]


def _best_first(seeds: Iterator[Growth]) -> Iterator[Growth]:
    """A fragment comes out once no fragment that is still to be grown could beat it."""
    ticket = count()  # among equals the latest goes first, so that one fragment is grown to its end
    heap: list[tuple[float, bool, int, Growth]] = []

    def offer(growths: Iterator[Growth]) -> None:
        for growth in growths:
            if growth.value > 0:
                heapq.heappush(heap, (-growth.value, False, next(ticket), growth))
            if growth.bound > 0:  # less a hair, so that rounding makes no plateau of ties
                bound = float(f"{growth.bound:.11e}") * (1 - 1e-10)
                heapq.heappush(heap, (-bound, True, -next(ticket), growth))

    offer(seeds)
    while heap:
        _, unfinished, _, growth = heapq.heappop(heap)
        if unfinished:
            offer(growth.grow())
        else:
            yield growth
