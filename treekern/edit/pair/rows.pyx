"""Zhang-Shasha for one pair with integral costs, with a row of the table as the vector.

This lays the two trees out for the inner loops, which csrc/pair_rows.hpp describes. It is the
quickest way from a few nodes up to several hundred.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT16_MAX, INT32_MAX, UINT8_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memset

from ...tree.items cimport Nodes
from ..model cimport CostModel, label_rename_cost, total_of
from ..shapes cimport count_subforests, find_run_ends, mirror


cdef extern from "pair_rows.hpp" namespace "treekern" nogil:
    const int kWindowBytes, kScanSteps

    cdef struct PairRows:
        int32_t n_vectors
        const uint8_t* runs
        const int32_t* column_labels
        Gather lefts, children
        int32_t n, n_runs
        const int32_t* labels
        const int32_t* sizes
        const int32_t* run_starts
        const int32_t* run_ends
        int32_t equal_gain, unequal_gain
        char* scans
        char* matched
        char* forests

    cdef struct StringRows:
        const uint8_t* query
        const uint8_t* letters
        const int32_t* lengths
        int32_t n, n_lanes, most
        char* column
        uint8_t* edits

    int pair_vector_bytes(int vector_bytes)
    void pair_rows(const PairRows& job, int cell_bytes, int vector_bytes)
    void string_rows(const StringRows& job, int vector_bytes)

ctypedef fused cell:
    uint8_t
    int16_t

cdef enum:
    MOST_TABLE_BYTES = 1 << 22
    MOST_NANOSECONDS = 20_000_000  # as nothing here looks at the stop flag
    # Estimated nanoseconds for a row, for each vector of it, and for preparing a column or a node.
    ROW_TIME = 4
    VECTOR_TIME = 4
    COLUMN_TIME = 6
    MIRROR_TIME = 5


cdef int compare_strings(
    const uint8_t* query, int32_t n, const uint8_t* letters, const int32_t* lengths,
    int32_t n_lanes, int32_t most, char* scratch, uint8_t* edits, int vector_bytes,
) noexcept nogil:
    """See StringRows."""
    string_rows(StringRows(query, letters, lengths, n, n_lanes, most, scratch, edits), vector_bytes)
    return 0


@cython.final
cdef class GatherPlan:
    cdef int build(
        self, const int32_t* sources, int32_t n_vectors, int vector_bytes, int cell_bytes
    ) except -1 nogil:
        """The shuffles that fetch the cell sources[column] for each column, or 0 for -1."""
        cdef int32_t k, byte, source, window, shuffle, first, count = 1
        cdef int32_t n_windows = n_vectors * (vector_bytes >> 4) + 1
        # A vector takes at most one shuffle for each of its cells, and for each window.
        cdef size_t most = <size_t>n_vectors * min(vector_bytes, n_windows) + 1
        if self.windows.size() < most or self.masks.size() < most * vector_bytes + 64:
            self.masks.resize(most * vector_bytes + 64)
            self.windows.resize(most)
            self.ends.resize(most)
            self.latest.resize(most + 1)
        cdef uint8_t* masks = <uint8_t*>aligned(self.masks.data())
        cdef int32_t* windows = self.windows.data()
        cdef int32_t* latest = self.latest.data() + 1
        cdef uint8_t* mask
        memset(latest, 0, n_windows * sizeof(int32_t))
        self.latest[0] = INT32_MAX
        for k in range(n_vectors):
            first, byte = count, 0
            while byte < vector_bytes:
                source = sources[0] * cell_bytes
                window = source >> 4
                if latest[window] < first:
                    latest[window], windows[count] = count, window * kWindowBytes
                    memset(masks + count * vector_bytes, 0x80, 16)
                    memset(masks + (count + 1) * vector_bytes - 16, 0x80, 16)
                    count += 1
                shuffle = latest[window] & ~(source >> 31)  # shuffle 0 is never run
                mask = masks + shuffle * vector_bytes + byte
                mask[cell_bytes - 1] = (source & 15) + 1
                mask[0] = source & 15
                sources, byte = sources + 1, byte + cell_bytes
            self.ends[k] = count
        self.gather = Gather(masks, windows, self.ends.data())
        return 0


@cython.final
cdef class Layout:
    def __cinit__(self):
        self.left_plan, self.children_plan = GatherPlan(), GatherPlan()

    cdef int start(self, Nodes tree, bint mirrored) except -1 nogil:
        cdef size_t n = tree.n + 1
        if self.memory.size() < 4 * n:
            self.memory.resize(4 * n)
        self.run_ends, self.run_starts = self.memory.data(), self.memory.data() + n
        self.tree, self.n_runs, self.cell_bytes, self.loaded = tree, 0, 0, True
        if mirrored:
            self.tree.labels, self.tree.sizes = self.run_ends + 2 * n, self.run_ends + 3 * n
            mirror(tree, self.run_ends + 2 * n, self.run_ends + 3 * n, self.run_starts)
            find_run_ends(self.tree, self.run_ends)
        return 0

    cdef void list_runs(self) noexcept nogil:
        cdef int32_t node, count = 0, n_columns = 0
        cdef int32_t* starts = self.run_starts
        cdef const int32_t* ends = self.run_ends
        for node in range(self.tree.n - 1, -1, -1):
            starts[count] = node
            count += ends[node] > node
            n_columns += ends[node] - node
        self.n_runs, self.n_columns = count, n_columns

    cdef int lay_columns(self, int vector_bytes, int cell_bytes) except -1 nogil:
        cdef int32_t lanes = vector_bytes >> (cell_bytes - 1), n = self.tree.n
        cdef int32_t n_vectors = (self.n_columns + lanes - 1) // lanes, width = n_vectors * lanes
        if self.column_memory.size() < <size_t>(5 * width + n + 32):
            self.column_memory.resize(5 * width + n + 32)
        cdef int32_t* labels = <int32_t*>aligned(self.column_memory.data())
        cdef uint8_t* runs = <uint8_t*>(labels + width)
        cdef int32_t* last_nodes = labels + 2 * width
        cdef int32_t* lefts = labels + 3 * width
        cdef int32_t* children = labels + 4 * width
        cdef int32_t* children_of = labels + 5 * width  # per node: a column
        cdef const int32_t* sizes = self.tree.sizes
        cdef const int32_t* tree_labels = self.tree.labels
        # The cells of one 32-bit word have their labels in different vectors.
        cdef int word_shift = 3 - cell_bytes, part_shift = 2 + (vector_bytes >> 5)
        cdef int32_t run, first, node, place, lane, column = 0
        for node in range(n):
            children_of[node] = -1
        for column in range(width - lanes, width):
            lefts[column] = children[column] = -1
        column = 0
        for run in range(self.n_runs):
            first = self.run_starts[run]
            for node in range(first, self.run_ends[first]):
                place, lane = node - first, column & (lanes - 1)
                last_nodes[column], children[column] = node, children_of[node]
                lefts[column] = (column - sizes[node]) | ((place - sizes[node]) >> 31)
                runs[column * cell_bytes] = runs[(column + 1) * cell_bytes - 1] = (
                    min(place * cell_bytes, 255)
                )
                labels[column - lane + ((lane & ((1 << word_shift) - 1)) << part_shift)
                       + (lane >> word_shift)] = tree_labels[node]
                # The next node's own run is the first to reach it, if it has children.
                place = min(node + 1, n - 1)
                children_of[place] = (
                    column if sizes[place] == node - first + 2 else children_of[place]
                )
                column += 1
        self.left_plan.build(lefts, n_vectors, vector_bytes, cell_bytes)
        self.children_plan.build(children, n_vectors, vector_bytes, cell_bytes)
        self.column_labels, self.runs, self.last_nodes = labels, runs, last_nodes
        self.n_vectors, self.cell_bytes = n_vectors, cell_bytes
        return 0


@cython.final
cdef class RowVectors:
    """Call ``plan``, and then ``distance`` if its estimate is the best."""

    def __cinit__(self):
        self.a, self.b, self.mirrored_a, self.mirrored_b = Layout(), Layout(), Layout(), Layout()

    cdef double plan(
        self, Nodes a, Nodes b, const CostModel* costs, int vector_bytes, bint same_a
    ) except -1 nogil:
        """The estimated nanoseconds, or infinity for a pair that does not suit.

        Neither tree may be empty. With ``same_a``, what was laid out for ``a`` is used again.
        """
        if not (same_a and self.a.loaded):
            self.a.start(a, False)
            self.a_counts.plain, self.a_counts.mirrored = count_subforests(a, self.a.run_ends)
            self.mirrored_a.loaded = False
        self.vector_bytes = pair_vector_bytes(vector_bytes)
        cdef double most_gain = total_of(costs, a, b)
        self.total = most_gain
        if costs.uniform:
            most_gain = min(a.n, b.n) * (costs.remove[0] + costs.insert[0])
        if most_gain > INT16_MAX or not self.vector_bytes:
            return INFINITY
        self.cell_bytes = 1 if most_gain <= UINT8_MAX else 2
        self.b.start(b, False)
        self.b_counts.plain, self.b_counts.mirrored = count_subforests(b, self.b.run_ends)

        cdef int64_t best = MOST_NANOSECONDS, x, y, time, mirroring
        cdef int shift = 5 + (self.vector_bytes >> 5) - self.cell_bytes, mirrored
        for mirrored in range(2):
            x = self.a_counts.mirrored if mirrored else self.a_counts.plain
            y = self.b_counts.mirrored if mirrored else self.b_counts.plain
            mirroring = mirrored * MIRROR_TIME * (b.n + (0 if same_a else a.n))
            time = mirroring + estimate(y, b.n, x, shift) + (0 if same_a else COLUMN_TIME * x)
            if time < best:
                best, self.mirrored, self.a_is_columns = time, mirrored, True
            time = mirroring + estimate(x, a.n, y, shift) + COLUMN_TIME * y
            if time < best:
                best, self.mirrored, self.a_is_columns = time, mirrored, False
        return best if best < MOST_NANOSECONDS else INFINITY

    cdef double distance(self, const CostModel* costs) except -1 nogil:
        if not self.mirrored:
            if self.a_is_columns:
                return self.total - best_gain(self, self.b, self.a, costs)
            return self.total - best_gain(self, self.a, self.b, costs)
        if not self.mirrored_a.loaded:
            self.mirrored_a.start(self.a.tree, True)
        self.mirrored_b.start(self.b.tree, True)
        if self.a_is_columns:
            return self.total - best_gain(self, self.mirrored_b, self.mirrored_a, costs)
        return self.total - best_gain(self, self.mirrored_a, self.mirrored_b, costs)


cdef inline int64_t estimate(
    int64_t n_rows, int64_t n_nodes, int64_t n_columns, int lane_shift
) noexcept nogil:
    cdef int64_t n_vectors = ((n_columns - 1) >> lane_shift) + 1
    if n_vectors > MOST_TABLE_BYTES >> 10 or 64 * n_vectors * n_nodes > MOST_TABLE_BYTES:
        return MOST_NANOSECONDS
    return n_rows * (ROW_TIME + VECTOR_TIME * n_vectors)


cdef int32_t best_gain(
    RowVectors pair, Layout rows, Layout columns, const CostModel* costs
) except -1 nogil:
    if not rows.n_runs:
        rows.list_runs()
    if not columns.n_runs:
        columns.list_runs()
    if columns.cell_bytes != pair.cell_bytes:
        columns.lay_columns(pair.vector_bytes, pair.cell_bytes)
    cdef size_t row_bytes = columns.n_vectors * pair.vector_bytes, n = rows.tree.n
    if pair.table.size() < (kScanSteps + 2 * n + 1) * row_bytes + 64:
        pair.table.resize((kScanSteps + 2 * n + 1) * row_bytes + 64)
    cdef PairRows job
    job.n_vectors, job.runs = columns.n_vectors, columns.runs
    job.column_labels = columns.column_labels
    job.lefts, job.children = columns.left_plan.gather, columns.children_plan.gather
    job.n, job.labels, job.sizes = rows.tree.n, rows.tree.labels, rows.tree.sizes
    job.n_runs, job.run_starts, job.run_ends = rows.n_runs, rows.run_starts, rows.run_ends
    job.scans = <char*>aligned(pair.table.data())
    job.matched = job.scans + kScanSteps * row_bytes
    job.forests = job.matched + n * row_bytes
    if costs.uniform:
        job.equal_gain = <int32_t>(costs.remove[0] + costs.insert[0])
        job.unequal_gain = <int32_t>max(job.equal_gain - costs.rename, 0.0)
    else:
        job.labels = NULL
        if pair.cell_bytes == 1:
            fill_gains(rows, columns, pair.a_is_columns, costs, <uint8_t*>job.matched, row_bytes)
        else:
            fill_gains(rows, columns, pair.a_is_columns, costs, <int16_t*>job.matched, row_bytes)
    pair_rows(job, pair.cell_bytes, pair.vector_bytes)
    cdef char* whole = job.forests + n * row_bytes
    if pair.cell_bytes == 1:
        return (<uint8_t*>whole)[columns.n_columns - 1]
    return (<int16_t*>whole)[columns.n_columns - 1]


cdef void fill_gains(
    Layout rows, Layout columns, bint swapped, const CostModel* costs,
    cell* matched, size_t row_bytes,
) noexcept nogil:
    """gain(v, w) for costs that vary by label: by node first, in the next row, then by column."""
    cdef int32_t v, w, old, new
    cdef cell* by_node
    for v in range(rows.tree.n):
        by_node = matched + row_bytes // sizeof(cell)
        for w in range(columns.tree.n):
            old = columns.tree.labels[w] if swapped else rows.tree.labels[v]
            new = rows.tree.labels[v] if swapped else columns.tree.labels[w]
            by_node[w] = <cell>max(
                costs.remove[old] + costs.insert[new] - label_rename_cost(costs, old, new), 0.0
            )
        for w in range(columns.n_columns):
            matched[w] = by_node[columns.last_nodes[w]]
        matched = by_node
