cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from ..engine.tiles cimport Worker
from ..tree.items cimport Nodes
from .costs cimport Costs
from .pair.solver cimport PairSolver


@cython.final
cdef class NodeMapping(Worker):
    cdef PairSolver solver
    cdef Nodes a, b  # until it is solved
    cdef double unit
    cdef vector[int32_t] numbers  # the partners; then the places of a, and of b, in preorder
    cdef vector[double] prices    # per node of a, and then of b

    cdef int start(self, Costs costs, Nodes a, Nodes b, bint textbook) except -1
    cdef int solve(self) except -1 nogil
    cdef void end(self, Costs costs) noexcept
