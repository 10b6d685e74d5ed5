cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector


cdef struct String:
    const int32_t* tokens  # small numbers, as each indexes an array
    int64_t n


@cython.final
cdef class Levenshtein:
    cdef vector[String] patterns
    cdef vector[int64_t] starts      # per pattern: its first bit
    cdef size_t n_packed, n_words    # the words that hold short patterns; and all words
    cdef vector[uint64_t] firsts     # per word: the bits at which a pattern starts
    cdef vector[uint64_t] used       # per word: the bits that hold a token
    cdef vector[int32_t] rows        # per token: its row of `matches`, or 0 if no pattern has it
    cdef vector[int32_t] alphabet    # the tokens that have a row
    cdef vector[uint64_t] matches    # [row, word]: the bits that hold the token
    cdef vector[uint64_t] ups, downs  # per word: where the DP's column rises, and falls

    cdef int prepare(self, int32_t n_tokens) except -1 nogil
    cdef void place_patterns(self) noexcept nogil
    cdef void distances(self, String text, double* found) noexcept nogil
