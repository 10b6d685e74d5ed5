"""Numbers the nodes of a corpus, so that equal rules or equal subtrees get equal numbers."""

from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

import numpy as np


def number_rules(const int32_t[::1] labels, const int32_t[::1] sizes):
    """Number each node by its label and its children's labels."""
    cdef int32_t[::1] numbers = np.empty(labels.shape[0], np.int32)
    number_nodes(labels, sizes, labels, numbers)
    return numbers.base


def number_subtrees(const int32_t[::1] labels, const int32_t[::1] sizes):
    """Number each node by its complete subtree."""
    cdef int32_t[::1] numbers = np.empty(labels.shape[0], np.int32)
    number_nodes(labels, sizes, numbers, numbers)
    return numbers.base


def count_children(const int32_t[::1] sizes):
    cdef int32_t[::1] counts = np.zeros(sizes.shape[0], np.int32)
    cdef int64_t node, child
    for node in range(sizes.shape[0]):
        child = node - 1
        while child > node - sizes[node]:
            counts[node] += 1
            child -= sizes[child]
    return counts.base


def rules_at(
    tuple vocabulary, const int32_t[::1] labels, const int32_t[::1] sizes, const int64_t[::1] nodes
):
    """The rule of each given node: its label, then its children's."""
    cdef list rule, rules = []
    cdef int64_t node, child
    for node in nodes:
        rule = []
        child = node - 1
        while child > node - sizes[node]:
            rule.append(vocabulary[labels[child]])
            child -= sizes[child]
        rule.append(vocabulary[labels[node]])
        rule.reverse()
        rules.append(tuple(rule))
    return rules


cdef int number_nodes(
    const int32_t[::1] labels, const int32_t[::1] sizes, const int32_t[::1] as_child,
    int32_t[::1] numbers,
) except -1:
    """Give two nodes one number if their labels agree, and ``as_child`` on each child."""
    cdef int64_t node, child, n = labels.shape[0]
    if n >= 1 << 31:
        raise ValueError(f"a kernel takes under 2**31 nodes in all, and these trees have {n:,}")
    cdef int shift = 62
    while (<int64_t>1 << (64 - shift)) < 2 * n:
        shift -= 1
    cdef vector[int32_t] examples = vector[int32_t](<size_t>1 << (64 - shift), -1)
    cdef uint64_t code, mixer = 0x9E3779B97F4A7C15ULL
    cdef int32_t count = 0
    with nogil:
        for node in range(n):
            code = (<uint64_t>labels[node] + 1) * mixer
            child = node - 1
            while child > node - sizes[node]:
                code = ((code ^ (code >> 31)) + <uint64_t>as_child[child]) * mixer
                child -= sizes[child]
            code >>= shift
            while examples[code] >= 0 and not alike(labels, sizes, as_child, node, examples[code]):
                code = (code + 1) & (examples.size() - 1)
            if examples[code] < 0:
                examples[code] = <int32_t>node
                numbers[node] = count
                count += 1
            else:
                numbers[node] = numbers[examples[code]]
    return 0


cdef inline bint alike(
    const int32_t[::1] labels, const int32_t[::1] sizes, const int32_t[::1] as_child,
    int64_t a, int64_t b,
) noexcept nogil:
    if labels[a] != labels[b]:
        return False
    cdef int64_t a_end = a - sizes[a], b_end = b - sizes[b]
    a, b = a - 1, b - 1
    while a > a_end and b > b_end and as_child[a] == as_child[b]:
        a, b = a - sizes[a], b - sizes[b]
    return a == a_end and b == b_end


def number_components(const int64_t[::1] starts, const int32_t[::1] neighbours):
    """For each label, the least label that a chain of similar ones joins it to."""
    cdef int32_t[::1] roots = np.arange(starts.shape[0] - 1, dtype=np.int32)
    cdef int32_t label, a, b
    cdef int64_t k
    for label in range(roots.shape[0]):
        for k in range(starts[label], starts[label + 1]):
            a, b = find_root(roots, label), find_root(roots, neighbours[k])
            roots[max(a, b)] = min(a, b)
    for label in range(roots.shape[0]):
        roots[label] = roots[roots[label]]
    return roots.base


cdef inline int32_t find_root(int32_t[::1] roots, int32_t label) noexcept:
    while roots[label] != label:
        roots[label] = roots[roots[label]]
        label = roots[label]
    return label
