"""The unordered distance by its definition, and by Zhang's recurrence in plain costs."""

import math
from functools import cache
from itertools import combinations, permutations

import numpy as np
from scipy.optimize import linear_sum_assignment

import treekern as tk
from tests.oracles import node_costs, nodes, roots


def paths(item):
    """Each node's path of child numbers from the top, in preorder."""
    return [
        (k, *path)
        for k, root in enumerate(roots(item))
        for path in [(), *paths(tk.Forest(root.children))]
    ]


def meeting(p, q):
    """The path of the lowest common ancestor."""
    return (p[0], *meeting(p[1:], q[1:])) if p and q and p[0] == q[0] else ()


def above(p, q):
    return p != q and q[: len(p)] == p


def allowed(pairs, a, b, ordered):
    """Whether pairs of paths make a constrained mapping. ``a`` and ``b`` give a path's node."""
    for (v1, w1), (v2, w2) in permutations(pairs, 2):
        if above(v1, v2) != above(w1, w2) or (v1 == v2) != (w1 == w2):
            return False
        v, w = meeting(v1, v2), meeting(w1, w2)
        in_order = ordered and v and w and ordered(a[v].label) and ordered(b[w].label)
        if in_order and (v1 < v2) != (w1 < w2):
            return False
    for (v1, w1), (v2, w2) in combinations(pairs, 2):
        if any(above(meeting(v1, v2), v) != above(meeting(w1, w2), w) for v, w in pairs):
            return False
    return True


def by_path(item):
    return dict(zip(paths(item), nodes(item), strict=True))


def scaled(value, a, b, measure):
    delete, insert, _ = node_costs(measure)
    total = sum(map(delete, nodes(a))) + sum(map(insert, nodes(b)))
    return value / total if measure.normalize and total else value


def by_definition(first, second, measure):
    """Tries every mapping."""
    delete, insert, rename = node_costs(measure)
    a, b = by_path(first), by_path(second)

    def best(rest, pairs):
        free = b.keys() - {w for _, w in pairs}
        if not rest:
            return math.fsum(insert(b[w]) for w in free)
        v, *rest = rest
        mapped = [w for w in free if allowed([*pairs, (v, w)], a, b, measure.ordered)]
        costs = [rename(a[v], b[w]) + best(rest, [*pairs, (v, w)]) for w in mapped]
        return min([delete(a[v]) + best(rest, pairs), *costs])

    return scaled(best(list(a), []), first, second, measure)


def by_recurrence(a, b, measure):
    """For trees too large for the definition."""
    delete, insert, rename = node_costs(measure)
    ordered = measure.ordered or (lambda label: False)
    deleted = cache(lambda trees: sum(map(delete, nodes(tk.Forest(trees)))))
    inserted = cache(lambda trees: sum(map(insert, nodes(tk.Forest(trees)))))

    @cache
    def tree(v, w):
        return min(
            forest(v.children, w.children, ordered(v.label), ordered(w.label))
            + min(rename(v, w), delete(v) + insert(w)),
            *(deleted((v,)) - deleted((x,)) + tree(x, w) for x in v.children),
            *(inserted((w,)) - inserted((y,)) + tree(v, y) for y in w.children),
            math.inf,
        )

    @cache
    def aligned(f, g):
        if not (f and g):
            return deleted(f) + inserted(g)
        return min(
            deleted(f[:1]) + aligned(f[1:], g),
            inserted(g[:1]) + aligned(f, g[1:]),
            tree(f[0], g[0]) + aligned(f[1:], g[1:]),
        )

    def assigned(f, g):
        costs = np.zeros((len(f) + len(g),) * 2)
        costs[: len(f), : len(g)] = [[tree(x, y) for y in g] for x in f]
        costs[: len(f), len(g) :] = [[deleted((x,))] for x in f]
        costs[len(f) :, : len(g)] = [inserted((y,)) for y in g]
        return costs[linear_sum_assignment(costs)].sum()

    @cache
    def forest(f, g, f_ordered, g_ordered):
        if not (f and g):
            return deleted(f) + inserted(g)
        options = [aligned(f, g) if f_ordered and g_ordered else assigned(f, g)]
        for x in f:
            rest = forest(x.children, g, ordered(x.label), g_ordered)
            options.append(deleted(f) - deleted(x.children) + rest)
        for y in g:
            rest = forest(f, y.children, f_ordered, ordered(y.label))
            options.append(inserted(g) - inserted(y.children) + rest)
        return min(options)

    return scaled(forest(tuple(roots(a)), tuple(roots(b)), False, False), a, b, measure)
