# What the edit distance's algorithms need to know of a tree's shape. None of these loops has a
# branch that depends on the shape, as small trees would spend most of their time mispredicting it.

from libc.stdint cimport int32_t, int64_t

from ..tree.items cimport Nodes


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


cdef inline void mirror_places(
    const int32_t* sizes, int32_t n, int32_t* places, int32_t* ends
) noexcept nogil:
    """Each node's place in the postorder of the mirror image, where children come in reverse.

    That is the preorder backwards, and a node's place in preorder is its leftmost leaf plus its
    depth. ``ends`` is scratch.
    """
    cdef int32_t node
    if n == 0:
        return
    find_run_ends(Nodes(NULL, sizes, n, NULL), ends)
    places[n - 1] = 0
    for node in range(n - 1, 0, -1):  # the node before is a last child, or a keyroot's left sibling
        places[node - 1] = places[ends[node]] + (sizes[node] > 1)
    for node in range(n):
        places[node] = n - 1 - (node - sizes[node] + 1 + places[node])


cdef inline void mirror(
    Nodes tree, int32_t* labels, int32_t* sizes, int32_t* places
) noexcept nogil:
    """Write the mirror image, and each node's place in it."""
    cdef int32_t node
    mirror_places(tree.sizes, tree.n, places, sizes)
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
