from libc.stdint cimport int32_t, int64_t

from .formula cimport Formula
from .postings cimport Postings
from .wide cimport real


cdef struct Done:
    # A row subtree whose parent is still to come.
    int32_t group  # or -1
    int32_t size   # as in Visit
    int64_t at     # where its values start on the stack


cdef struct Visit:
    # The row node being computed.
    int32_t group, size  # size: the group's first subtrees, which are all that the row needs
    int32_t arity
    const Done* children
    int64_t at           # where its values go on the stack
    bint preterminal
    double root_bits
    const double* similar  # per label: its similarity to the node's, or null for exact matching


cdef void count_fragments(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil
cdef void weigh_fragments(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil
cdef void weigh_as_printed(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil
cdef void count_partial(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack,
    real[::1] reach, const real[::1] powers, int32_t[::1] last_row, const volatile int* stop,
) noexcept nogil
