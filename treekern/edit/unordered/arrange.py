"""Rearranges the second tree's children to follow the first's, which makes a mapping a script."""

from __future__ import annotations

from ...tree import Forest, Tree
from ..mapping import NodeMapping, known_mapping, preorder_of
from ..measure import Arranged


def arrange(
    a: Tree | Forest,
    b: Tree | Forest,
    partners: list[int],
    a_costs: list[float],
    b_costs: list[float],
) -> tuple[Arranged, NodeMapping]:
    """The lists go by postorder. The nodes of b keep their own numbers."""
    nodes = list(b.postorder())
    sizes = [len(node) for node in nodes]
    order = _new_postorder(sizes, partners)
    built: list[Tree] = []
    for w in order:
        node, first = nodes[w], len(built) - len(nodes[w].children)
        built[first:] = [Tree(node.label, built[first:], node.weight)]
    places = {w: place for place, w in enumerate(order)}
    mapping = known_mapping(
        [len(node) for node in a.postorder()],
        [sizes[w] for w in order],
        [places.get(w, -1) for w in partners],
        a_costs + [b_costs[w] for w in order],
    )
    numbers = preorder_of(sizes)
    arranged = built[0] if isinstance(b, Tree) else Forest(built)
    return (arranged, [numbers[w] for w in order]), mapping


def _new_postorder(sizes: list[int], partners: list[int]) -> list[int]:
    """Disjoint subtrees map to disjoint subtrees, so any one partner tells where a subtree goes.

    A child with nothing mapped in it stays where it is.
    """
    n = len(sizes)
    sources = {w: v for v, w in enumerate(partners) if w >= 0}
    below: list[list[int]] = []
    roots: list[int] = []
    for w in range(n + 1):  # the last stands for a parent of the roots
        first = len(roots)
        while first and (w == n or roots[first - 1] > w - sizes[w]):
            first -= 1
        children, roots[first:] = roots[first:], [w]
        moved = sorted((c for c in children if c in sources), key=sources.__getitem__, reverse=True)
        if moved:
            sources.setdefault(w, sources[moved[0]])
        below.append([moved.pop() if child in sources else child for child in children])
    order, pending = [], below[n]
    while pending:
        order.append(pending.pop())
        pending += below[order[-1]]
    return order[::-1]
