"""Follows the best case of the recurrence down from the roots, which gives a cheapest mapping."""

from libc.stdint cimport int16_t, int32_t
from libcpp.vector cimport vector

from ...tree.items cimport Nodes
from ..model cimport CostModel, label_rename_cost
from .assignment cimport align, assign, cell
from .gains cimport Gains, cost_of, gain_at
from .subtrees cimport first_below, root_of


cdef struct Step:
    int32_t v, w  # nodes
    bint forests  # only what is below them is still to be mapped


cdef int trace(
    Gains gains, Nodes a, Nodes b, const CostModel* costs, int32_t* partners
) except -1 nogil:
    """Give each node of a its partner or -1. ``gains`` holds all the rows of this one pair."""
    cdef vector[Step] pending
    cdef vector[int32_t] a_children, b_children
    cdef Step step, descent
    cdef double best, gain
    cdef size_t k
    for k in range(<size_t>a.n):
        partners[k] = -1
    pending.push_back(Step(root_of(a), root_of(b), False))
    while not (pending.empty() or gains.work.stop[0]):
        step = pending.back()
        pending.pop_back()
        list_children(a, step.v, a_children)
        list_children(b, step.w, b_children)
        best, descent = -1, step
        for k in range(a_children.size()):
            consider(gains, Step(a_children[k], step.w, step.forests), &best, &descent)
        for k in range(b_children.size()):
            consider(gains, Step(step.v, b_children[k], step.forests), &best, &descent)

        if not step.forests:
            gain = gain_of_roots(a, b, costs, step)
            step.forests = True
            if not value(gains, step) + max(0.0, gain) < best:
                descent = step
                if gain >= 0:
                    partners[step.v] = step.w
            pending.push_back(descent)
            continue
        if gains.narrow:
            gain = match(gains, step, a_children, b_children, <int16_t*>gains.table)
        else:
            gain = match(gains, step, a_children, b_children, <double*>gains.table)
        if gain < best:
            pending.push_back(descent)
            continue
        for k in range(a_children.size()):
            if gains.work.partners[k] >= 0:
                pending.push_back(Step(a_children[k], b_children[gains.work.partners[k]], False))
    return 0


cdef int list_children(Nodes item, int32_t node, vector[int32_t]& children) except -1 nogil:
    """From right to left."""
    cdef int32_t child = node - 1
    children.clear()
    while child >= first_below(item, node):
        children.push_back(child)
        child -= item.sizes[child]
    return 0


cdef inline double value(Gains gains, Step step) noexcept nogil:
    return gain_at(gains, gains.a.numbers[step.v], gains.b.numbers[step.w], step.forests)


cdef inline void consider(Gains gains, Step step, double* best, Step* chosen) noexcept nogil:
    if value(gains, step) > best[0]:
        best[0], chosen[0] = value(gains, step), step


cdef double gain_of_roots(Nodes a, Nodes b, const CostModel* costs, Step step) noexcept nogil:
    """Negative if they are not to be mapped."""
    if step.v == a.n or step.w == b.n:
        return -1
    cdef int32_t old = a.labels[step.v], new = b.labels[step.w]
    return (cost_of(costs, costs.remove, old) + cost_of(costs, costs.insert, new)
            - label_rename_cost(costs, old, new))


cdef double match(
    Gains gains, Step step, const vector[int32_t]& a_children, const vector[int32_t]& b_children,
    const cell* table,
) except -1 nogil:
    cdef size_t k
    gains.work.rows.clear()
    gains.work.columns.clear()
    for k in range(a_children.size()):
        gains.work.rows.push_back(gains.rows[gains.a.numbers[a_children[k]]])
    for k in range(b_children.size()):
        gains.work.columns.push_back(gains.packs.places[gains.b.numbers[b_children[k]]])
    if (gains.a.distinct[gains.a.numbers[step.v]].in_order
            and gains.b.distinct[gains.b.numbers[step.w]].in_order):
        return align(gains.work, table, True)
    return assign(gains.work, table)
