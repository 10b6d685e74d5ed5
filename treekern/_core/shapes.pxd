# What the edit distance's algorithms need to know of a tree's shape. None of these loops has a
# branch that depends on the shape, as small trees would spend most of their time mispredicting it.

from libc.stdint cimport int32_t, int64_t

from .items cimport Nodes


cdef inline void find_run_ends(Nodes tree, int32_t* ends) noexcept nogil:
    """For each node, the highest node whose leftmost leaf it is; else itself. Node n counts.

    Such a node is a keyroot, and the DP visits each prefix of its descendants [node, end).
    """
    cdef int32_t node
    for node in range(tree.n):
        ends[node] = node
        ends[node - tree.sizes[node] + 1] = node
    ends[0] = tree.n


cdef inline (int64_t, int64_t) count_subforests(Nodes tree, int32_t* ends) noexcept nogil:
    """The forests that the DP visits in the tree as it stands, and in its mirror image.

    ``ends`` needs n + 1 entries, and is left as ``find_run_ends`` fills it.
    """
    cdef int32_t node
    cdef int64_t plain = 0, mirrored = tree.n
    find_run_ends(tree, ends)
    for node in range(tree.n):
        plain += ends[node] - node
    for node in range(tree.n - 1):  # a leaf comes after each node that has a sibling to its right
        mirrored += (tree.sizes[node] - 1) * (tree.sizes[node + 1] == 1)
    return plain, mirrored


cdef inline void mirror(
    Nodes tree, int32_t* labels, int32_t* sizes, int32_t* places
) noexcept nogil:
    """Write the postorder with every list of children reversed, and each node's place in it.

    That is the preorder backwards: the nodes by their leftmost leaf, as a counting sort gives them.
    """
    cdef int32_t node, first, count, after = tree.n
    cdef int32_t* cursors = sizes  # until the last pass
    for node in range(tree.n):
        cursors[node] = 0
        cursors[node - tree.sizes[node] + 1] += 1
    for node in range(tree.n):
        after -= cursors[node]
        cursors[node] = after
    for node in range(tree.n):
        first = node - tree.sizes[node] + 1
        count = places[node] = cursors[first]
        cursors[first] = count + 1
    for node in range(tree.n):
        labels[places[node]], sizes[places[node]] = tree.labels[node], tree.sizes[node]


cdef inline double total_cost(const double* by_label, Nodes tree) noexcept nogil:
    """The sum over the nodes, with Kahan's compensation for rounding."""
    cdef double total = 0, lost = 0, term, rounded
    cdef int32_t node
    for node in range(tree.n):
        term = by_label[tree.labels[node]] - lost
        rounded = total + term
        lost = (rounded - total) - term
        total = rounded
    return total
