cimport cython
from libcpp.vector cimport vector

from ..engine.scorer cimport Scoring, ScratchCache
from .model cimport CostModel
from .tables cimport Table


@cython.final
cdef class Costs(Scoring):
    cdef CostModel model
    cdef vector[double] memory          # the deletions, then the insertions
    cdef object vocabulary
    cdef readonly Table table           # or None
    cdef readonly object table_for      # makes a table for some labels, if there is no other
    cdef readonly object traits         # or None
    cdef readonly double least_indel    # the cheapest deletion or insertion, after any discount
    cdef readonly double most_remove, most_insert

    cdef double fill(self, double* costs, str name, given, ids) except -1
    cdef int make_integral(self, double most_nodes) except -1


cdef ScratchCache solvers
