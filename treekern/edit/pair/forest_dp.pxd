from ..model cimport CostModel
from .side cimport Side


cdef double small_forest_distance(
    Side a, Side b, const CostModel* costs, double[::1] matched, double[::1] forests
) noexcept nogil
