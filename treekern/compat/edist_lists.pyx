"""Reads edist's lists of children, and asks its cost function, without Python's loops."""

from libc.math cimport INFINITY
from libcpp.vector cimport vector

import numpy as np

NO_TREE = "the adjacency list is no tree: each node must be a child at most once"


def postorder(Py_ssize_t n, adj, bint mirrored):
    """(the nodes' indices in postorder, their subtree sizes). Several roots make a forest."""
    cdef vector[Py_ssize_t] children, starts = [0], parents, sizes, pending, order
    cdef Py_ssize_t node, child, k
    if len(adj) != n:
        raise ValueError(NO_TREE)
    parents.assign(n, n)  # node n is a parent of the roots
    for node in range(n):
        for child in adj[node]:
            if not 0 <= child < n or parents[child] != n:
                raise ValueError(NO_TREE)
            parents[child] = node
            children.push_back(child)
        starts.push_back(children.size())
    for node in range(n):
        if parents[node] == n:
            children.push_back(node)
    starts.push_back(children.size())

    pending.push_back(n)
    while not pending.empty():  # gives the postorder backwards
        node = pending.back()
        pending.pop_back()
        order.push_back(node)
        for k in range(starts[node], starts[node + 1]):
            pending.push_back(children[starts[node] + starts[node + 1] - 1 - k if mirrored else k])
    if <Py_ssize_t>order.size() != n + 1:  # the rest are on cycles
        raise ValueError(NO_TREE)
    sizes.assign(n + 1, 1)
    for k in range(n, 0, -1):
        sizes[parents[order[k]]] += sizes[order[k]]
    return [order[k] for k in range(n, 0, -1)], [sizes[order[k]] for k in range(n, 0, -1)]


def plain_costs(delta, list a not None, list b not None, double rounding):
    """Each deletion, each insertion, and each rename by rows. None if one is not allowed."""
    cdef double[::1] costs = np.empty(len(a) + len(b) + len(a) * len(b))
    cdef Py_ssize_t k, at = 0
    for old in a:
        costs[at], at = delta(old, None), at + 1
    for new in b:
        costs[at], at = delta(None, new), at + 1
    for old in a:
        for new in b:
            costs[at], at = delta(old, new), at + 1
    for k in range(at):
        if k >= len(a) + len(b) and costs[k] >= -rounding:  # an infinite rename gains nothing
            costs[k] = max(0.0, costs[k])
        elif not 0 <= costs[k] < INFINITY:
            return None
    return costs.base
