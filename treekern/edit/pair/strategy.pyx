"""One large pair of any shape, in cubic time at worst and quadratic memory.

Two subtrees are compared by Zhang-Shasha as they stand, or mirrored, or by taking the heavy path
out of the larger one and treating what hangs from it in the same way. As in RTED, a count of the
subproblems chooses. Always taking the heavy path is Demaine's cubic algorithm, and the choice is
never counted as worse than that.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int16_t, int32_t, int64_t
from libcpp.vector cimport vector

from ..model cimport CostModel
from ..shapes cimport mirror_places
from .heavy cimport run_heavy_path
from .paths cimport Arena, Axis
from .side cimport Side, cell, start_matched
from .stripes cimport run_stripes, stripe_cells

cdef double HEAVY_CELL = 0.6  # the time of a heavy path's cell, in cells of Zhang-Shasha
cdef double THREADED = 2e6    # cells that pay for a team of threads on a heavy path
cdef double PIPELINED = 30    # times as many for stripes, whose pipeline takes time to fill

cdef struct Choice:
    double cells
    bint heavy, mirrored
    bint swapped  # b gives the heavy path, or the rows


def tune(double heavy_cell, double threaded):
    """Set the two estimates and return the old ones, so that tests reach every algorithm."""
    global HEAVY_CELL, THREADED
    before = HEAVY_CELL, THREADED
    HEAVY_CELL, THREADED = heavy_cell, threaded
    return before


@cython.final
cdef class Paths:
    """What the choice and the two algorithms need to know of one tree."""

    cdef int load(self, Side side) except -1 nogil:
        cdef int32_t node, child, shared, n = side.n + 1
        cdef bint first, last
        self.straight.resize(n)
        self.flips.resize(n)
        self.unflips.resize(n)
        self.left_levels.assign(n, 0)
        self.right_levels.assign(n, 0)
        self.heavy.resize(n)
        self.left_keyroots.assign(n, 0)
        self.right_keyroots.assign(n, 0)
        self.left_forests.resize(n)
        self.right_forests.resize(n)
        for node in range(n):
            self.straight[node] = node
            self.left_forests[node] = self.right_forests[node] = side.sizes[node] - 1
            self.heavy[node] = child = node - 1
            while child >= side.firsts[node]:
                first, last = side.firsts[child] == side.firsts[node], child == node - 1
                self.left_keyroots[child], self.right_keyroots[child] = not first, not last
                # The child at the end shares its forests with its parent.
                shared = side.sizes[child] - 1
                self.left_forests[node] += self.left_forests[child] - first * shared
                self.right_forests[node] += self.right_forests[child] - last * shared
                self.left_levels[node] = max(
                    self.left_levels[node], self.left_levels[child] + (not first)
                )
                self.right_levels[node] = max(
                    self.right_levels[node], self.right_levels[child] + (not last)
                )
                if side.sizes[child] > side.sizes[self.heavy[node]]:
                    self.heavy[node] = child
                child -= side.sizes[child]
        mirror_places(&side.sizes[0], n, self.flips.data(), self.unflips.data())
        for node in range(n):
            self.unflips[self.flips[node]] = node

        cdef Axis* axis = &self.axis
        axis.sizes, axis.costs, axis.heavy = &side.sizes[0], &side.costs[0], self.heavy.data()
        axis.places[0], axis.places[1] = self.straight.data(), self.flips.data()
        axis.nodes[0], axis.nodes[1] = self.straight.data(), self.unflips.data()
        axis.keyroots[0], axis.keyroots[1] = self.left_keyroots.data(), self.right_keyroots.data()
        axis.levels[0], axis.levels[1] = self.left_levels.data(), self.right_levels.data()
        return 0


@cython.final
cdef class Strategy:
    def __init__(self):
        self.a, self.b = Paths(), Paths()
        self.table = Arena("the table for this pair of large, dissimilar trees")
        self.scratch = Arena("the scratch for this pair of large, deeply nested trees")

    cdef double distance(
        self, Side a, Side b, const CostModel* costs, int n_threads, const volatile int* stop
    ) except -1 nogil:
        self.cell_bytes, self.n_threads, self.stop = cell_bytes_for(a, b, costs), n_threads, stop
        self.matched = self.table.reserve((a.n + 1.0) * (b.n + 1.0) * self.cell_bytes)
        self.a.load(a)
        self.b.load(b)
        cdef Choice choice = choose(self.a, a.n, self.b, b.n)
        # Stripes read along their rows, and a heavy path along the other tree.
        if choice.swapped != choice.heavy:
            self.a.axis.stride, self.b.axis.stride = b.n + 1, 1
        else:
            self.a.axis.stride, self.b.axis.stride = 1, a.n + 1
        if self.cell_bytes == 2:
            fill(self, a, b, costs, <int16_t*>self.matched)
        elif self.cell_bytes == 4:
            fill(self, a, b, costs, <int32_t*>self.matched)
        else:
            fill(self, a, b, costs, <double*>self.matched)
        return 0 if stop[0] else self.matched_at(a.n, b.n)

    cdef double matched_at(self, int32_t v, int32_t w) noexcept nogil:
        cdef int64_t at = v * self.a.axis.stride + w * self.b.axis.stride
        if self.cell_bytes == 8:
            return (<double*>self.matched)[at]
        if self.cell_bytes == 4:
            return (<int32_t*>self.matched)[at]
        return (<int16_t*>self.matched)[at]


cdef int fill(Strategy job, Side a, Side b, const CostModel* costs, cell* matched) except -1 nogil:
    if job.a.axis.stride == 1:
        start_table(a, b, False, costs, matched, job.stop)
    else:
        start_table(b, a, True, costs, matched, job.stop)
    return solve(job, a.n, b.n, matched)


cdef int start_table(
    Side along, Side across, bint swapped, const CostModel* costs, cell* matched,
    const volatile int* stop,
) except -1 nogil:
    cdef Py_ssize_t v, w, n = along.n + 1
    cdef vector[cell] below = vector[cell](n)
    for v in range(n):
        below[v] = <cell>along.below[v]
    for w in range(across.n + 1):
        if stop[0]:
            break
        start_matched(along, across, swapped, costs, w, 0, n, below.data(), matched + w * n)
    return 0


cdef Choice choose(Paths a, int32_t v, Paths b, int32_t w) noexcept nogil:
    cdef Choice best = Choice(INFINITY, False, False, False)
    cdef double n = a.axis.sizes[v], m = b.axis.sizes[w], rows, columns, cells, scratch
    cdef int mirrored, swapped
    for mirrored in range(2):
        rows = a.right_forests[v] if mirrored else a.left_forests[v]
        columns = b.right_forests[w] if mirrored else b.left_forests[w]
        for swapped in range(2):
            scratch = (stripe_cells(&b.axis, w, &a.axis, v, mirrored) if swapped
                       else stripe_cells(&a.axis, v, &b.axis, w, mirrored))
            cells = (columns + 100) * (rows + 10) if swapped else (rows + 100) * (columns + 10)
            if cells < best.cells and scratch <= 4 * n * m + 1e7:
                best = Choice(cells, False, mirrored, swapped)
    cells = HEAVY_CELL * max(n, m) * (min(n, m) + 32) * (min(n, m) + 32)
    cdef const Axis* larger = &a.axis if n >= m else &b.axis
    cdef int32_t child, node = v if n >= m else w
    while cells < best.cells and larger.sizes[node] > 1:
        child = node - 1
        while child > node - larger.sizes[node]:
            if child != larger.heavy[node] and larger.sizes[child] > 1:
                cells += (choose(a, child, b, w) if n >= m else choose(a, v, b, child)).cells
            child -= larger.sizes[child]
        node = larger.heavy[node]
    return Choice(cells, True, False, n < m) if cells < best.cells else best


cdef int solve(Strategy job, int32_t v, int32_t w, cell* matched) except -1 nogil:
    """Complete `matched` for two subtrees. Each call halves one, so the recursion is shallow."""
    cdef Choice choice = choose(job.a, v, job.b, w)
    cdef const Axis* first = &job.b.axis if choice.swapped else &job.a.axis
    cdef const Axis* second = &job.a.axis if choice.swapped else &job.b.axis
    cdef int32_t top = w if choice.swapped else v, other = v if choice.swapped else w
    cdef int32_t child, node = top
    cdef double least = THREADED * (1 if choice.heavy else PIPELINED)
    cdef int n_threads = job.n_threads if choice.cells > least else 1
    if job.stop[0]:
        return 0
    if not choice.heavy:
        return run_stripes(first, top, second, other, choice.mirrored, matched,
                           job.scratch, n_threads, job.stop)
    while first.sizes[node] > 1:
        child = node - 1
        while child > node - first.sizes[node]:
            if child != first.heavy[node] and first.sizes[child] > 1:
                solve(job, v if choice.swapped else child, child if choice.swapped else w, matched)
            child -= first.sizes[child]
        node = first.heavy[node]
    return run_heavy_path(first, top, second, other, matched, job.scratch, n_threads, job.stop)
