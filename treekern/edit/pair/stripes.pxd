from libc.stdint cimport int32_t

from .paths cimport Arena, Axis
from .side cimport cell


cdef double stripe_cells(const Axis* rows, int32_t v, const Axis* columns, int32_t w,
                         bint mirrored) noexcept nogil
cdef int run_stripes(
    const Axis* rows, int32_t v, const Axis* columns, int32_t w, bint mirrored, cell* matched,
    Arena arena, int n_threads, const volatile int* stop,
) except -1 nogil
