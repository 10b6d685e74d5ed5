cimport cython
from libc.stdint cimport int32_t, int64_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from ..tree.items cimport Nodes
from .traversals cimport Traversals


cdef struct SizeClass:
    int32_t size
    int32_t operations  # the most that a wanted pair with such an item has
    int32_t n_segments  # 0 if they would be too many
    int64_t first_cut
    int64_t first, end  # ranks


cdef struct Posting:
    uint64_t bigrams  # see Encoded
    uint32_t kinds
    int32_t rank


cdef struct Encoded:
    # One tree as a string
    vector[int32_t] symbols
    vector[uint64_t] prefixes  # the hash of each
    vector[int32_t] roots      # per prefix: its number of trees
    # Counts modulo 2, hashed to bits: of each two neighbouring symbols, and of each kind of label
    uint64_t bigrams
    uint32_t kinds


cdef struct Scratch:
    Encoded query, item
    vector[int32_t] diagonals


@cython.final
cdef class Segments:
    cdef Traversals index
    cdef const int32_t[::1] kinds     # per label; empty if each label is its own
    cdef bint with_arities
    cdef vector[SizeClass] classes
    cdef vector[int32_t] cuts         # per class: where each segment starts; then the end
    cdef vector[uint64_t] powers
    cdef vector[int64_t] buckets      # where each one's postings start; then the end
    cdef vector[Posting] postings     # by bucket, then by rank
    cdef int shift                    # from a hash to its bucket
    cdef readonly double expected     # pairs of items that share a segment

    cdef int encode(self, Nodes tree, Encoded* out) except -1 nogil
    cdef double cut_class(self, SizeClass* size_class) except -1 nogil
    cdef size_t bucket(
        self, const Encoded* tree, int32_t start, int32_t length, int32_t size, int32_t segment
    ) noexcept nogil
    cdef int find(
        self, Nodes query, int32_t smallest, int32_t largest, int64_t end, double budget,
        Scratch* scratch, vector[int32_t]& ranks,
    ) except -1 nogil
