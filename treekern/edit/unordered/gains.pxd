cimport cython
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from ...tree.items cimport Nodes
from ..model cimport CostModel
from .assignment cimport Assignment
from .packs cimport Packs
from .subtrees cimport Subtrees


@cython.final
cdef class Gains:
    cdef Subtrees a, b
    cdef Packs packs                # of b
    cdef Assignment work
    cdef bint narrow                # the cells are int16, not double
    cdef double[::1] memory         # holds the table
    cdef size_t capacity            # in bytes
    cdef void* table
    cdef size_t width               # a row has this many gains of trees, then as many of forests
    cdef vector[int64_t] rows       # per subtree of a: where its row starts
    cdef vector[int32_t] last_uses
    cdef vector[int64_t] spare_rows
    cdef bint has_forests           # among the items of b
    # Per place in a row
    cdef vector[int32_t] labels
    cdef vector[double] inserts

    cdef int compute(
        self, const vector[Nodes]& a, const vector[Nodes]& b, const CostModel* costs,
        double most_indels, const uint8_t* ordered, bint traced,
    ) except -1 nogil
    cdef int64_t share_rows(self, bint traced) except -1 nogil
    cdef int reserve(self, double n_bytes) except -1
    cdef int describe_places(self, const CostModel* costs) except -1 nogil


cdef inline double gain_at(Gains gains, int32_t v, int32_t w, bint forests) noexcept nogil:
    """Of two distinct subtrees, or of the forests below their roots."""
    cdef size_t at = gains.rows[v] + gains.packs.places[w] + forests * gains.width
    return (<int16_t*>gains.table)[at] if gains.narrow else (<double*>gains.table)[at]


cdef inline double cost_of(
    const CostModel* costs, const double* by_label, int32_t label
) noexcept nogil:
    return by_label[0 if costs.uniform else label]
