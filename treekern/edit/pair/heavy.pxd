from libc.stdint cimport int32_t

from .paths cimport Arena, Axis
from .side cimport cell


cdef int run_heavy_path(
    const Axis* tree, int32_t v, const Axis* other, int32_t w, cell* matched,
    Arena arena, int n_threads, const volatile int* stop,
) except -1 nogil
