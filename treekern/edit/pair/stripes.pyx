"""Zhang-Shasha on two subtrees, with a whole column of the DP as the vector.

The rows are the forests of many keyroots, one after another, cut into LANES stripes that are
stored interleaved. "The row above" is then the previous vector, and a second pass carries a
deletion over from each stripe into the next. The forests left of each row are gathered once for
each leaf of the column tree, and shared by all the nodes above that leaf.

The row keyroots are split into stages. A stage needs only `matched` from the stages before it,
for the same column node, so threads run the stages as a pipeline.
"""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport min_element
from libcpp.atomic cimport atomic
from libcpp.vector cimport vector

from .paths cimport LANES, Arena, Axis, Sixteen, endless, least
from .side cimport cell
from ...engine.team cimport judge_team, now, team_size, wait_briefly

cdef enum:
    LEAST_STAGE = 1024  # rows
    SPACING = 16        # between two stages' counters, to keep them in separate cache lines

cdef enum:  # a stage's arrays of cells, each as long as a column
    STEP        # the cost of deleting the row's last node; endless where a keyroot starts
    CARRIED     # the same, summed from the top of the stripe
    EMPTY       # the column of the empty forest
    EMPTY_LEFT  # that column, gathered at each row's left forest
    MAPPED      # matched[the row's last node][the column's]
    N_FIXED


cdef struct Job:
    const Axis* rows
    const Axis* columns
    bint mirrored
    int32_t first, top       # places of the column subtree
    int32_t n_levels         # of keyroot nesting in it
    const int32_t* levels    # per place, from `first`
    const int32_t* opening   # per place of a leaf: the level of the keyroot that starts there
    const int32_t* keys      # places of the inner row keyroots, ascending
    const int32_t* stages    # the first of each stage; then the end
    int32_t n_stages
    int64_t room             # cells in a column of the tallest stage
    atomic[int32_t]* progress  # per stage: the column places that it has finished; then a ticket
    const volatile int* stop


