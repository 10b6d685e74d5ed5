cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from ..engine.scorer cimport PairScorer, Scoring, ScratchCache
from ..tree.items cimport Nodes
from .formula cimport Formula, Keyed
from .numbering cimport Numbering
from .sums cimport RowSums
from .wide cimport Wide


@cython.final
cdef class PairKernel(PairScorer):
    cdef Formula formula
    cdef Numbering numbering
    cdef RowSums sums
    cdef Keyed nodes  # both items
    cdef int64_t[3] documents, offsets
    cdef Wide[2] scales
    cdef vector[int32_t] memory
    cdef vector[double] bits
    cdef vector[unsigned int] prefixes

    cdef bint may_match(self, Nodes a, Nodes b) except -1 nogil
    cdef int load(self, Nodes a, Nodes b) except -1 nogil
    cdef int sum(self, int64_t row, int64_t column, Wide* value) except -1 nogil


@cython.final
cdef class KernelScoring(Scoring):
    cdef Formula formula
    cdef readonly object similar  # owns the arrays of a smoothed kernel, or is None


cdef ScratchCache pair_kernels
