"""Search by edit distance, one query at a time: lower bounds first, then the pairs that are left.

Let a mapping have i deletions and insertions, and r changes of label. Then i is at least the
difference in size, and i + r at least the string distance between the traversals. The items are
ranked by size, so the first bound leaves a range of ranks, and the second is found for a pack of
neighbouring ranks at once.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, int32_t, int64_t, uint8_t
from libc.stdlib cimport abs as c_abs
from libc.string cimport memchr
from libcpp.algorithm cimport lower_bound, pop_heap, push_heap, sort_heap
from libcpp.vector cimport vector

from ..edit.costs cimport Costs
from ..edit.model cimport CostModel, scaled, total_of
from ..edit.pair.rows cimport aligned, compare_strings
from ..edit.pair.solver cimport PairSolver
from ..edit.simd cimport MOST_LANE_NODES
from ..engine.tiles cimport PAIRED, Hit, Sink, Tile, Worker, refuse_overflow
from ..tree.items cimport Items, Nodes, nodes_of
from .segments cimport Scratch, Segments
from .traversals cimport MOST_EDITS, PACK, Traversals

import numpy as np

from .._util.checks import BOUND_SLACK

cdef double SLACK = BOUND_SLACK
cdef double LARGE_PAIR = 2e6   # pairs of nodes, past which a pair waits until it is needed
cdef double STRING_TIME = 0.7  # estimated nanoseconds for a cell of a pack's two string tables
cdef double[::1] NO_VALUES = np.empty(0)


cdef struct Found:
    double value
    int64_t item, rank


cdef inline bint is_nearer(const Found& a, const Found& b) noexcept nogil:
    return a.value < b.value or (a.value == b.value and a.item < b.item)


cdef inline bint is_further(const Found& a, const Found& b) noexcept nogil:
    return is_nearer(b, a)


cdef class QueryWorker(Worker):
    """A tile is a strip of queries.

    If the first queries of a strip cost more than their ``budgets``, the bounds are too weak for
    it. It is then marked in ``needs_matrix``.
    """

    cdef Costs costs
    cdef PairSolver solver
    cdef const CostModel* model
    cdef Items queries
    cdef const int64_t[::1] rows             # the queries, in the order of the strips
    cdef Traversals traversals
    cdef double indel, any_edit, most_indel  # least costs, and the greatest
    cdef double rounding_factor              # below 1 if a sum of costs may be rounded
    cdef const double[::1] budgets           # per row, in nanoseconds; or unset
    cdef uint8_t[::1] needs_matrix           # per row
    cdef bint has_budgets
    cdef double allowed                      # the most that `solver.spent` may reach

    cdef Py_ssize_t row
    cdef Nodes query
    cdef Found worst                         # only what is nearer than this is wanted
    cdef vector[uint8_t] letters, table
    cdef vector[int32_t] scratch

    def __init__(
        self, Costs costs not None, Items queries not None, rows, bounds, budgets, needs_matrix
    ):
        """``bounds`` is a ``treekern.search.bounds.Bounds``."""
        self.costs, self.solver, self.queries, self.rows = costs, costs.borrow(), queries, rows
        self.model, (self.traversals, _, self.any_edit) = &self.solver.costs, bounds
        self.indel, self.most_indel = costs.least_indel, costs.most_indel
        self.rounding_factor = 1 if costs.model.integral else 1 / SLACK
        self.has_budgets = budgets is not None
        if self.has_budgets:
            self.budgets, self.needs_matrix = budgets, needs_matrix
        self.sparse = True

    def finish(self):
        self.costs.give_back(self.solver)

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, other, height = tile.row_stop - tile.row_start
        if self.stop:
            self.solver.stop, self.solver.n_threads = self.stop, self.n_threads
        self.hits.clear()
        self.solver.spent = self.allowed = 0
        for row in range(tile.row_start, tile.row_stop):
            if self.has_budgets and 4 * (row - tile.row_start) < height:
                self.allowed += self.budgets[row] * (1 + 0.02 * height * (row == tile.row_start))
            else:
                self.allowed = INFINITY
            self.row, self.query = row, nodes_of(self.queries, self.rows[row])
            self.solver.reuse_first_tree(True)
            self.letters.clear()
            self.search()
            if self.must_stop():
                self.hits.clear()
                for other in range(tile.row_start, tile.row_stop if self.has_budgets else 0):
                    self.needs_matrix[other] = True
                break
        return 0

    def run_at_once(self, Sink sink=None):
        """All the queries as one strip, on this thread, for a job too small to plan."""
        cdef Tile tile = Tile(0, self.rows.shape[0], 0, 0, PAIRED)
        with nogil:
            self.compute(&tile, NO_VALUES)
        if sink is not None:
            sink.take(self.hits)
        self.finish()

    cdef int search(self) except -1 nogil:
        with gil:
            raise NotImplementedError

    @cython.final
    cdef inline bint must_stop(self) noexcept nogil:
        return self.solver.stop[0] or self.solver.spent > self.allowed

    @cython.final
    cdef inline double least_value(self, int32_t size, int32_t edits) noexcept nogil:
        """For any item of this size that is so many operations away, or more."""
        cdef int32_t gap = c_abs(self.query.n - size)
        return scaled(self.model, self.least_cost(gap, edits),
                      self.most_indel * (self.query.n + size) * SLACK)

    @cython.final
    cdef inline double least_cost(self, int32_t gap, int32_t edits) noexcept nogil:
        return (self.indel * gap + self.any_edit * max(0, edits - gap)) * self.rounding_factor

    @cython.final
    cdef inline int32_t most_edits(self, int32_t size, double most) noexcept nogil:
        """The operations that a wanted item of up to this size can be away, up to ``most``."""
        cdef double unit = self.model.unit
        if self.model.normalize:
            unit = self.most_indel * (self.query.n + size)
        cdef double edits = self.worst.value * unit * SLACK / self.any_edit
        return <int32_t>(edits if edits < most else most)  # not a number, if edits can be free

    @cython.final
    cdef int bound_pack(self, Py_ssize_t pack, uint8_t* edits) except -1 nogil:
        """A lower bound on the operations for each item of a pack, up to MOST_EDITS."""
        cdef Py_ssize_t lane, first = pack * PACK, n_encoded = 0
        cdef int32_t most, n = self.query.n
        cdef const uint8_t* letters
        cdef const int32_t* sizes = &self.traversals.sizes[first]
        if self.any_edit > 0 and n <= MOST_LANE_NODES and first < self.traversals.n_encoded:
            if self.letters.empty():
                self.traversals.encode_query(self.query, self.letters, self.scratch)
            n_encoded = min(<Py_ssize_t>PACK, self.traversals.n_encoded - first)
            self.table.resize(max(self.table.size(), <size_t>4 * PACK * (sizes[n_encoded - 1] + 1)))
            most = self.most_edits(sizes[n_encoded - 1], MOST_EDITS - 1)
            letters = self.traversals.letters + 2 * PACK * self.traversals.starts[pack]
            compare_strings(
                self.letters.data(), n, letters, sizes, n_encoded, most,
                <char*>aligned(self.table.data()), edits, self.solver.vector_bytes,
            )
            self.solver.spent += 50 + STRING_TIME * sizes[0] * min(n, most + 8)
        for lane in range(n_encoded, min(<Py_ssize_t>PACK, self.traversals.sizes.shape[0] - first)):
            edits[lane] = min(c_abs(n - sizes[lane]), MOST_EDITS)
        return 0

    @cython.final
    cdef inline bint may_be_wanted(self, Found candidate, int32_t edits) noexcept nogil:
        cdef int32_t gap = c_abs(self.query.n - self.traversals.sizes[candidate.rank])
        cdef double total = 0
        if self.model.normalize:
            total = total_of(self.model, self.query,
                             nodes_of(self.traversals.items, candidate.item))
        candidate.value = scaled(self.model, self.least_cost(gap, edits), total)
        return is_nearer(candidate, self.worst)

    @cython.final
    cdef double distance_to(self, Found candidate) except -1 nogil:
        cdef Nodes item = nodes_of(self.traversals.items, candidate.item)
        self.solver.spent += 50 + self.solver.per_pair * (1e5 + 200.0 * self.query.n * item.n)
        return self.solver.score(self.query, item, self.worst.value * SLACK)


@cython.final
cdef class WithinWorker(QueryWorker):
    """Its hits are pairs of items (i, j).

    With ``upper``, the queries are the items and only i < j is wanted. If the costs are
    ``symmetric`` too, row r is rank r, and it meets the lower ranks only.
    """

    cdef Segments segments  # or None
    cdef bint upper, symmetric
    cdef const int64_t[::1] firsts, ends  # per row: the ranks whose size is near enough
    cdef vector[int32_t] candidates
    cdef Scratch encoded

    def __init__(self, common, cutoff, segments, windows, upper, symmetric):
        super().__init__(*common)
        self.segments, self.upper, self.symmetric = segments, upper, symmetric
        self.firsts, self.ends = windows
        self.worst = Found(cutoff, INT64_MAX, 0)

    cdef int search(self) except -1 nogil:
        cdef int64_t rank, pack, first = self.firsts[self.row], end = self.ends[self.row]
        cdef uint8_t[64] edits
        if first >= end:
            return 0
        cdef int32_t n = self.query.n, largest = self.traversals.sizes[end - 1]
        cdef int32_t most = self.most_edits(largest, n + largest)
        cdef double scanning = STRING_TIME * n * min(n, most + 8) + 150
        if n > MOST_LANE_NODES:  # each pair would go to the solver
            scanning = 20.0 * PACK * n
        if self.segments is not None and self.segments.find(
            self.query, self.traversals.sizes[first], largest, end, scanning * (end - first) / PACK,
            &self.encoded, self.candidates,
        ):
            for rank in self.candidates:
                self.consider(rank, 0)
            return 0
        for pack in range(first // PACK, (end - 1) // PACK + 1):
            if self.must_stop():
                return 0
            self.bound_pack(pack, edits)
            for rank in range(max(first, pack * PACK), min(end, (pack + 1) * PACK)):
                if edits[rank - pack * PACK] <= most:
                    self.consider(rank, edits[rank - pack * PACK])
        return 0

    cdef int consider(self, int64_t rank, int32_t edits) except -1 nogil:
        cdef int64_t i = self.rows[self.row], j = self.traversals.order[rank]
        cdef Found candidate = Found(0, j, rank)
        if self.upper and not self.symmetric and j <= i:
            return 0
        if self.must_stop() or not self.may_be_wanted(candidate, edits):
            return 0
        cdef double value = self.distance_to(candidate)
        if value <= self.worst.value:
            self.hits.push_back(Hit(j, i, value) if self.upper and j < i else Hit(i, j, value))
        return 0


@cython.final
cdef class NearestWorker(QueryWorker):
    """Fills the queries' rows of ``values`` and ``indices``.

    It takes the items in the order of their bounds, and stops at the first bound that is past the
    k-th value so far. So it computes no pair that the bounds could ever have ruled out.
    """

    cdef double[:, ::1] values
    cdef int64_t[:, ::1] indices
    cdef size_t k
    cdef Py_ssize_t resume_at
    cdef bint exclude_self
    cdef uint8_t[::1] edits    # per rank
    cdef vector[Found] best    # a heap, the worst first
    cdef vector[Found] waiting  # large pairs, as a heap with the least lower bound first

    def __init__(self, common, values, indices, exclude_self, resume_at=0):
        """With ``resume_at``, the rows already hold the best of the ranks below it."""
        super().__init__(*common)
        self.resume_at = resume_at
        self.values, self.indices, self.exclude_self = values, indices, exclude_self
        self.k = self.values.shape[1]
        self.edits = np.empty(self.traversals.sizes.shape[0] + PACK, np.uint8)

    cdef int search(self) except -1 nogil:
        cdef Py_ssize_t n_items = self.traversals.sizes.shape[0], rank
        cdef const int32_t* sizes = &self.traversals.sizes[0]
        cdef int32_t level, below, above, n = self.query.n
        cdef Py_ssize_t low = (lower_bound(sizes, sizes + n_items, n) - sizes) // PACK, high = low
        cdef Py_ssize_t pack
        self.worst = Found(INFINITY, INT64_MAX, 0)
        self.best.clear()
        self.waiting.clear()
        if self.resume_at:
            return self.resume()

        # Invariant: the packs [low, high) are bounded, and their items below `level` are done.
        level = 0
        while not self.must_stop():
            below = self.gap(sizes[min(low * PACK, n_items) - 1]) if low else -1
            above = self.gap(max(n, sizes[high * PACK])) if high * PACK < n_items else -1
            if max(below, above) >= 0 and (0 <= below <= level or 0 <= above <= level
                                           or level > MOST_EDITS):
                if below >= 0 and not 0 <= above < below:
                    pack = low = low - 1
                else:
                    pack, high = high, high + 1
                self.bound_pack(pack, &self.edits[pack * PACK])
                if level > MOST_EDITS:
                    for rank in range(pack * PACK, min((pack + 1) * PACK, n_items)):
                        self.consider(rank, self.edits[rank])
                continue
            # Of the items that are `level` operations away, the largest has the least value.
            if level > MOST_EDITS or self.worst.value < scaled(
                self.model, self.least_cost(0, level), self.most_indel * (2 * n + level) * SLACK
            ):
                break
            self.take_level(level, low * PACK, min(high * PACK, n_items))
            level += 1
        self.take_waiting(INFINITY)
        return 0 if self.must_stop() else self.write_row()

    cdef int resume(self) except -1 nogil:
        cdef Py_ssize_t place, query = self.rows[self.row]
        for place in range(self.values.shape[1]):
            self.offer(Found(self.values[query, place], self.indices[query, place], 0))
        for place in range(self.resume_at, self.traversals.sizes.shape[0]):
            self.consider(place, 0)
        self.take_waiting(INFINITY)
        return self.write_row()

    cdef inline int32_t gap(self, int32_t size) noexcept nogil:
        """The difference from the query's size, or -1 if that alone rules an item out."""
        return -1 if self.least_value(size, 0) > self.worst.value else c_abs(self.query.n - size)

    cdef int take_level(self, int32_t level, Py_ssize_t rank, Py_ssize_t end) except -1 nogil:
        cdef const uint8_t* edits = &self.edits[0]
        cdef const uint8_t* match
        while rank < end and not self.must_stop():
            match = <const uint8_t*>memchr(edits + rank, level, end - rank)
            if not match:
                break
            self.consider(match - edits, level)
            rank = match - edits + 1
        return 0

    cdef int consider(self, int64_t rank, int32_t edits) except -1 nogil:
        cdef Found candidate = Found(0, self.traversals.order[rank], rank)
        if self.exclude_self and candidate.item == self.rows[self.row]:
            return 0
        if not self.waiting.empty():
            self.take_waiting(self.least_value(self.traversals.sizes[rank], edits))
        if not self.may_be_wanted(candidate, edits):
            return 0
        self.solver.bound_only = <double>self.query.n * self.traversals.sizes[rank] > LARGE_PAIR
        candidate.value = self.distance_to(candidate)
        self.solver.bound_only = False
        if self.solver.proven:
            return self.offer(candidate)
        candidate.value *= self.rounding_factor
        self.waiting.push_back(candidate)
        push_heap(self.waiting.begin(), self.waiting.end(), is_further)
        return 0

    cdef int take_waiting(self, double below) except -1 nogil:
        """Compute the large pairs whose bounds are below a value, if they are still wanted."""
        cdef Found candidate
        while not self.waiting.empty() and self.waiting[0].value < below and not self.must_stop():
            pop_heap(self.waiting.begin(), self.waiting.end(), is_further)
            candidate = self.waiting.back()
            self.waiting.pop_back()
            if is_nearer(candidate, self.worst):
                candidate.value = self.distance_to(candidate)
                self.offer(candidate)
        return 0

    cdef int offer(self, Found candidate) except -1 nogil:
        if not is_nearer(candidate, self.worst):
            return 0
        if self.best.size() == self.k:
            pop_heap(self.best.begin(), self.best.end(), is_nearer)
            self.best.pop_back()
        self.best.push_back(candidate)
        push_heap(self.best.begin(), self.best.end(), is_nearer)
        if self.best.size() == self.k:
            self.worst = self.best[0]
        return 0

    cdef int write_row(self) except -1 nogil:
        cdef size_t place
        cdef int64_t query = self.rows[self.row]
        if self.best.size() < self.k or not self.worst.value <= DBL_MAX:
            refuse_overflow()
        sort_heap(self.best.begin(), self.best.end(), is_nearer)
        for place in range(self.k):
            self.values[query, place] = self.best[place].value
            self.indices[query, place] = self.best[place].item
        return 0
