cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from .model cimport CostModel


@cython.final
cdef class Table:
    cdef readonly object values, old, new  # values[i, j] renames the label id old[i] to new[j]
    cdef double[:, ::1] costs
    cdef vector[int64_t] rows, columns     # per label id: its offset in `costs`
    cdef double least, most                # the least between unequal labels, and the greatest
    cdef bint single_precision             # the user's function gave float32

    cdef int ask(self, rename, list sources, list targets, stopped) except -1
    cdef bint find_range(self) noexcept
    cdef void lend(self, CostModel* model) noexcept


cdef list labels_at(vocabulary, const int32_t[::1] ids)
cdef double as_cost(answer, str name, tuple labels) except -1
