cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector


cdef enum:
    WORD_ATOMS = 11
    CHUNK_ATOMS = 17
    PAIR_ATOMS = 15
    # An atom vector is a 0 for padding, the treebank, and then each neighbour's atoms.
    BOUNDARY_LENGTH = 2 + 6 * WORD_ATOMS + 2
    ARC_LENGTH = 2 + 7 * CHUNK_ATOMS + PAIR_ATOMS
    WIDTH = 6   # the most atoms in a template
    REACH = 40  # a chunk depends on one of this many after it, or on the last


@cython.final
cdef class Word:
    cdef readonly object morpheme
    cdef readonly Py_ssize_t length
    cdef uint64_t[WORD_ATOMS] atoms
    cdef bint symbol, function, particle, closed_class, predicate, topic, comma, light_verb
    cdef int opens  # +1 for an opening bracket, -1 for a closing one


cdef struct Described:
    uint64_t[CHUNK_ATOMS] atoms
    int32_t head, function             # indices among the chunk's words
    int32_t commas, topics, predicates, depth  # running totals, this chunk included


cdef void boundary_atoms(list words, Py_ssize_t at, int depth, uint64_t* atoms) noexcept
cdef int describe(list words, list starts, vector[Described]& chunks) except -1
cdef void arc_atoms(
    const Described* chunks, Py_ssize_t n, Py_ssize_t i, Py_ssize_t j, uint64_t* atoms
) noexcept


cdef inline uint64_t mix(uint64_t x) noexcept:
    x *= 0x9E3779B97F4A7C15ULL
    return x ^ (x >> 32)


cdef inline uint64_t feature(
    const uint64_t* atoms, const int32_t* template, uint64_t number, int bits
) noexcept:
    """Where a template's conjunction of atoms falls in a table of 2^bits weights."""
    cdef uint64_t code = (
        number + atoms[template[0]] + 3 * atoms[template[1]] + 5 * atoms[template[2]]
        + 9 * atoms[template[3]] + 17 * atoms[template[4]] + 33 * atoms[template[5]]
    )
    return (code * 0x9E3779B97F4A7C15ULL) >> (64 - bits)
