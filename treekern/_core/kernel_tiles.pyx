"""The tile routine of the kernels: each row against the postings of a band of columns."""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport lower_bound
from libcpp.vector cimport vector

from .postings cimport KeyedNodes, Postings, slots_needed
from .recursions cimport (
    COUNT, INFORMATION, PARTIAL, PRINTED, Done, Parameters, Visit,
    count_fragments, count_partial, weigh_as_printed, weigh_fragments,
)
from .tiles cimport PAIRED, Tile, Worker, columns_needed
from .wide cimport Wide, assign, assign_wide, inverse_root, plus, real, shifted, times, wide

import numpy as np

WIDE = np.dtype([("mantissa", np.float64), ("exponent", np.int64)])

# The arrays of `real` that a row needs are parts of one block, in each precision.
cdef enum Part:
    WEIGHTS  # per posting: the summed scales of the items that hold the subtree
    SUMS     # per slot: this row's kernel with the subtree
    REACH    # per child of a slot: see count_partial
    POWERS   # of the decay
    N_PARTS


def to_wide(const double[::1] values):
    cdef Wide[::1] result = np.empty(values.shape[0], WIDE)
    cdef Py_ssize_t k
    for k in range(values.shape[0]):
        result[k] = wide(values[k], 0)
    return result.base


def divide_by_roots(const Wide[::1] scales, const Wide[::1] squares):
    """scales / sqrt(squares), and 0 where a square is 0."""
    cdef Wide[::1] result = np.empty(scales.shape[0], WIDE)
    cdef Py_ssize_t k
    for k in range(scales.shape[0]):
        result[k] = times(scales[k], inverse_root(squares[k]))
    return result.base


# A normalised value this close to 1 is 1 but for rounding, and sqrt(2 - 2k) must not see more.
cdef double ALMOST_ONE = 2e-13
cdef int64_t LEAST_EXPONENT = -900  # of a scale that a double can carry


