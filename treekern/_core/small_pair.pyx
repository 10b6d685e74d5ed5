"""One small pair with constant costs, straight from the Tree objects.

Setting up a matrix job takes far longer than such a pair does.
"""

from libc.math cimport floor
from libc.string cimport memset
from libcpp.vector cimport vector

from .flat cimport Builder
from .pair cimport PairSolver
from .side cimport Costs, Nodes

# A pair of this size takes under a second in any shape, so it need not poll for Ctrl-C.
MAX_NODES = 1200

cdef list idle = []  # solvers between calls; a label's __eq__ may switch threads in mid-call


def small_distance(a, b, double remove, double insert, double rename, double cutoff):
    """The edit distance between two Trees or Forests, or any value above the cutoff if it is."""
    cdef Builder both = Builder.__new__(Builder)
    both.add(a)
    both.add(b)
    cdef int n = <int>both.offsets[1], m = <int>both.offsets[2] - n
    cdef Nodes first = Nodes(both.labels.data(), both.sizes.data(), n)
    cdef Nodes second = Nodes(first.labels + n, first.sizes + n, m)
    cdef vector[double] removes = vector[double](len(both.ids), remove)
    cdef vector[double] inserts = vector[double](len(both.ids), insert)
    cdef Costs costs
    memset(&costs, 0, sizeof(Costs))
    costs.remove, costs.insert, costs.rename = removes.data(), inserts.data(), rename
    costs.least_rename = costs.most_rename = rename
    costs.whole = remove == floor(remove) and insert == floor(insert) and rename == floor(rename)
    cdef int never = 0
    cdef double distance
    cdef PairSolver solver = idle.pop() if idle else PairSolver()
    with nogil:
        distance = solver.distance(first, second, &costs, cutoff, &never)
    idle.append(solver)
    return distance
