"""Trees for the tests: hypothesis strategies, and seeded ones of a given size."""

import random

from hypothesis import strategies as st

import treekern as tk


def trees(labels="abc", most=8, weights=None):
    """Each node hangs below an earlier one, which reaches every shape."""
    weight = st.none() if weights is None else st.sampled_from(weights)
    node = st.tuples(st.sampled_from(labels), st.integers(0, most), weight)
    return st.lists(node, min_size=1, max_size=most).map(_assemble)


def _assemble(nodes):
    children = [[] for _ in nodes]
    for index in range(len(nodes) - 1, 0, -1):
        label, parent, weight = nodes[index]
        children[parent % index].append(tk.Tree(label, children[index], weight))
    return tk.Tree(nodes[0][0], children[0], nodes[0][2])


def items(labels="abc", most=8, weights=None):
    forests = st.lists(trees(labels, max(2, most // 2), weights), max_size=3).map(tk.Forest)
    return st.one_of(trees(labels, most, weights), trees(labels, most, weights), forests)


def corpora(labels="abc", most=8, weights=None, size=6):
    return st.lists(items(labels, most, weights), max_size=size)


def random_tree(rng, size, labels="abc"):
    reach = rng.choice([2, 4, size])  # deep, middling or bushy
    parents = [rng.randrange(max(0, k - reach), k) if k else 0 for k in range(size)]
    return _assemble([(rng.choice(labels), parent, None) for parent in parents])


def random_trees(seed, count, smallest, largest, labels="abc"):
    rng = random.Random(seed)
    return [random_tree(rng, rng.randint(smallest, largest), labels) for _ in range(count)]


def chain(depth, label="a"):
    tree = tk.Tree(label)
    for _ in range(depth - 1):
        tree = tk.Tree(label, [tree])
    return tree


def star(leaves, label="a"):
    return tk.Tree(label, [tk.Tree(label)] * leaves)


def zigzag(size, labels="a", sides=(0, 1)):
    """A spine whose leaves hang on the given sides in turn."""
    rng = random.Random(size)
    tree = tk.Tree(rng.choice(labels))
    for depth in range(size // 2):
        children = [tree]
        children.insert(sides[depth % len(sides)], tk.Tree(rng.choice(labels)))
        tree = tk.Tree(rng.choice(labels), children)
    return tree


def edited(rng, tree, n_edits, labels="abc"):
    """The tree after some random renames, deletions and insertions below its root."""
    nodes = [[node.label, len(node.children)] for node in tree.preorder()]
    stack = []
    for node in reversed(nodes):
        node[1] = [stack.pop() for _ in range(node[1])]
        stack.append(node)
    for node in rng.choices(nodes, k=n_edits):
        children, kind = node[1], rng.randrange(3)
        at = rng.randint(0, len(children))
        if kind == 0:
            node[0] = rng.choice(labels)
        elif kind == 1 and at < len(children):
            children[at : at + 1] = children[at][1]
        else:
            end = rng.randint(at, len(children))
            children[at:end] = [[rng.choice(labels), children[at:end]]]
    return tk.Tree.from_object(nodes[0], lambda node: node[0], lambda node: node[1])
