"""Zhang-Shasha for one pair with integral costs, with a row of the table as the vector.

This lays the two trees out for the inner loops, which csrc/pair_rows.hpp describes. It is the
quickest way from a few nodes up to several hundred.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT16_MAX, UINT8_MAX, int16_t, int32_t, int64_t, uint8_t

from ...tree.items cimport Nodes
from ..model cimport CostModel, label_rename_cost, total_of
from ..shapes cimport count_subforests, find_run_ends, mirror


cdef extern from "pair_rows.hpp" namespace "treekern" nogil:
    const int kScanSteps, kNoSource

    cdef struct PairRows:
        Columns* columns
        int32_t n, n_runs
        const int32_t* labels
        const int32_t* sizes
        const int32_t* run_starts
        const int32_t* run_ends
        int32_t equal_gain, unequal_gain
        char* spare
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
    MOST_VECTORS = 1000            # in a row, whose bytes are counted in int16_t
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
cdef class Layout:
    cdef int start(self, Nodes tree, bint mirrored) except -1 nogil:
        cdef size_t n = tree.n + 1
        if self.memory.size() < 5 * n:
            self.memory.resize(5 * n)
        self.run_ends, self.run_starts = self.memory.data(), self.memory.data() + n
        self.run_columns = self.run_ends + 4 * n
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
            starts[count], self.run_columns[node] = node, n_columns
            count += ends[node] > node
            n_columns += ends[node] - node
        self.n_runs, self.n_columns = count, n_columns

    cdef int make_room(self, int vector_bytes, int cell_bytes) except -1 nogil:
        cdef size_t row = (self.n_columns * cell_bytes + vector_bytes - 1) & -vector_bytes
        cdef size_t n_vectors = row >> (4 + (vector_bytes >> 5))
        # A vector takes at most one far shuffle for each of its cells, and for each window.
        cdef size_t most_far = n_vectors * min(<size_t>vector_bytes, row >> 4)
        most_far = (most_far + 7) // 8 * 8  # which keeps what follows the list aligned
        cdef size_t size = (17 + kScanSteps) * row + 64
        size += 2 * most_far * (vector_bytes + sizeof(FarShuffle))
        if self.column_memory.size() < size:
            self.column_memory.resize(size)
        cdef char* free = <char*>aligned(self.column_memory.data())
        cdef Columns* columns = &self.columns
        columns.n_vectors, columns.prepared, self.cell_bytes = n_vectors, False, cell_bytes
        columns.runs = <uint8_t*>take(&free, row)
        columns.labels = <int32_t*>take(&free, 4 * row)
        columns.scans = take(&free, kScanSteps * row)
        self.last_nodes = <int32_t*>take(&free, 4 * row)
        columns.lefts = take_gather(&free, row, most_far, vector_bytes)
        columns.children = take_gather(&free, row, most_far, vector_bytes)
        return 0


cdef inline Gather take_gather(
    char** free, size_t row, size_t most_far, int vector_bytes
) noexcept nogil:
    cdef Gather gather
    gather.sources = <int16_t*>take(free, 2 * row)
    gather.near_masks = take(free, 2 * row)
    gather.far_masks = take(free, most_far * vector_bytes)
    gather.far = <FarShuffle*>take(free, sizeof(FarShuffle) * most_far)
    return gather


cdef inline char* take(char** free, size_t n_bytes) noexcept nogil:
    free[0] += n_bytes
    return free[0] - n_bytes


cdef void lay_columns(Layout layout, int vector_bytes, const cell* kind) noexcept nogil:
    """One column for each subforest. ``kind`` only names the type of a cell."""
    cdef Columns out = layout.columns
    cdef const int32_t* sizes = layout.tree.sizes
    cdef const int32_t* labels = layout.tree.labels
    cdef const int32_t* run_columns = layout.run_columns
    cdef int32_t* last_nodes = layout.last_nodes
    cdef int32_t width = sizeof(cell), n_columns = layout.n_columns
    cdef int32_t run, column, byte, lane, size, left, children, starts, node = 0, place = 0
    for byte in range((out.n_vectors - 1) * vector_bytes, out.n_vectors * vector_bytes):
        out.lefts.sources[byte] = out.children.sources[byte] = kNoSource
    # Marking where the runs start makes one loop of them all, with no branch to mispredict.
    for column in range(n_columns):
        last_nodes[column] = -1
    for run in range(layout.n_runs):
        last_nodes[run_columns[layout.run_starts[run]]] = layout.run_starts[run]
    # The cells of one 32-bit word have their labels in different vectors.
    cdef int word_shift = 3 - width, part_shift = 2 + (vector_bytes >> 5)
    for column in range(n_columns):
        starts = ~(last_nodes[column] >> 31)
        node, place = choose(starts, last_nodes[column], node + 1), ~starts & (place + 1)
        last_nodes[column], size = node, sizes[node]
        left = choose((place - size) >> 31, kNoSource, width * (column - size))
        children = choose((size - 2) >> 31, kNoSource,
                          width * (run_columns[node - size + 1] + size - 2))
        for byte in range(width):
            out.lefts.sources[width * column + byte] = left + byte
            out.children.sources[width * column + byte] = children + byte
            out.runs[width * column + byte] = min(width * place, 255)
        lane = column & (vector_bytes // width - 1)
        out.labels[column - lane + ((lane & ((1 << word_shift) - 1)) << part_shift)
                   + (lane >> word_shift)] = labels[node]


cdef inline int32_t choose(int32_t all_ones, int32_t if_set, int32_t otherwise) noexcept nogil:
    return otherwise ^ (all_ones & (if_set ^ otherwise))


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
    if n_vectors > MOST_VECTORS or 64 * n_vectors * n_nodes > MOST_TABLE_BYTES:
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
        columns.make_room(pair.vector_bytes, pair.cell_bytes)
        if pair.cell_bytes == 1:
            lay_columns(columns, pair.vector_bytes, <uint8_t*>NULL)
        else:
            lay_columns(columns, pair.vector_bytes, <int16_t*>NULL)
    cdef size_t row_bytes = columns.columns.n_vectors * pair.vector_bytes, n = rows.tree.n
    if pair.table.size() < (2 * n + 3) * row_bytes + 64:
        pair.table.resize((2 * n + 3) * row_bytes + 64)
    cdef PairRows job
    job.columns = &columns.columns
    job.n, job.labels, job.sizes = rows.tree.n, rows.tree.labels, rows.tree.sizes
    job.n_runs, job.run_starts, job.run_ends = rows.n_runs, rows.run_starts, rows.run_ends
    job.spare = <char*>aligned(pair.table.data())
    job.matched = job.spare + 2 * row_bytes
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
