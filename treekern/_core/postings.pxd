cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libcpp.algorithm cimport lower_bound


cdef extern from "id_map.hpp" namespace "treekern" nogil:
    cdef cppclass IdMap:
        void reset(size_t most) except +
        int32_t add(uint64_t key)
        int32_t find(uint64_t key)
        int32_t size()

        @staticmethod
        uint64_t pair(int32_t high, int32_t low)


@cython.final
cdef class KeyedNodes:
    # The whole job. A document is a range of items; in a Gram matrix it is one item.
    cdef const int64_t[::1] documents   # per document: its first item; then the end
    cdef const int64_t[::1] offsets     # per item: its first node; then the end
    cdef const int32_t[::1] sizes, arities
    cdef const int32_t[::1] keys        # nodes match only if these agree; -1 matches nothing
    cdef const int32_t[::1] subtrees    # equal for nodes that the kernel cannot tell apart
    cdef const double[::1] root_bits    # the square root of each node's weight, if weighted
    cdef bint weighted
    cdef bint partial                   # children match at any position, and leaves count
    # If smoothed: the labels similar to label a are similar_labels[similar_start[a]:...[a + 1]].
    cdef bint smoothed
    cdef const int32_t[::1] labels, similar_labels
    cdef const int64_t[::1] similar_start
    cdef const double[::1] similarities


@cython.final
cdef class Postings:
    cdef KeyedNodes nodes
    cdef Py_ssize_t n_groups, n_slots, n_postings, n_children
    cdef IdMap group_ids, subtree_ids, list_ids

    # A group is the distinct subtrees with one key. Each has a slot; its rank counts from the
    # group's first slot.
    cdef int32_t[::1] group_start     # per group: its first slot; then the end
    cdef int32_t[::1] group_anchor    # per group: anchor + j names its j-th child position
    cdef double[::1] root_bits        # per slot
    cdef int32_t[::1] slot_column     # per slot: no earlier column holds it; rises in a group
    cdef int32_t[::1] slot_label
    cdef uint8_t[::1] preterminal     # per slot: all its children are leaves
    cdef int32_t[::1] child_start     # per slot: its first entry in child_slot; then the end
    cdef int32_t[::1] child_slot      # -1 for a child that is not indexed

    # A list holds the subtrees of one group that have a child of another group at one position
    # (at any position, if partial), in the order of their ranks.
    cdef int32_t[::1] list_start      # per list: its first edge; then the end
    cdef int32_t[::1] edge_parent     # per edge: a rank in the parents' group
    cdef int32_t[::1] edge_child      # per edge: a rank in the children's group

    # A posting says that a column holds a subtree. They are sorted by group, then by column.
    cdef int32_t[::1] posting_start   # per group: its first posting; then the end
    cdef int32_t[::1] posting_column, posting_slot
    cdef int32_t[::1] node_posting    # per node of the band, in order; -1 if not indexed

    cdef int32_t[::1] node_subtree, subtree_group, subtree_slot, slot_example
    cdef int32_t[::1] latest, arrival, found_parent, found_child
    cdef int64_t[::1] example_node, sort_keys

    cdef int build(self, const int64_t* columns, Py_ssize_t n_columns) except -1 nogil
    cdef void find_subtrees(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil
    cdef void order_by_arity(self) noexcept nogil
    cdef void list_edges(self) noexcept nogil
    cdef void list_postings(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil


cdef inline int32_t slots_needed(Postings index, int32_t group, int32_t n_columns) noexcept nogil:
    """How many of a group's slots cover the band's first columns, and so their children too."""
    cdef const int32_t* first = &index.slot_column[index.group_start[group]]
    cdef int32_t size = index.group_start[group + 1] - index.group_start[group]
    if first[size - 1] < n_columns:
        return size
    return lower_bound(first, first + size, n_columns) - first


cdef inline int32_t find_list(
    Postings index, int32_t group, int32_t position, int32_t child_group
) noexcept nogil:
    """The list of edges from ``group`` to ``child_group``, or -1."""
    if child_group < 0:
        return -1
    return index.list_ids.find(IdMap.pair(index.group_anchor[group] + position, child_group))
