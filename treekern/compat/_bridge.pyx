"""Walks other libraries' trees, and asks their callbacks, without Python's loops."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY

import numpy as np

from ..backend import MAX_NODES
from .._util.memory import allocate


def walk(roots, children):
    """(the nodes in postorder, their subtree sizes). ``children`` is called once a node."""
    cdef list nodes = [], sizes = [], path = [(None, iter(roots), 0)]
    cdef set on_path = set()
    cdef Py_ssize_t most = MAX_NODES
    cdef object end = object()
    while True:
        node, remaining, first = <tuple>path[len(path) - 1]
        child = next(remaining, end)
        if child is not end:
            if len(path) > 200:  # a cycle soon gets this deep
                if id(child) in on_path:
                    raise ValueError("not a tree: a node is its own descendant")
                on_path.add(id(child))
            if len(path) + len(nodes) > most:
                raise ValueError(f"this tree is over the limit of {most:,} nodes")
            path.append((child, iter(children(child)), len(nodes)))
        elif len(path) == 1:
            return nodes, sizes
        else:
            path.pop()
            if len(path) > 200:
                on_path.discard(id(node))
            nodes.append(node)
            sizes.append(len(nodes) - <Py_ssize_t>first)


def ask_pairs(cost, list first not None, list second not None):
    """(the matrix of cost(x, y), the types of the answers)"""
    table = allocate((len(first), len(second)), np.float64, "the table of costs", "leave out delta")
    cdef double[:, ::1] costs = table
    cdef Py_ssize_t i, j
    cdef set kinds = set()
    latest = None
    for i in range(costs.shape[0]):
        PyErr_CheckSignals()
        x = first[i]
        for j in range(costs.shape[1]):
            answer = cost(x, second[j])
            costs[i, j] = answer
            if type(answer) is not latest:
                latest = type(answer)
                kinds.add(latest)
    return table, kinds


def traceback_order(list partners not None, list a_sizes not None, list b_sizes not None,
                    bint defer=False):
    """The pairs (node of a, node of b) of a mapping, with -1 for none, as a traceback meets them.

    It goes backwards in postorder, and deletes before it inserts. Two mapped subtrees are traced
    before the forests to their left; with ``defer``, as in apted, after them.
    """
    cdef list pairs = [], pending = [(0, len(a_sizes) - 1, 0, len(b_sizes) - 1)]
    cdef Py_ssize_t v, w, a_first, b_first, partner, v_first, w_first
    while pending:
        a_first, v, b_first, w = <tuple>pending.pop()
        while v >= a_first or w >= b_first:
            partner = partners[v] if v >= a_first else -2
            if partner == -1:
                pairs.append((v, -1))
                v -= 1
            elif partner != w:
                pairs.append((-1, w))
                w -= 1
            else:
                v_first, w_first = v + 1 - <Py_ssize_t>a_sizes[v], w + 1 - <Py_ssize_t>b_sizes[w]
                if v_first == a_first and w_first == b_first:
                    pairs.append((v, w))
                    v, w = v - 1, w - 1
                elif defer:
                    pending.append((v_first, v, w_first, w))
                    v, w = v_first - 1, w_first - 1
                else:
                    pending.append((a_first, v_first - 1, b_first, w_first - 1))
                    a_first, b_first = v_first, w_first
    return pairs


def first_invalid(list costs not None):
    """The place of the first cost that is negative or not finite, or -1."""
    cdef Py_ssize_t k
    for k in range(len(costs)):
        if costs[k] is None or not 0 <= <double>costs[k] < INFINITY:
            return k
    return -1
