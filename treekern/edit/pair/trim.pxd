# Takes off what two forests plainly have in common. With costs that no label changes, some optimal
# mapping pairs off two sole roots with one label, and two first or last trees that are identical:
# any mapping can trade the pairs that touch those nodes for as many free ones.

from libc.stdint cimport int32_t

from ...tree.items cimport Nodes


cdef inline void trim(Nodes* a, Nodes* b) noexcept nogil:
    """Shorten both forests, in linear time, and leave their distance as it is."""
    # Invariant: the first `prefix` nodes are the same in both, and so are the last `suffix`.
    cdef int32_t prefix = 0, suffix = 0, size
    while a.n and b.n:
        while suffix < min(a.n, b.n) and same_node(a, a.n - 1 - suffix, b, b.n - 1 - suffix):
            suffix += 1
        size = a.sizes[a.n - 1]
        if size > suffix:  # the last trees differ
            while prefix < min(a.n, b.n) and same_node(a, prefix, b, prefix):
                prefix += 1
            if prefix:
                size = min(whole_trees(a, prefix), whole_trees(b, prefix))
                drop_first(a, size)
                drop_first(b, size)
                prefix -= size
            if not (a.n and b.n and a.sizes[a.n - 1] == a.n and b.sizes[b.n - 1] == b.n
                    and a.labels[a.n - 1] == b.labels[b.n - 1]):
                return
            size = 1
        a.n, b.n = a.n - size, b.n - size
        prefix, suffix = min(prefix, a.n, b.n), max(0, suffix - size)


cdef inline bint same_node(const Nodes* a, int32_t v, const Nodes* b, int32_t w) noexcept nogil:
    return (a.labels[v] == b.labels[w]) & (a.sizes[v] == b.sizes[w])


cdef inline int32_t whole_trees(const Nodes* forest, int32_t most) noexcept nogil:
    """The number of nodes in the first trees that have at most so many between them."""
    cdef int32_t end = forest.n
    while end > most:
        end -= forest.sizes[end - 1]
    return end


cdef inline void drop_first(Nodes* forest, int32_t count) noexcept nogil:
    forest.labels, forest.sizes = forest.labels + count, forest.sizes + count
    forest.n -= count
