"""One row against the postings of a panel of columns.

A value is the sum of scales[a] scales[b] K(a, b) over the items a and b of two documents.
A row that overflows float64 runs again on numbers with an unbounded exponent.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport sqrt
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport lower_bound
from libcpp.vector cimport vector

from .formula cimport COUNT, INFORMATION, PARTIAL, PRINTED, Formula, Keyed
from .postings cimport Postings, has_tiny_scale, slots_needed, weigh_postings
from .recursions cimport (
    Done, Visit, count_fragments, count_partial, weigh_as_printed, weigh_fragments,
)
from .wide cimport Wide, assign, assign_wide, plus, real, shifted, times, wide

import numpy as np

WIDE = np.dtype([("mantissa", np.float64), ("exponent", np.int64)])

# The arrays of `real` that a row needs are parts of one block, in each precision.
cdef enum Part:
    SUMS     # per slot: this row's kernel with the subtree
    REACH    # per child of a slot: see count_partial
    POWERS   # of the decay
    WEIGHTS  # wide only: see weigh_postings
    RESULTS  # wide only: per column
    N_PARTS


@cython.final
cdef class RowSums:
    """One thread's scratch."""

    cdef int use(self, const Formula* kernel, const volatile int* stop) except -1 nogil:
        self.kernel, self.stop = kernel[0], stop
        if kernel.similar_start:
            self.similar.assign(kernel.n_labels, 0)
        return 0

    cdef int index_changed(self) noexcept nogil:
        self.wide_weighed = False
        return 0

    cdef int reserve(self, Py_ssize_t room) except -1:
        self.room, self.powers_of, self.wide_weighed = room, 0, False
        self.plain = np.zeros((<int>WEIGHTS, room))
        self.widened = np.zeros((<int>N_PARTS, room), WIDE)
        self.last_row, self.touched_at = np.empty(room, np.int32), np.zeros(room, np.int64)
        self.plain_stack, self.wide_stack = np.empty(2 * room), np.empty(room, WIDE)
        return 0

    cdef int start_row(self, const Keyed* rows, int64_t document, Py_ssize_t n) except -1 nogil:
        cdef Py_ssize_t own = (rows.offsets[rows.documents[document + 1]]
                               - rows.offsets[rows.documents[document]])
        cdef Py_ssize_t room = max(self.index.n_nodes, self.index.n_columns, own) + 2
        if room > self.room:
            with gil:
                self.reserve(room + room // 8 + 100)
        if self.kernel.recursion == PARTIAL and self.powers_of != self.kernel.decay:
            self.powers_of = self.kernel.decay
            fill_powers(self.plain[<int>POWERS], self.kernel.decay)
            self.widened[<int>POWERS, 0].mantissa = 0
        self.rows, self.needed = rows, <int32_t>n
        return 0

    cdef int fill_row(
        self, const Keyed* rows, int64_t document, Py_ssize_t n, double* values
    ) except -1 nogil:
        """The values for the first n columns."""
        cdef Py_ssize_t c
        cdef Wide value
        self.start_row(rows, document, n)
        if not self.try_doubles(document, values):
            self.run_wide(document)
            for c in range(n):
                value = self.widened[<int>RESULTS, c]
                values[c] = shifted(value.mantissa, value.exponent)
        return 0

    cdef int one_value(self, const Keyed* rows, int64_t document, Wide* value) except -1 nogil:
        """The value for the first column, however large it is."""
        cdef double plain
        self.start_row(rows, document, 1)
        if self.try_doubles(document, &plain) and plain <= DBL_MAX:
            value[0] = wide(plain, 0)
        else:
            self.run_wide(document)
            value[0] = self.widened[<int>RESULTS, 0]
        return 0

    cdef bint try_doubles(self, int64_t document, double* values) except -1 nogil:
        if self.index.tiny_scales or has_tiny_scale(self.rows, document):
            return False
        while not sum_row(self, document, self.plain, self.plain_stack):
            with gil:
                self.plain_stack = np.empty(2 * self.plain_stack.shape[0])
        if not self.sums_are_finite():
            return False
        spread(self.index, self.touched, &self.plain[<int>SUMS, 0], &self.index.weights[0],
               self.needed, values)
        return True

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

    cdef int run_wide(self, int64_t document) except -1 nogil:
        cdef Py_ssize_t c
        for c in range(self.index.n_children):
            self.plain[<int>REACH, c] = 0  # it may hold infinities, which 0 would not clear
        if self.kernel.recursion == PARTIAL and self.widened[<int>POWERS, 0].mantissa == 0:
            fill_powers(self.widened[<int>POWERS], self.kernel.decay)
        if not self.wide_weighed:
            weigh_postings(self.index, &self.widened[<int>WEIGHTS, 0])
            self.wide_weighed = True
        while not sum_row(self, document, self.widened, self.wide_stack):
            with gil:
                self.wide_stack = np.empty(2 * self.wide_stack.shape[0], WIDE)
        spread(self.index, self.touched, &self.widened[<int>SUMS, 0],
               &self.widened[<int>WEIGHTS, 0], self.needed, &self.widened[<int>RESULTS, 0])
        return 0


cdef void fill_powers(real[::1] powers, double decay) noexcept nogil:
    cdef Py_ssize_t k
    cdef real factor
    assign(&factor, decay)
    assign(&powers[0], 1)
    for k in range(1, powers.shape[0]):
        powers[k] = times(powers[k - 1], factor)
        if real is double:
            if powers[k] < 1e-300:  # arithmetic on subnormals is very slow
                powers[k] = 0


cdef int sum_row(
    RowSums worker, int64_t document, real[:, ::1] parts, real[::1] stack
) except -1 nogil:
    """Fill the SUMS of the groups that a row touches, or return 0 if the stack is too small."""
    cdef int64_t item
    worker.passes += 1
    worker.touched.clear()
    for item in range(worker.rows.documents[document], worker.rows.documents[document + 1]):
        if not add_item(worker, item, stack, parts[<int>SUMS], parts[<int>REACH],
                        parts[<int>POWERS]):
            return 0
    return 1


cdef int add_item(
    RowSums worker, int64_t item,
    real[::1] stack, real[::1] sums, real[::1] reach, real[::1] powers,
) except -1 nogil:
    """Add D(a, b) to sums[b] for every node a of the item.

    The stack holds the values of the subtrees whose parent is still to come, each after a 0.
    """
    cdef int64_t node, b, slots, base, length, top = 0
    cdef Py_ssize_t first_child
    cdef Visit visit
    cdef real scale
    assign_wide(&scale, worker.rows.scales[item])
    worker.done.clear()
    for node in range(worker.rows.offsets[item], worker.rows.offsets[item + 1]):
        if worker.stop[0]:
            break
        visit.arity = worker.rows.arities[node]
        first_child = worker.done.size() - visit.arity
        visit.children = worker.done.data() + first_child
        base = visit.children[0].at - 1 if visit.arity else top
        visit.group = -1
        if worker.rows.keys[node] >= 0:
            visit.group = worker.index.group_ids.find(worker.rows.keys[node])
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
    RowSums worker, int64_t node, Visit* visit,
    real[::1] stack, real[::1] reach, real[::1] powers,
) noexcept nogil:
    if worker.rows.bits:
        visit.root_bits = sqrt(worker.rows.bits[node])
    if worker.kernel.recursion == COUNT:
        count_fragments(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == INFORMATION:
        weigh_fragments(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == PRINTED:
        visit.preterminal = worker.rows.sizes[node] == visit.arity + 1
        weigh_as_printed(worker.index, &worker.kernel, visit, stack)
    elif worker.kernel.recursion == PARTIAL:
        visit.similar = show_similar(worker, node, True)
        count_partial(worker.index, &worker.kernel, visit, stack, reach, powers,
                      worker.last_row, worker.stop)
        show_similar(worker, node, False)


cdef inline const double* show_similar(RowSums worker, int64_t node, bint on) noexcept nogil:
    cdef int64_t k, label = worker.rows.labels[node]
    if not worker.kernel.similar_start:
        return NULL
    for k in range(worker.kernel.similar_start[label], worker.kernel.similar_start[label + 1]):
        worker.similar[worker.kernel.similar_labels[k]] = on * worker.kernel.similarities[k]
    return &worker.similar[0]


cdef void spread(
    Postings index, vector[int32_t]& groups, const real* sums, const real* weights,
    Py_ssize_t n, real* results,
) noexcept nogil:
    """Add each subtree's sum to results[column], for the first n columns that hold it."""
    cdef Py_ssize_t c, posting, start, end
    cdef int32_t group
    cdef const int32_t* columns = &index.posting_column[0]
    for c in range(n):
        assign(&results[c], 0)
    for group in groups:
        start, end = index.posting_start[group], index.posting_start[group + 1]
        if columns[end - 1] >= n:
            end = lower_bound(columns + start, columns + end, n) - columns
        for posting in range(start, end):
            c = columns[posting]
            results[c] = plus(
                results[c], times(weights[posting], sums[index.posting_slot[posting]])
            )
