cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

from .assignment cimport Assignment, cell
from .subtrees cimport Subtrees


cdef struct Pack:
    int32_t first, count  # its places
    int32_t arity
    bint in_order
    size_t children       # child i of lane k is at this + i * count + k


cdef struct Edge:
    int32_t parent, child  # places


@cython.final
cdef class Packs:
    cdef vector[int32_t] places      # per distinct subtree: its place in a row of the table
    cdef vector[Pack] packs          # all but the leaves
    cdef vector[int32_t] children    # places
    cdef vector[Edge] edges          # each after those below its child
    cdef vector[Edge] inner_edges    # those whose child is no leaf
    cdef vector[uint64_t] keys       # for sorting
    cdef vector[int32_t] rounds, round_starts, finished  # per edge, round and subtree
    cdef vector[double] best         # the cells of `match_subsets`

    cdef int arrange(self, Subtrees subtrees) except -1 nogil
    cdef int list_edges(self, Subtrees subtrees) except -1 nogil


cdef int match_children(
    Packs packs, Assignment work, bint in_order, const cell* table, const cell* best_child,
    cell* forests,
) except -1 nogil