@cython.final
cdef class KernelWorker(Worker):
    """Computes the sum of scales[a] scales[b] K(a, b) over the items a and b of two documents.

    If ``squares`` is given, each paired value also goes there, with its unbounded exponent.
    """

    cdef KeyedNodes nodes
    cdef Postings index
    cdef Parameters kernel
    cdef const int64_t[::1] rows, columns  # documents
    cdef const Wide[::1] scales            # per item
    cdef Wide[::1] squares
    cdef bint keeps_squares, normalized
    cdef Py_ssize_t indexed                # the first column of the band in the index
    cdef Py_ssize_t n_columns
    cdef int32_t needed                    # columns, by the current row
    cdef bint tiny_columns, wide_weighed
    cdef double[:, ::1] plain              # [Part, entry]
    cdef Wide[:, ::1] widened
    cdef double[::1] plain_stack
    cdef Wide[::1] wide_stack, wide_results
    cdef int32_t[::1] last_row
    cdef double[::1] similar               # per label, to the row node
    cdef int64_t[::1] touched_at           # per group: the latest pass over a row that met it
    cdef int64_t passes
    cdef vector[int32_t] touched           # groups, in this pass
    cdef vector[Done] done

    def __init__(self, KeyedNodes nodes not None, kernel, rows, columns, scales, squares,
                 normalized, Py_ssize_t room):
        """``room`` is at least a band's nodes, a band's columns, and any node's children."""
        self.nodes, self.kernel = nodes, kernel
        self.rows, self.columns, self.scales = rows, columns, scales
        self.keeps_squares = squares is not None
        if self.keeps_squares:
            self.squares = squares
        self.normalized = normalized
        self.index = Postings(nodes, room)
        self.indexed = -1
        self.plain = np.zeros((N_PARTS, room + 1))
        self.widened = np.zeros((N_PARTS, room + 1), WIDE)
        self.similar = np.zeros(len(nodes.similar_start) if nodes.smoothed else 0)
        self.last_row = np.empty(room, np.int32)
        self.touched_at = np.zeros(room, np.int64)
        self.plain_stack = np.empty(2 * room + 2)
        self.wide_stack, self.wide_results = np.empty((2, room), WIDE)
        fill_powers(self.plain[<int>POWERS], self.kernel.decay)

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row, needed, width = tile.column_stop - tile.column_start
        if tile.shape != PAIRED and self.indexed != tile.column_start:
            self.index_columns(tile.column_start, width)
        for row in range(tile.row_start, tile.row_stop):
            if self.stop[0]:
                return 0
            if tile.shape == PAIRED:
                self.index_columns(row, 1)
                self.compute_row(row, 1, values, row - tile.row_start)
            else:
                needed = columns_needed(tile, row)
                if needed:
                    self.compute_row(row, needed, values, (row - tile.row_start) * width)
        return 0

    cdef int index_columns(self, Py_ssize_t first, Py_ssize_t n) except -1 nogil:
        cdef Py_ssize_t c
        self.index.build(&self.columns[first], n)
        self.indexed, self.n_columns = first, n
        self.tiny_columns = self.wide_weighed = False
        for c in range(first, first + n):
            self.tiny_columns |= self.has_tiny_scale(self.columns[c])
        weigh_postings(self, self.plain[<int>WEIGHTS])
        return 0

    cdef bint has_tiny_scale(self, int64_t document) noexcept nogil:
        cdef int64_t item
        for item in range(self.nodes.documents[document], self.nodes.documents[document + 1]):
            if self.scales[item].exponent < LEAST_EXPONENT:
                return True
        return False

    cdef int compute_row(
        self, Py_ssize_t row, Py_ssize_t n, double[::1] values, Py_ssize_t at
    ) except -1 nogil:
        """Fill values[at:at + n]."""
        cdef int64_t c, document = self.rows[row]
        self.needed = <int32_t>n
        cdef bint in_range = not (self.tiny_columns or self.has_tiny_scale(document))
        if in_range:
            while not sum_row(self, document, self.plain, self.plain_stack):
                with gil:
                    self.plain_stack = np.empty(2 * self.plain_stack.shape[0])
            in_range = self.sums_are_finite()
        if in_range:
            spread(self.index, self.touched, self.plain[<int>SUMS], self.plain[<int>WEIGHTS],
                   n, values, at)
            if self.keeps_squares:
                self.squares[document] = wide(values[at], 0)
                in_range = values[at] <= DBL_MAX
        if not in_range:
            self.compute_wide_row(document, n, &values[at])
        if self.keeps_squares:
            values[at] = 0
        elif self.normalized:
            for c in range(at, at + n):
                values[c] = 1 if fabs(values[c] - 1) < ALMOST_ONE else values[c]
        return 0

    cdef bint sums_are_finite(self) noexcept nogil:
        """Adding 1 to an exponent carries into the sign only for infinity and NaN."""
        cdef int32_t group
        cdef Py_ssize_t b
        cdef uint64_t bits, signs = 0
        cdef const double* sums
        for group in self.touched:
            sums = &self.plain[<int>SUMS, self.index.group_start[group]]
            for b in range(slots_needed(self.index, group, self.needed)):
                memcpy(&bits, sums + b, sizeof(bits))
                signs |= (bits + (<uint64_t>1 << 52)) ^ bits
        return not signs >> 63

    cdef int compute_wide_row(self, int64_t document, Py_ssize_t n, double* values) except -1 nogil:
        cdef Py_ssize_t c
        cdef Wide value
        for c in range(self.index.n_children):
            self.plain[<int>REACH, c] = 0  # it may hold infinities, which 0 would not clear
        if self.widened[<int>POWERS, 0].mantissa == 0:
            fill_powers(self.widened[<int>POWERS], self.kernel.decay)
        if not self.wide_weighed:
            weigh_postings(self, self.widened[<int>WEIGHTS])
            self.wide_weighed = True
        while not sum_row(self, document, self.widened, self.wide_stack):
            with gil:
                self.wide_stack = np.empty(2 * self.wide_stack.shape[0], WIDE)
        spread(self.index, self.touched, self.widened[<int>SUMS], self.widened[<int>WEIGHTS],
               n, self.wide_results, 0)
        for c in range(n):
            value = self.wide_results[c]
            values[c] = shifted(value.mantissa, value.exponent)
        if self.keeps_squares:
            self.squares[document] = value
        return 0


cdef void fill_powers(real[::1] powers, double decay) noexcept nogil:
    cdef Py_ssize_t k
    cdef real factor
    assign(&factor, decay)
    assign(&powers[0], 1)
    for k in range(1, powers.shape[0]):
        powers[k] = times(powers[k - 1], factor)
        if real is double:
            if powers[k] < 1e-300:  # the rest stay 0: arithmetic on subnormals is very slow
                return


cdef void weigh_postings(KernelWorker worker, real[::1] weights) noexcept nogil:
    cdef int64_t c, item, document, posting, at = 0, end = 0
    cdef real scale
    for posting in range(worker.index.n_postings):
        assign(&weights[posting], 0)
    for c in range(worker.indexed, worker.indexed + worker.n_columns):
        document = worker.columns[c]
        for item in range(worker.nodes.documents[document], worker.nodes.documents[document + 1]):
            assign_wide(&scale, worker.scales[item])
            end += worker.nodes.offsets[item + 1] - worker.nodes.offsets[item]
            while at < end:
                posting = worker.index.node_posting[at]
                if posting >= 0:
                    weights[posting] = plus(weights[posting], scale)
                at += 1


