"""The kernel recursions. Each takes one row node a against every subtree b of its group.

Results go to ``stack[node.at + rank of b]``, and the children's results lie lower on the stack.
A child adds nothing unless its key matches, so each recursion starts all of the group at the value
for no matching child, and then visits only the subtrees that the edge lists name.
"""

from libc.stdint cimport int32_t, int64_t, uint32_t

from .formula cimport Formula
from .postings cimport Postings, find_list
from .wide cimport assign, assign_wide, plus, real, times, wide


cdef void count_fragments(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil:
    """D(a, b) = L prod_j (1 + D(a_j, b_j)). ST has no 1, and its groups match in every child."""
    cdef int64_t b, edge, child, d = node.at, size = node.size
    cdef int32_t j, edges
    cdef real decay, may_stop
    assign(&decay, kernel.decay)
    assign(&may_stop, kernel.may_stop)
    for b in range(node.size):
        stack[d + b] = decay
    for j in range(node.arity):
        edges = find_list(index, node.group, j, node.children[j].group)
        if edges < 0:
            continue
        child = node.children[j].at
        for edge in range(index.list_start[edges], index.list_start[edges + 1]):
            b = index.edge_parent[edge]
            if b >= size:
                break
            b += d
            stack[b] = times(stack[b], plus(may_stop, stack[child + index.edge_child[edge]]))


cdef void weigh_fragments(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil:
    """From (D, Phi) = (L, L w), each child makes (D (1 + D_j), Phi (1 + D_j) + D Phi_j).

    The group's Phi comes first on the stack, and its D follows.
    """
    cdef int64_t b, edge, child, child_size, phi = node.at, d = node.at + node.size
    cdef int64_t slots = index.group_start[node.group]
    cdef int32_t j, edges
    cdef real decay, may_stop, own_bits, bits, choices
    assign(&decay, kernel.decay)
    assign(&may_stop, kernel.may_stop)
    assign(&own_bits, kernel.decay * node.root_bits)
    for b in range(node.size):
        assign(&bits, index.root_bits[slots + b])
        stack[phi + b] = times(own_bits, bits)
        stack[d + b] = decay
    for j in range(node.arity):
        edges = find_list(index, node.group, j, node.children[j].group)
        if edges < 0:
            continue
        child_size = node.children[j].size
        for edge in range(index.list_start[edges], index.list_start[edges + 1]):
            b = index.edge_parent[edge]
            if b >= node.size:
                break
            child = node.children[j].at + index.edge_child[edge]
            choices = plus(may_stop, stack[child + child_size])
            stack[phi + b] = plus(times(stack[phi + b], choices), times(stack[d + b], stack[child]))
            stack[d + b] = times(stack[d + b], choices)


cdef void weigh_as_printed(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack
) noexcept nogil:
    """Phi = L w above leaves alone, else L (2^n w + 2^(n - 1) sum_j Phi_j) for n children."""
    cdef int64_t b, edge, child, phi = node.at, slots = index.group_start[node.group]
    cdef int32_t j, edges
    cdef real above_leaves, own_factor, child_factor, bits
    assign(&above_leaves, kernel.decay * node.root_bits)
    assign_wide(&own_factor,
                wide(kernel.decay * node.root_bits, 0 if node.preterminal else node.arity))
    assign_wide(&child_factor, wide(kernel.decay, node.arity - 1))
    for b in range(node.size):
        assign(&bits, index.root_bits[slots + b])
        stack[phi + b] = times(above_leaves if index.preterminal[slots + b] else own_factor, bits)
    for j in range(node.arity):
        edges = find_list(index, node.group, j, node.children[j].group)
        if edges < 0:
            continue
        child = node.children[j].at
        for edge in range(index.list_start[edges], index.list_start[edges + 1]):
            if index.edge_parent[edge] >= node.size:
                break
            b = phi + index.edge_parent[edge]
            stack[b] = plus(stack[b], times(child_factor, stack[child + index.edge_child[edge]]))


cdef void count_partial(
    Postings index, const Formula* kernel, const Visit* node, real[::1] stack,
    real[::1] reach, const real[::1] powers, int32_t[::1] last_row, const volatile int* stop,
) noexcept nogil:
    """D(a, b) = mu (L^2 + the sum over equal-length child subsequences).

    Invariant: reach[j] sums the subsequences that end at or before b's child j and a's child
    last_row[b], each decayed by the children skipped since. Rows where b has no match only decay
    it, so they are made up for in one step.
    """
    cdef int64_t b, edge, j, child, d = node.at, slots = index.group_start[node.group]
    cdef int32_t i, edges, group, child_slots
    cdef uint32_t rank, child_size
    cdef bint leaf
    cdef real zero, one, decay, mu, inner, terminal, fade, before, above, ending, row, total
    assign(&zero, 0)
    assign(&one, 1)
    assign(&decay, kernel.decay)
    assign(&mu, kernel.mu)
    assign(&terminal, kernel.terminal_factor)
    inner = times(mu, times(decay, decay))
    terminal = times(inner, terminal)
    if node.arity == 0 or kernel.terminal_factor == 1:
        for b in range(node.size):
            stack[d + b] = terminal
    else:
        for b in range(node.size):
            leaf = index.child_start[slots + b] == index.child_start[slots + b + 1]
            stack[d + b] = terminal if leaf else inner
    for b in range(node.size if node.arity else 0):
        last_row[b] = -1

    for i in range(node.arity):
        group = node.children[i].group
        edges = find_list(index, node.group, 0, group)
        if edges < 0 or stop[0]:
            continue
        child = node.children[i].at
        child_slots = index.group_start[group]
        child_size = node.children[i].size
        for edge in range(index.list_start[edges], index.list_start[edges + 1]):
            b = index.edge_parent[edge]
            if b >= node.size:
                break
            if node.similar and node.similar[index.slot_label[slots + b]] == 0:
                continue
            fade = powers[i - last_row[b] - 1] if last_row[b] >= 0 else zero
            last_row[b] = i
            before = row = total = zero
            for j in range(index.child_start[slots + b], index.child_start[slots + b + 1]):
                rank = <uint32_t>(index.child_slot[j] - child_slots)
                # The entry just below the child's values holds 0, for any other label.
                ending = stack[child + (<int64_t>rank if rank < child_size else -1)]
                ending = times(ending, plus(one, before))
                before = above = times(reach[j], fade)
                total = plus(total, ending)
                row = plus(ending, times(decay, row))
                reach[j] = plus(row, times(decay, above))
            stack[d + b] = plus(stack[d + b], times(mu, total))
    if node.similar:
        for b in range(node.size):
            assign(&total, node.similar[index.slot_label[slots + b]])
            stack[d + b] = times(stack[d + b], total)
