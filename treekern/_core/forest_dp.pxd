cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector


cdef extern from "program.hpp" namespace "treekern" nogil:
    cdef struct Traits:
        const int32_t* traits
        double factors[8]
        const int32_t* marks
        double discount

    cdef struct Costs:
        const double* remove         # by label id
        const double* insert
        double rename                # between unequal labels, when there is no table
        const double* table          # rename(a, b) = table[table_row[a] + table_column[b]]
        const int64_t* table_row
        const int64_t* table_column
        Traits by
        bint uniform                 # remove and insert do not vary by label


cdef struct Nodes:
    # One tree or forest, in postorder.
    const int32_t* labels
    const int32_t* sizes
    int32_t n


@cython.final
cdef class Side:
    cdef int32_t n, n_keyroots
    cdef int32_t[::1] labels, sizes
    cdef int32_t[::1] firsts    # each node's leftmost leaf; node n is a parent of the roots
    cdef int32_t[::1] keyroots  # inner nodes with a left sibling, ascending, and node n
    cdef int32_t[::1] path      # scratch: the inner nodes on one leftmost path
    cdef double[::1] costs      # of deleting or inserting each node
    cdef double[::1] scales     # the discount on each node's costs
    cdef double[::1] below      # the same for all its descendants

    cdef int reserve(self, Py_ssize_t n) except -1
    cdef vector[uint8_t] shared  # per mark: the other side has it

    cdef int load(
        self, Nodes nodes, bint mirrored, const double* costs, const Traits* by, Nodes other
    ) except -1 nogil
    cdef int find_discounts(self, const Traits* by, Nodes other) except -1 nogil


@cython.final
cdef class ForestDP:
    cdef Side a, b
    cdef double[::1] matched  # [v][w]: the cost of mapping v to w, with their descendants
    cdef double[::1] forests  # [x][y]: the distance between two prefix forests

    cdef int reserve(self, Py_ssize_t n, Py_ssize_t m) except -1
    cdef double distance(
        self, Nodes a, Nodes b, const Costs* costs, const volatile int* stop
    ) except -1 nogil


cdef inline double trait_rename(const Costs* costs, int64_t old, int64_t new) noexcept nogil:
    cdef const int32_t* a = costs.by.traits + 3 * old
    cdef const int32_t* b = costs.by.traits + 3 * new
    cdef int equal = (a[0] == b[0]) + 2 * (a[1] == b[1]) + 4 * (a[2] == b[2])
    return (costs.remove[old] + costs.insert[new]) * costs.by.factors[equal]
