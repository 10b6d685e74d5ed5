"""The fragments behind a kernel value, found best first without listing them all."""

from __future__ import annotations

import heapq
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice

from ..._util.public import public
from ...engine.measure import Kernel
from ...tree import Tree, TreeLike, as_item
from ..measures import FragmentKernel, InformationKernel, PartialTreeKernel, as_kernel
from .common import Growth
from .partial import partial_fragments
from .rules import rule_fragments

__all__ = ["Fragment", "shared_fragments"]


@public()
@dataclass(frozen=True)
class Fragment:
    tree: Tree
    contribution: float  # its part of the kernel's value
    counts: tuple[int, int]  # how often it occurs in a and in b


def shared_fragments(
    a: TreeLike, b: TreeLike, kernel: Kernel | None = None, top: int | None = 10
) -> list[Fragment]:
    """The fragments that contribute most to ``kernel(a, b)``, the greatest first.

    With ``top=None`` they sum to the kernel's value, but their number can be exponential.
    """
    own, a, b = as_kernel(kernel), as_item(a), as_item(b)
    if not isinstance(own, FragmentKernel):
        raise TypeError(f"the fragments of {kernel!r} are unknown, as it computes its own values")
    kernel = own
    if top is not None and top < 0:
        raise ValueError(f"top must not be negative, unlike {top}")
    if isinstance(kernel, PartialTreeKernel):
        if kernel.similarity is not None:
            raise ValueError(
                "the smoothed kernel matches unequal fragments, so it has no such list"
            )
        seeds = partial_fragments(a, b, kernel, top)
    elif isinstance(kernel, InformationKernel) and kernel.recursion == "printed":
        raise ValueError("the printed recursion is no sum over fragments; use recursion='exact'")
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