cdef int sum_row(
    KernelWorker worker, int64_t document, real[:, ::1] parts, real[::1] stack
) except -1 nogil:
    """Fill the SUMS of the groups that a row touches, or return 0 if the stack is too small."""
    cdef int64_t item
    worker.passes += 1
    worker.touched.clear()
    for item in range(worker.nodes.documents[document], worker.nodes.documents[document + 1]):
        if not add_item(worker, item, stack, parts[<int>SUMS], parts[<int>REACH],
                        parts[<int>POWERS]):
            return 0
    return 1


cdef int add_item(
    KernelWorker worker, int64_t item,
    real[::1] stack, real[::1] sums, real[::1] reach, real[::1] powers,
) except -1 nogil:
    """Add D(a, b) to sums[b] for every node a of the item.

    The stack holds the values of the subtrees whose parent is still to come, each after a 0.
    """
    cdef int64_t node, b, slots, base, length, top = 0
    cdef Py_ssize_t first_child
    cdef Visit visit
    cdef real scale
    assign_wide(&scale, worker.scales[item])
    worker.done.clear()
    for node in range(worker.nodes.offsets[item], worker.nodes.offsets[item + 1]):
        if worker.stop[0]:
            break
        visit.arity = worker.nodes.arities[node]
        first_child = worker.done.size() - visit.arity
        visit.children = worker.done.data() + first_child
        base = visit.children[0].at - 1 if visit.arity else top
        visit.group = -1
        if worker.nodes.keys[node] >= 0:
            visit.group = worker.index.group_ids.find(worker.nodes.keys[node])
        length, visit.size = -1, 0
        if visit.group >= 0:
            visit.size = slots_needed(worker.index, visit.group, worker.needed)
        if visit.size == 0:
            visit.group = -1
        else:
            slots = worker.index.group_start[visit.group]
            length = visit.size * (2 if worker.kernel.recursion == INFORMATION else 1)
            visit.at = top + 1
            if visit.at + length > stack.shape[0]:
                return 0
            recurse(worker, node, &visit, stack, reach, powers)

            if worker.touched_at[visit.group] != worker.passes:
                worker.touched_at[visit.group] = worker.passes
                worker.touched.push_back(visit.group)
                for b in range(visit.size):
                    sums[slots + b] = times(scale, stack[visit.at + b])
            else:
                for b in range(visit.size):
                    sums[slots + b] = plus(sums[slots + b], times(scale, stack[visit.at + b]))

            assign(&stack[base], 0)
            if base != top:  # the node's values take the place of its children's
                for b in range(length):
                    stack[base + 1 + b] = stack[visit.at + b]
        top = base + 1 + length
        worker.done.resize(first_child)
        worker.done.push_back(Done(visit.group, visit.size, base + 1))
    return 1


cdef inline void recurse(
    KernelWorker worker, int64_t node, Visit* visit,
    real[::1] stack, real[::1] reach, real[::1] powers,
) noexcept nogil:
    if worker.nodes.weighted:
        visit.root_bits = worker.nodes.root_bits[node]
    if worker.kernel.recursion == COUNT:
        count_fragments(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == INFORMATION:
        weigh_fragments(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == PRINTED:
        visit.preterminal = worker.nodes.sizes[node] == visit.arity + 1
        weigh_as_printed(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == PARTIAL:
        visit.similar = show_similar(worker, node, True)
        count_partial(worker.index, &worker.kernel, visit, stack, reach, powers,
                      worker.last_row, worker.stop)
        show_similar(worker, node, False)


cdef inline const double* show_similar(KernelWorker worker, int64_t node, bint on) noexcept nogil:
    cdef int64_t k, label = worker.nodes.labels[node]
    if not worker.nodes.smoothed:
        return NULL
    for k in range(worker.nodes.similar_start[label], worker.nodes.similar_start[label + 1]):
        worker.similar[worker.nodes.similar_labels[k]] = worker.nodes.similarities[k] if on else 0
    return &worker.similar[0]


cdef void spread(
    Postings index, vector[int32_t]& groups, real[::1] sums, real[::1] weights,
    Py_ssize_t n, real[::1] results, Py_ssize_t at,
) noexcept nogil:
    """Add each subtree's sum to results[at + column], for the first n columns that hold it."""
    cdef Py_ssize_t c, posting, start, end
    cdef int32_t group
    cdef const int32_t* columns = &index.posting_column[0]
    for c in range(at, at + n):
        assign(&results[c], 0)
    for group in groups:
        start, end = index.posting_start[group], index.posting_start[group + 1]
        if columns[end - 1] >= n:
            end = lower_bound(columns + start, columns + end, n) - columns
        for posting in range(start, end):
            c = at + columns[posting]
            results[c] = plus(
                results[c], times(weights[posting], sums[index.posting_slot[posting]])
            )
