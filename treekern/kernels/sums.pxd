cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from .formula cimport Formula, Keyed
from .postings cimport Postings
from .recursions cimport Done
from .wide cimport Wide


@cython.final
cdef class RowSums:
    cdef Formula kernel
    cdef const volatile int* stop
    cdef Postings index
    cdef const Keyed* rows
    cdef int32_t needed                # columns, by the current row
    cdef Py_ssize_t room               # entries in each of the arrays below
    cdef double powers_of              # the decay that the POWERS are of
    cdef bint wide_weighed
    cdef double[:, ::1] plain          # [Part, entry]
    cdef Wide[:, ::1] widened
    cdef double[::1] plain_stack
    cdef Wide[::1] wide_stack
    cdef int32_t[::1] last_row
    cdef vector[double] similar        # per label, to the row node
    cdef int64_t[::1] touched_at       # per group: the latest pass over a row that met it
    cdef int64_t passes
    cdef vector[int32_t] touched       # groups, in this pass
    cdef vector[Done] done

    cdef int use(self, const Formula* kernel, const volatile int* stop) except -1 nogil
    cdef int index_changed(self) noexcept nogil
    cdef int reserve(self, Py_ssize_t room) except -1
    cdef int start_row(self, const Keyed* rows, int64_t document, Py_ssize_t n) except -1 nogil
    cdef int fill_row(
        self, const Keyed* rows, int64_t document, Py_ssize_t n, double* values
    ) except -1 nogil
    cdef int one_value(self, const Keyed* rows, int64_t document, Wide* value) except -1 nogil
    cdef bint try_doubles(self, int64_t document, double* values) except -1 nogil
    cdef bint sums_are_finite(self) noexcept nogil
    cdef int run_wide(self, int64_t document) except -1 nogil


cdef inline double snapped(double value) noexcept nogil:
    """A normalised value this close to 1 is 1 but for rounding. sqrt(2 - 2k) must not see more."""
    return 1 if 1 - 2e-13 < value < 1 + 2e-13 else value
