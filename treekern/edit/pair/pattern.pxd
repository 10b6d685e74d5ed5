cimport cython
from libc.stdint cimport int32_t

from ..model cimport CostModel
from .paths cimport Arena
from .side cimport Side


@cython.final
cdef class PatternMatch:
    cdef Side a, b          # the pattern, and the tree
    cdef Arena memory
    cdef double* matched    # see forest_dp.pyx
    cdef double* forests
    cdef int32_t top, root  # the best match pairs this node of a, or node n, with this node of b

    cdef double distance(self, const CostModel* costs, const volatile int* stop) except -1 nogil
    cdef int trace(self, int32_t* partners, int32_t* kept) except -1 nogil
