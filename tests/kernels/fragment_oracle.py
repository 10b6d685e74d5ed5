"""Every fragment of an item, by brute force."""

from collections import Counter
from itertools import product

import treekern as tk
from tests.oracles import fragments, nodes


def as_tree(shape):
    return tk.Tree(shape[0], [as_tree(child) for child in shape[1:]])


def rule_fragments(item, max_size=None, complete=False, leaves=False):
    """How often each occurs, by its tree and its number of rules."""
    found = Counter(
        (as_tree(shape), len(used))
        for node in nodes(item)
        for shape, used in fragments(node, complete)
        if max_size is None or len(used) <= max_size
    )
    found.update((tk.Tree(n.label), 1) for n in nodes(item) if leaves and not n.children)
    return found


def partial_fragments(item, max_size):
    def rooted(node):
        choices = product(*([None, *rooted(child)] for child in node.children))
        trees = {tk.Tree(node.label, [c for c in chosen if c is not None]) for chosen in choices}
        return {tree for tree in trees if len(tree) <= max_size}

    return {tree for node in nodes(item) for tree in rooted(node)}
