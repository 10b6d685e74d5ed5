from .side cimport Costs, Side


cdef double small_forest_distance(
    Side a, Side b, const Costs* costs, double[::1] matched, double[::1] forests
) noexcept nogil
