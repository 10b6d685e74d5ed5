"""One heavy path of a subtree against every subforest of another (Demaine and others).

A subforest of the other subtree is a pair (a, b): the nodes among the first b in postorder and
also among the first a in the mirrored postorder. One table holds the distance from the path's
current forest to all of them. Adding a node on the right recurs along b alone, so different a are
independent: they are the lanes of a vector, and blocks of them go to different threads. Adding on
the left is the same work on the transposed table.
"""

from cython.parallel cimport prange
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memcpy, memset
from libcpp.algorithm cimport min_element
from libcpp.vector cimport vector

from .paths cimport LANES, Arena, Axis, Sixteen, prefetch_for_write
from .side cimport cell
from ...engine.team cimport judge_team, now, team_size


cdef struct Node:
    # Of the other subtree, in the order of one direction.
    int32_t size
    int32_t across  # its place in the other direction
    int64_t offset  # in `matched`
    double cost


cdef struct Phase:
    # Adds `root` above the forest so far, unless it is -1, and then the places [start, end).
    const Axis* tree
    const Node* others
    int32_t m, n_blocks
    bint mirrored, transposes, from_nothing
    int32_t root, start, end
    const volatile int* stop


cdef int run_heavy_path(
    const Axis* tree, int32_t v, const Axis* other, int32_t w, cell* matched,
    Arena arena, int n_threads, const volatile int* stop,
) except -1 nogil:
    """Complete `matched` for the path below v, given that it is complete for all beside it."""
    cdef int32_t m = other.sizes[w] - 1, k, node, side, n_slots = 3
    cdef vector[Node] others[2]
    cdef int32_t[2] first = [other.places[0][w] - m, other.places[1][w] - m]
    for side in range(2):
        for k in range(m + 1):
            node = other.nodes[side][first[side] + k]
            others[side].push_back(Node(
                other.sizes[node], other.places[1 - side][node] - first[1 - side],
                node * other.stride, other.costs[node],
            ))
    cdef vector[int32_t] path = vector[int32_t](1, v)
    while tree.sizes[path.back()] > 1:
        node = path.back()
        path.push_back(tree.heavy[node])
        k = node - 1
        while k > node - tree.sizes[node]:
            if k != path.back():
                n_slots = max(n_slots, tree.levels[k < path.back()][k] + 3)
            k -= tree.sizes[k]

    cdef int32_t n_blocks = m // LANES + 1
    cdef int64_t block = <int64_t>n_blocks * LANES * LANES, own = n_slots * block + n_slots * 4
    n_threads = min(n_threads, n_blocks // 8 + 1)
    cdef double size = (2.0 * n_blocks * block + <double>own * n_threads) * sizeof(cell)
    cdef cell* table = <cell*>arena.reserve(size)
    memset(table, 0, <size_t>size)  # the lanes past m are computed too, and must stay tame
    cdef cell* spare = table + n_blocks * block
    cdef cell* scratch = spare + n_blocks * block
    cdef Phase phase = Phase(tree, NULL, m, n_blocks, False, False, True, 0, 0, 0, stop)
    cdef int32_t parent, step, turn
    cdef int thread, team
    cdef double started
    cdef vector[double] busy = vector[double](n_threads)  # seconds, per thread
    cdef const Node* inner
    for step in range(path.size() - 1, 0, -1):
        node, parent = path[step], path[step - 1]
        for turn in range(2):
            side = phase.mirrored
            phase.others, phase.root = others[side].data(), node if turn == 0 else -1
            phase.start, phase.end = tree.places[side][node] + 1, tree.places[side][parent]
            phase.transposes = (
                turn == 0 and tree.places[1 - side][node] + 1 < tree.places[1 - side][parent]
            )
            team = team_size(n_threads)
            if team == 1:
                run_blocks(&phase, 0, 1, matched, table, spare, scratch, n_slots)
            else:
                started = now()
                for thread in prange(team, num_threads=team):
                    busy[thread] = now()
                    run_blocks(&phase, thread, team, matched, table, spare,
                               scratch + thread * own, n_slots)
                    busy[thread] = now() - busy[thread]
                judge_team(team, now() - started, min_element(busy.data(), busy.data() + team)[0])
            phase.from_nothing = False
            if stop[0]:
                return 0
            if not phase.transposes:
                break
            table, spare, phase.mirrored = spare, table, not phase.mirrored
        for k in range(m + 1):
            inner = &others[phase.mirrored][k]
            if inner.size > 1:  # its children are the subforest (across, k)
                matched[parent * tree.stride + inner.offset] += table[
                    inner.across // LANES * block + k * LANES + inner.across % LANES
                ]
    return 0


cdef void run_blocks(
    const Phase* phase, int thread, int n_threads, const cell* matched,
    cell* table, cell* transposed, cell* scratch, int32_t n_slots,
) noexcept nogil:
    cdef const Axis* tree = phase.tree
    cdef int64_t length = <int64_t>phase.n_blocks * LANES * LANES, b, k
    cdef int32_t turn, block, place, node, top, lane
    cdef cell* own
    cdef cell* result
    # A stack of rows: those left of the open subtrees, and on top the forest so far.
    cdef cell** rows = <cell**>(scratch + n_slots * length)
    for turn in range((phase.n_blocks - thread + n_threads - 1) // n_threads):
        block = thread + turn * n_threads
        own, lane, top = table + block * length, block * LANES, 0
        rows[0] = own
        for k in range(1, n_slots):
            rows[k] = scratch + k * length
        if phase.from_nothing:
            insert_all(phase, lane, own)
        if phase.root >= 0:
            insert_all(phase, lane, scratch)
            add_node(phase, lane, phase.root, matched, own, scratch, own)
        for place in range(phase.start, phase.end):
            if phase.stop[0]:
                return
            node = tree.nodes[phase.mirrored][place]
            if tree.sizes[node] == 1:
                top += 1
                add_node(phase, lane, node, matched, rows[top - 1], rows[top - 1], rows[top])
            else:
                add_node(phase, lane, node, matched, rows[top], rows[top - 1], rows[top])
            if tree.keyroots[phase.mirrored][node]:
                rows[top - 1], rows[top] = rows[top], rows[top - 1]
                top -= 1

        result = rows[0]
        if phase.transposes:
            for b in range(phase.n_blocks):
                if b + 3 < phase.n_blocks:  # each square goes to another page
                    prefetch_for_write(transposed + (b + 3) * length + lane * LANES,
                                       LANES * LANES * sizeof(cell))
                transpose(result + b * LANES * LANES, transposed + b * length + lane * LANES)
        elif result != own:
            memcpy(own, result, (phase.m + 1) * LANES * sizeof(cell))


cdef inline void transpose(const cell* square, cell* out) noexcept nogil:
    """Interleaving the two halves four times transposes 16 by 16, and compiles to shuffles."""
    cdef cell[LANES * LANES] first, second
    cdef int k, half = LANES * LANES // 2
    for k in range(half):
        first[2 * k], first[2 * k + 1] = square[k], square[half + k]
    for k in range(half):
        second[2 * k], second[2 * k + 1] = first[k], first[half + k]
    for k in range(half):
        first[2 * k], first[2 * k + 1] = second[k], second[half + k]
    for k in range(half):
        out[2 * k], out[2 * k + 1] = first[k], first[half + k]


cdef inline void insert_all(const Phase* phase, int32_t lane, cell* out) noexcept nogil:
    """The row of the empty forest."""
    cdef Sixteen[cell] total
    cdef int32_t b, absent
    total.fill(0)
    total.store(out)
    for b in range(phase.m):
        out, absent = out + LANES, phase.others[b].across + 1 - lane
        if absent < LANES:
            total.add(<cell>phase.others[b].cost)
        total.store(out)
        if 0 < absent < LANES:
            memcpy(out, out - LANES, absent * sizeof(cell))
            total.load(out)


cdef inline void add_node(
    const Phase* phase, int32_t lane, int32_t node, const cell* matched,
    const cell* shorter, const cell* left, cell* out,
) noexcept nogil:
    """The row of a forest whose last root is `node`. `out` may be `shorter`."""
    cdef Sixteen[cell] best, deleted, paired
    cdef cell remove = <cell>phase.tree.costs[node]
    cdef const Node* others = phase.others
    cdef int32_t absent
    cdef int64_t b
    matched += node * phase.tree.stride
    best.load(shorter)
    best.add(remove)
    best.store(out)
    for b in range(phase.m):
        shorter, out = shorter + LANES, out + LANES
        absent = others[b].across + 1 - lane  # so many lanes lack this node, and keep their value
        if absent < LANES:
            deleted.load(shorter)
            deleted.add(remove)
            paired.load(left + (b + 1 - others[b].size) * LANES)
            paired.add(matched[others[b].offset])
            paired.lower_to(deleted)
            best.add(<cell>others[b].cost)  # inserted
            best.lower_to(paired)
        best.store(out)
        if 0 < absent < LANES:
            memcpy(out, out - LANES, absent * sizeof(cell))
            best.load(out)
