cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libcpp.algorithm cimport lower_bound

from .formula cimport Keyed
from .wide cimport assign, assign_wide, plus, real


cdef extern from "id_map.hpp" namespace "treekern" nogil:
    cdef cppclass IdMap:
        void reset(size_t most) except +
        void shrink() except +
        int32_t add(uint64_t key)
        int32_t find(uint64_t key)
        int32_t size()

        @staticmethod
        uint64_t pair(int32_t high, int32_t low)


@cython.final
cdef class Postings:
    cdef Keyed nodes
    cdef const int64_t* columns  # documents
    cdef object owner            # of those two, if the index is kept
    cdef bint partial            # children match at any position, and leaves count
    cdef bint tiny_scales        # some are too small for a double
    cdef Py_ssize_t room, n_columns, n_nodes, n_groups, n_slots, n_postings, n_children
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
    cdef double[::1] weights          # per posting: see weigh_postings
    cdef int32_t[::1] node_posting    # per node of the panel, in order; -1 if not indexed

    cdef int32_t[::1] node_subtree, subtree_group, subtree_slot, slot_example
    cdef int32_t[::1] latest, arrival, found_parent, found_child
    cdef int64_t[::1] example_node, sort_keys

    cdef int reserve(self, Py_ssize_t room) except -1
    cdef int build(
        self, const Keyed* nodes, const int64_t* columns, Py_ssize_t n_columns, bint partial
    ) except -1 nogil
    cdef void find_subtrees(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil
    cdef void order_by_arity(self) noexcept nogil
    cdef void list_edges(self) noexcept nogil
    cdef void list_postings(self, const int64_t* columns, Py_ssize_t n_columns) noexcept nogil
    cdef int keep(self, owner) except -1


cdef inline bint has_tiny_scale(const Keyed* nodes, int64_t document) noexcept nogil:
    cdef int64_t item
    for item in range(nodes.documents[document], nodes.documents[document + 1]):
        if nodes.scales[item].exponent < -900:
            return True
    return False


cdef inline void weigh_postings(Postings index, real* weights) noexcept nogil:
    """Per posting: the summed scales of the column's items, for each copy of the subtree."""
    cdef int64_t c, item, document, posting, at = 0, end = 0
    cdef real scale
    for posting in range(index.n_postings):
        assign(&weights[posting], 0)
    for c in range(index.n_columns):
        document = index.columns[c]
        for item in range(index.nodes.documents[document], index.nodes.documents[document + 1]):
            assign_wide(&scale, index.nodes.scales[item])
            end += index.nodes.offsets[item + 1] - index.nodes.offsets[item]
            while at < end:
                posting = index.node_posting[at]
                if posting >= 0:
                    weights[posting] = plus(weights[posting], scale)
                at += 1


cdef inline int32_t slots_needed(Postings index, int32_t group, int32_t n_columns) noexcept nogil:
    """How many of a group's slots cover the panel's first columns, and so their children too."""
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