cdef inline int64_t column_room(int32_t size) noexcept nogil:
    return (max(size, LEAST_STAGE) // LANES + 2) * LANES


cdef double stripe_cells(const Axis* rows, int32_t v, const Axis* columns, int32_t w,
                         bint mirrored) noexcept nogil:
    """The scratch that one thread needs."""
    cdef double levels = columns.levels[mirrored][w] + 1
    return (<int>N_FIXED + levels * (levels + 1) / 2) * column_room(rows.sizes[v])


cdef int run_stripes(
    const Axis* rows, int32_t v, const Axis* columns, int32_t w, bint mirrored, cell* matched,
    Arena arena, int n_threads, const volatile int* stop,
) except -1 nogil:
    """Complete `matched` for all the nodes of the subtrees v and w."""
    cdef vector[int32_t] keys, stages, levels, opening
    cdef int32_t place, node, child, top = rows.places[mirrored][v]
    cdef int64_t height = 0, room = column_room(rows.sizes[v])
    for place in range(top - rows.sizes[v] + 1, top + 1):
        node = rows.nodes[mirrored][place]
        if rows.sizes[node] > 1 and (node == v or rows.keyroots[mirrored][node]):
            if keys.empty() or height + rows.sizes[node] > room - LANES:
                stages.push_back(keys.size())
                height = 0
            keys.push_back(place)
            height += rows.sizes[node] - 1
    stages.push_back(keys.size())

    top = columns.places[mirrored][w]
    cdef int32_t size, first = top - columns.sizes[w] + 1
    levels.resize(columns.sizes[w])
    opening.resize(columns.sizes[w])
    for place in range(top - first, 0, -1):
        size, child = columns.sizes[columns.nodes[mirrored][first + place]], place - 1
        while child > place - size:
            node = columns.nodes[mirrored][first + child]
            levels[child] = levels[place] + columns.keyroots[mirrored][node]
            if columns.keyroots[mirrored][node]:
                opening[child - columns.sizes[node] + 1] = levels[child]
            child -= columns.sizes[node]

    cdef int32_t n_stages = stages.size() - 1
    n_threads = team_size(min(n_threads, n_stages))
    cdef int64_t own = <int64_t>stripe_cells(rows, v, columns, w, mirrored) * sizeof(cell)
    own += 4 * room * sizeof(int64_t)
    cdef char* memory = <char*>arena.reserve(<double>own * n_threads)
    cdef vector[int32_t] counters = vector[int32_t]((n_stages + 1) * SPACING)
    cdef Job job = Job(
        rows, columns, mirrored, first, top, columns.levels[mirrored][w] + 1, levels.data(),
        opening.data(), keys.data(), stages.data(), n_stages, room,
        <atomic[int32_t]*>counters.data(), stop,
    )
    cdef int thread
    cdef double started
    cdef vector[double] busy  # seconds, per thread
    if n_threads == 1:
        run_stages(&job, matched, memory)
    else:
        started = now()
        busy.resize(n_threads)
        for thread in prange(n_threads, num_threads=n_threads):
            busy[thread] = now()
            run_stages(&job, matched, memory + thread * own)
            busy[thread] = now() - busy[thread]
        judge_team(n_threads, now() - started, min_element(busy.data(), busy.data() + n_threads)[0])
    return 0


cdef void run_stages(const Job* job, cell* matched, char* memory) noexcept nogil:
    cdef int32_t stage
    while not job.stop[0]:
        stage = job.progress[job.n_stages * SPACING].fetch_add(1)
        if stage >= job.n_stages:
            return
        run_stage(job, stage, matched, <int64_t*>memory,
                  <cell*>(memory + 4 * job.room * sizeof(int64_t)))


cdef void run_stage(
    const Job* job, int32_t stage, cell* matched, int64_t* indices, cell* cells
) noexcept nogil:
    cdef const Axis* rows = job.rows
    cdef const Axis* columns = job.columns
    cdef const int32_t* row_nodes = rows.nodes[job.mirrored]
    cdef int64_t room = job.room, n_rows = 0, n_inner = 0, k, x, at
    cdef int32_t key, place, node, first, level, size
    for k in range(job.stages[stage], job.stages[stage + 1]):
        n_rows += rows.sizes[row_nodes[job.keys[k]]] - 1
    cdef int64_t height = (n_rows + LANES - 1) // LANES, length = height * LANES

    # Row x is stored at (x % height) * LANES + x // height, and the empty forest at `length`.
    cdef int64_t* last_node = indices               # per row: its offset in `matched`
    cdef int64_t* inner_node = indices + room       # per inner node: the same
    cdef int32_t* left_row = <int32_t*>(indices + 2 * room)
    cdef int32_t* children_row = left_row + room    # per inner node
    cdef int32_t* stored = left_row + 2 * room      # per row, in their own order
    cdef cell* step = cells + <int>STEP * room
    cdef cell* carried = cells + <int>CARRIED * room
    cdef cell* empty = cells + <int>EMPTY * room
    cdef cell* empty_left = cells + <int>EMPTY_LEFT * room
    cdef cell* mapped = cells + <int>MAPPED * room
    cdef cell* current = cells + <int>N_FIXED * room  # per level
    cdef cell* lefts = current + job.n_levels * room  # per open keyroot, and level outside it
    cdef cell never = endless(cells), total = 0
    for k in range(LANES):
        for x in range(height):
            at = stored[k * height + x] = x * LANES + k
            step[at], empty[at], left_row[at] = never, 0, length
            last_node[at] = row_nodes[job.keys[job.stages[stage]] - 1] * rows.stride
    x = 0
    for k in range(job.stages[stage], job.stages[stage + 1]):
        key = job.keys[k]
        first, total = key - rows.sizes[row_nodes[key]] + 1, 0
        for place in range(first, key):
            node, at = row_nodes[place], stored[x]
            total += <cell>rows.costs[node]
            empty[at], last_node[at] = total, node * rows.stride
            if place > first:
                step[at] = <cell>rows.costs[node]
            if place - rows.sizes[node] >= first:
                left_row[at] = stored[x - rows.sizes[node]]
            node = row_nodes[place + 1]
            if rows.sizes[node] == place + 2 - first:  # this row is that node's children
                inner_node[n_inner], children_row[n_inner] = node * rows.stride, at
                n_inner += 1
            x += 1
    empty[length] = 0
    gather(empty, left_row, empty_left, length)
    for x in range(length):
        carried[x] = step[x] if x < LANES else least(<cell>(carried[x - LANES] + step[x]), never)

    cdef cell* column
    cdef cell* own
    cdef cell* saved
    cdef int32_t own_level
    cdef int attempts
    memcpy(current, empty, (length + 1) * sizeof(cell))
    for place in range(job.top - job.first + 1):
        attempts = 0
        while stage and job.progress[(stage - 1) * SPACING].load() <= place and not job.stop[0]:
            wait_briefly(&attempts)
        if job.stop[0]:
            return
        node, own_level = columns.nodes[job.mirrored][job.first + place], job.levels[place]
        own, size = matched + node * columns.stride, columns.sizes[node]
        column = current + own_level * room
        saved = lefts + <int64_t>own_level * (own_level - 1) // 2 * room
        if size > 1:
            for k in range(n_inner):
                own[inner_node[k]] += column[children_row[k]]
        if place % 8 == 7 or job.first + place == job.top:
            job.progress[stage * SPACING].store(place + 1)
        if job.first + place == job.top:
            return
        if job.opening[place]:
            for level in range(own_level):
                gather(current + level * room, left_row, saved + level * room, length)
            memcpy(column, empty, (length + 1) * sizeof(cell))

        for x in range(length):
            mapped[x] = own[last_node[x]]
        for level in range(own_level + 1 - columns.keyroots[job.mirrored][node]):
            advance(current + level * room,
                    saved + level * room if level < own_level else empty_left,
                    mapped, step, carried, <cell>columns.costs[node], height)


cdef inline void gather(
    const cell* column, const int32_t* rows, cell* out, int64_t length
) noexcept nogil:
    cdef int64_t x, k
    for x in range(length // LANES):
        for k in range(LANES):
            out[x * LANES + k] = column[rows[x * LANES + k]]


cdef inline void advance(
    cell* column, const cell* left, const cell* mapped, const cell* step, const cell* carried,
    cell insert, int64_t height,
) noexcept nogil:
    """Add one node to the column's forest, in place."""
    cdef Sixteen[cell] best, inserted, paired  # best starts as the deletion from the row above
    cdef cell[LANES] carry
    cdef int64_t row, x, k, last = (height - 1) * LANES
    best.fill(endless(column))
    for row in range(height):
        x = row * LANES
        best.add_each(step + x)
        inserted.load(column + x)
        inserted.add(insert)
        paired.load(left + x)
        paired.add_each(mapped + x)
        paired.lower_to(inserted)
        best.lower_to(paired)
        best.store(column + x)
    column[height * LANES] += insert

    carry[0] = endless(column)
    for k in range(1, LANES):
        carry[k] = least(column[last + k - 1], <cell>(carry[k - 1] + carried[last + k - 1]))
    for row in range(height):
        best.load(carry)
        best.add_each(carried + row * LANES)
        paired.load(column + row * LANES)
        best.lower_to(paired)
        best.store(column + row * LANES)
