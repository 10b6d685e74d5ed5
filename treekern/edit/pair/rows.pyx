"""Zhang-Shasha for one pair with integral costs, with a row of the table as the vector.

This lays the two trees out for the inner loops, which csrc/pair_rows.hpp describes. It is the
quickest way from a few nodes up to several hundred.
"""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport INT16_MAX, UINT8_MAX, int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy

from ...tree.items cimport Nodes
from ..model cimport CostModel, label_rename_cost, total_of
from ..shapes cimport count_subforests, find_run_ends, mirror


cdef extern from "pair_rows.hpp" namespace "treekern" nogil:
    const int kScanSteps, kNoSource, kOverrun

    cdef struct PairRows:
        Columns* columns
        int32_t n
        Runs runs
        const int32_t* labels
        const int32_t* sizes
        int32_t equal_gain, unequal_gain
        char* matched
        char* forests

    cdef struct StringRows:
        const uint8_t* query
        const uint8_t* letters
        const int32_t* lengths
        int32_t n, n_lanes, most
        char* steps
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
    ROW_TIME = 8
    VECTOR_TIME = 3
    COLUMN_TIME = 3
    MIRROR_TIME = 8


cdef int compare_strings(
    const uint8_t* query, int32_t n, const uint8_t* letters, const int32_t* lengths,
    int32_t n_lanes, int32_t most, char* scratch, uint8_t* edits, int vector_bytes,
) noexcept nogil:
    """See StringRows."""
    string_rows(StringRows(query, letters, lengths, n, n_lanes, most, scratch, edits), vector_bytes)
    return 0


@cython.final
cdef class TreeRuns:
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
        most_far = (most_far + 3) // 4 * 4  # which keeps what follows the list aligned
        cdef size_t padded = row + kOverrun  # entries; a tree has no more nodes than columns
        cdef size_t size = 18 * padded + (6 + kScanSteps) * row + vector_bytes + 64
        size += most_far * (3 * vector_bytes + 2 * sizeof(FarShuffle))
        if self.column_memory.size() < size:
            self.column_memory.resize(size)
        cdef char* free = <char*>aligned(self.column_memory.data())
        cdef Columns* columns = &self.columns
        columns.n_vectors, columns.prepared, self.cell_bytes = n_vectors, False, cell_bytes
        columns.runs = Runs(self.run_starts, self.run_ends, self.n_runs)
        columns.node_labels = <int32_t*>take(&free, 4 * padded)
        columns.node_sizes = <int16_t*>take(&free, 2 * padded)
        columns.node_children = <int16_t*>take(&free, 2 * padded)
        columns.labels = <int32_t*>take(&free, 4 * padded)
        columns.places = <int16_t*>take(&free, 2 * padded)
        columns.scans = take(&free, kScanSteps * row)
        columns.spare = take(&free, (most_far + 1) * vector_bytes)
        columns.lefts = take_gather(&free, row, most_far, vector_bytes)
        columns.children = take_gather(&free, row, most_far, vector_bytes)
        return 0


cdef inline Gather take_gather(
    char** free, size_t row, size_t most_far, int vector_bytes
) noexcept nogil:
    cdef Gather gather
    gather.sources = <int16_t*>take(free, 2 * (row + kOverrun))
    gather.near_masks = take(free, 2 * row)
    gather.far_masks = take(free, most_far * vector_bytes)
    gather.far = <FarShuffle*>take(free, sizeof(FarShuffle) * most_far)
    gather.far_ends = <int32_t*>take(free, row)
    return gather


cdef inline char* take(char** free, size_t n_bytes) noexcept nogil:
    free[0] += n_bytes
    return free[0] - n_bytes


cdef inline void describe_nodes(TreeRuns layout, int width) noexcept nogil:
    """Fill the columns' arrays by node, for cells of ``width`` bytes."""
    cdef Columns columns = layout.columns
    cdef Nodes tree = layout.tree
    cdef Py_ssize_t node, byte, size, children, is_leaf
    for node in range(tree.n):
        size = tree.sizes[node]
        children = width * (layout.run_columns[node - size + 1] + size - 2)
        is_leaf = -<Py_ssize_t>(size == 1)  # a mask, as a branch would be mispredicted
        children = (children & ~is_leaf) | (kNoSource & is_leaf)
        columns.node_labels[node] = tree.labels[node]
        for byte in range(width):
            columns.node_sizes[width * node + byte] = width * size
            columns.node_children[width * node + byte] = children + byte


@cython.final
cdef class RowVectors:
    """Call ``plan``, and then ``distance`` if its estimate is the best."""

    def __cinit__(self):
        self.a, self.b = TreeRuns(), TreeRuns()
        self.mirrored_a, self.mirrored_b = TreeRuns(), TreeRuns()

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
    RowVectors pair, TreeRuns rows, TreeRuns columns, const CostModel* costs
) except -1 nogil:
    if not rows.n_runs:
        rows.list_runs()
    if not columns.n_runs:
        columns.list_runs()
    if columns.cell_bytes != pair.cell_bytes:
        columns.make_room(pair.vector_bytes, pair.cell_bytes)
        if pair.cell_bytes == 1:  # as a constant, the width unrolls a loop
            describe_nodes(columns, 1)
        else:
            describe_nodes(columns, 2)
    cdef size_t row_bytes = columns.columns.n_vectors * pair.vector_bytes, n = rows.tree.n
    if pair.table.size() < (2 * n + 1) * row_bytes + 64:
        pair.table.resize((2 * n + 1) * row_bytes + 64)
    cdef PairRows job
    job.columns = &columns.columns
    job.n, job.labels, job.sizes = rows.tree.n, rows.tree.labels, rows.tree.sizes
    job.runs = Runs(rows.run_starts, rows.run_ends, rows.n_runs)
    job.matched = <char*>aligned(pair.table.data())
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
    TreeRuns rows, TreeRuns columns, bint swapped, const CostModel* costs,
    cell* matched, size_t row_bytes,
) noexcept nogil:
    """gain(v, w) for costs that vary by label: by node first, in the next row, then by column."""
    cdef int32_t v, w, run, old, new
    cdef cell* by_node
    for v in range(rows.tree.n):
        by_node = matched + row_bytes // sizeof(cell)
        for w in range(columns.tree.n):
            old = columns.tree.labels[w] if swapped else rows.tree.labels[v]
            new = rows.tree.labels[v] if swapped else columns.tree.labels[w]
            by_node[w] = <cell>max(
                costs.remove[old] + costs.insert[new] - label_rename_cost(costs, old, new), 0.0
            )
        for run in range(columns.n_runs):
            w = columns.run_starts[run]
            memcpy(matched + columns.run_columns[w], by_node + w,
                   (columns.run_ends[w] - w) * sizeof(cell))
        matched = by_node
