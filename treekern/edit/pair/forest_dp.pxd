from ..model cimport CostModel
from .side cimport Side


cdef double small_forest_distance(
    Side a, Side b, const CostModel* costs, double* matched, double* forests
) noexcept nogil
cdef double match_subtrees(
    Side a, Side b, bint is_pattern, double* matched, double* forests, const volatile int* stop
) noexcept nogil
cdef double fill_forests(
    Side a, Side b, Py_ssize_t a_key, Py_ssize_t b_key, Py_ssize_t n_path, bint is_pattern,
    double* matched, double* forests,
) noexcept nogil
