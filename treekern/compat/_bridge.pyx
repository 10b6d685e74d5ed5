"""Walks other libraries' trees, and asks their callbacks, without Python's loops."""

from cpython.exc cimport PyErr_CheckSignals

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
    table = allocate((len(first), len(second)), np.float64, "the table of costs", "use a cost_key")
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
