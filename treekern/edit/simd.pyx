"""Chooses the instruction set: the widest that the CPU has, unless TREEKERN_SIMD names one."""

from libc.stdlib cimport getenv

LARGEST_IN_LANES = MOST_LANE_NODES

cdef dict VECTOR_BYTES = {"scalar": 0, "baseline": 16, "avx2": 32, "avx512": 64}
cdef int widest = max([size for size in VECTOR_BYTES.values() if size == 0 or has_vectors(size)])


def instruction_sets():
    """Those that this build has and this CPU runs, the fastest last."""
    return [name for name, size in VECTOR_BYTES.items() if size == 0 or has_vectors(size)]


def instruction_set():
    cdef const char* setting = getenv("TREEKERN_SIMD")
    available = instruction_sets()
    name = setting.decode(errors="replace").lower() if setting and setting[0] else available.pop()
    if setting and setting[0] and name not in available:
        raise ValueError(f"TREEKERN_SIMD is {name!r}; this machine runs {', '.join(available)}")
    return name


cdef int widest_vector() noexcept nogil:
    return widest


cpdef int vector_bytes() except -1:
    return VECTOR_BYTES[instruction_set()] if getenv("TREEKERN_SIMD") else widest
