"""Slow, literal versions of every definition. They share no code with the library."""

import math
from collections import Counter
from functools import cache
from itertools import combinations, product

import treekern as tk


def roots(item):
    return item.trees if isinstance(item, tk.Forest) else (item,)


def nodes(item):
    return [node for root in roots(item) for node in (root, *nodes(tk.Forest(root.children)))]


def forest_distance(a, b, delete, insert, rename):
    """The four equations of the definition. The costs take nodes."""

    @cache
    def d(f, g):
        options = []
        if f:
            options.append(d(f[:-1] + f[-1].children, g) + delete(f[-1]))
        if g:
            options.append(d(f, g[:-1] + g[-1].children) + insert(g[-1]))
        if f and g:
            v, w = f[-1], g[-1]
            options.append(d(v.children, w.children) + d(f[:-1], g[:-1]) + rename(v, w))
        return min(options, default=0)

    return d(roots(a), roots(b))


def node_costs(measure):
    def single(cost):
        return lambda node: cost(node.label) if callable(cost) else cost

    def rename(v, w):
        if callable(measure.rename):
            return measure.rename(v.label, w.label)
        return 0 if v.label == w.label else measure.rename

    return single(measure.delete), single(measure.insert), rename


def edit_distance(a, b, measure=None):
    measure = measure or tk.EditDistance()
    delete, insert, rename = node_costs(measure)
    value = forest_distance(a, b, delete, insert, rename)
    total = sum(map(delete, nodes(a))) + sum(map(insert, nodes(b)))
    return value / total if measure.normalize and total else value


def rule(node):
    return (node.label, *(child.label for child in node.children))


def fragments(node, complete):
    """Each fragment rooted at the node, as (its shape, the nodes whose rules it uses)."""
    if not node.children:
        return []
    options = []
    for child in node.children:
        stop = [] if complete and child.children else [((child.label,), ())]
        options.append(stop + fragments(child, complete))
    return [
        (
            (node.label, *(shape for shape, _ in parts)),
            (node, *(n for _, used in parts for n in used)),
        )
        for parts in product(*options)
    ]


def fragment_sum(a, b, decay, complete, worth):
    """The sum of decay^rules x worth(nodes in a, nodes in b) over all pairs of equal fragments."""
    in_b = {}
    for node in nodes(b):
        for shape, used in fragments(node, complete):
            in_b.setdefault(shape, []).append(used)
    return math.fsum(
        decay ** len(mine) * worth(mine, theirs)
        for node in nodes(a)
        for shape, mine in fragments(node, complete)
        for theirs in in_b.get(shape, ())
    )


def bits(kernel, v, w):
    if kernel.probabilities is None:
        return math.sqrt(v.weight * w.weight)
    return -math.log2(kernel.probabilities[rule(v)])


def printed(kernel, v, w):
    if not v.children or not w.children or rule(v) != rule(w):
        return 0
    if any(all(not child.children for child in node.children) for node in (v, w)):
        return kernel.decay * bits(kernel, v, w)
    n = len(v.children)
    below = sum(printed(kernel, x, y) for x, y in zip(v.children, w.children, strict=True))
    return kernel.decay * (2**n * bits(kernel, v, w) + 2 ** (n - 1) * below)


def partial_tree(kernel, a, b, similarity=lambda x, y: x == y):
    @cache
    def delta(v, w):
        if not v.children or not w.children:
            total = kernel.decay**2 * kernel.terminal_factor
        else:
            total = kernel.decay**2
        for length in range(1, len(v.children) + 1):
            for i in combinations(range(len(v.children)), length):
                for j in combinations(range(len(w.children)), length):
                    skipped = i[-1] - i[0] + j[-1] - j[0] - 2 * (length - 1)
                    matches = (
                        delta(v.children[x], w.children[y]) for x, y in zip(i, j, strict=True)
                    )
                    total += kernel.decay**skipped * math.prod(matches)
        return similarity(v.label, w.label) * kernel.mu * total

    return math.fsum(delta(v, w) for v in nodes(a) for w in nodes(b))


def raw_kernel(kernel, a, b):
    if isinstance(kernel, tk.PartialTreeKernel):
        return partial_tree(kernel, a, b)
    if isinstance(kernel, tk.SubtreeKernel):
        return fragment_sum(a, b, kernel.decay, True, lambda *_: 1)
    if isinstance(kernel, tk.SubsetTreeKernel):
        x, y = (Counter(n.label for n in nodes(item) if not n.children) for item in (a, b))
        leaves = sum(x[label] * y[label] for label in x) if kernel.leaves else 0
        return fragment_sum(a, b, kernel.decay, False, lambda *_: 1) + kernel.decay * leaves
    if kernel.recursion == "printed":
        return math.fsum(printed(kernel, v, w) for v in nodes(a) for w in nodes(b))

    def information(mine, theirs):
        return sum(bits(kernel, v, w) for v, w in zip(mine, theirs, strict=True))

    return fragment_sum(a, b, kernel.decay, kernel.fragments == "subtree", information)


def kernel_value(kernel, a, b):
    value = raw_kernel(kernel, a, b)
    if kernel.normalize and value:
        return value / math.sqrt(raw_kernel(kernel, a, a) * raw_kernel(kernel, b, b))
    return value


def zhang_shasha(a, b, measure=None):
    """The textbook algorithm, for trees too large for the literal recurrence."""
    delete, insert, rename = node_costs(measure or tk.EditDistance())
    x, y = list(a.postorder()), list(b.postorder())
    x_first, y_first = ([k - len(node) + 1 for k, node in enumerate(z)] for z in (x, y))
    x_keys, y_keys = (sorted({f: k for k, f in enumerate(z)}.values()) for z in (x_first, y_first))
    trees = {}
    for i, j in product(x_keys, y_keys):
        p, q = x_first[i] - 1, y_first[j] - 1
        d = {(p, q): 0}
        for v, w in product(range(p, i + 1), range(q, j + 1)):
            options = [d[v - 1, w] + delete(x[v])] if v > p else []
            options += [d[v, w - 1] + insert(y[w])] if w > q else []
            if v > p and w > q and (x_first[v], y_first[w]) == (p + 1, q + 1):
                d[v, w] = trees[v, w] = min(*options, d[v - 1, w - 1] + rename(x[v], y[w]))
            elif v > p and w > q:
                d[v, w] = min(*options, d[x_first[v] - 1, y_first[w] - 1] + trees[v, w])
            elif options:
                d[v, w] = options[0]
    return trees[len(x) - 1, len(y) - 1]
