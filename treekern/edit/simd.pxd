cdef extern from "cpu.hpp" namespace "treekern" nogil:
    const int MOST_LANE_NODES "treekern::kMostLaneNodes"
    bint has_vectors(int vector_bytes)

cdef int widest_vector() noexcept nogil
cpdef int vector_bytes() except -1
