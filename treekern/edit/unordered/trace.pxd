from libc.stdint cimport int32_t

from ...tree.items cimport Nodes
from ..model cimport CostModel
from .gains cimport Gains


cdef int trace(
    Gains gains, Nodes a, Nodes b, const CostModel* costs, int32_t* partners
) except -1 nogil
