# The costs as the DPs read them.

from libc.float cimport DBL_MAX
from libc.math cimport INFINITY, rint
from libc.stdint cimport int32_t, int64_t

from ..tree.builder cimport MOST_NODES
from ..tree.items cimport Nodes
from .shapes cimport total_cost


cdef extern from "program.hpp" namespace "treekern" nogil:
    cdef struct Traits:
        const int32_t* traits
        double factors[8]
        const int32_t* marks
        double discount

    cdef struct CostModel:
        const double* remove         # by label id
        const double* insert
        double rename                # between unequal labels, when there is no table
        const double* table          # rename(a, b) = table[table_row[a] + table_column[b]]
        const int64_t* table_row
        const int64_t* table_column
        Traits by
        bint uniform                 # no cost varies by label: `remove` and `insert` have one entry
        bint normalize
        double unit                  # the user's costs were multiplied by this
        bint integral                # every cost and sum is an exact integer
        double least_rename          # between unequal labels, or a lower bound
        double most_rename           # known only if the costs are integral
        bint pattern                 # the first tree is looked for inside the second
        int32_t wildcard             # the label that a pattern renames for free, or -1
        double most_insert           # for patterns


cdef inline double label_rename_cost(
    const CostModel* costs, int64_t old, int64_t new
) noexcept nogil:
    """For costs without traits, which depend on the two labels alone."""
    if costs.table:
        return costs.table[costs.table_row[old] + costs.table_column[new]]
    return costs.rename * (old != new)


cdef inline double total_of(const CostModel* costs, Nodes a, Nodes b) noexcept nogil:
    """The cost of deleting all of a and inserting all of b, before any discount."""
    if costs.uniform:
        return a.n * costs.remove[0] + b.n * costs.insert[0]
    return total_cost(costs.remove, a) + total_cost(costs.insert, b)


cdef inline double scaled(const CostModel* costs, double distance, double total) noexcept nogil:
    """The value that the user sees, from the DP's and the total cost."""
    if not costs.normalize:
        return distance if costs.unit == 1 else distance / costs.unit
    if not total <= DBL_MAX:
        return INFINITY  # which is reported as an overflow
    return min(1.0, distance / total) if total else 0


cdef inline int64_t extend_unit(int64_t unit, const double* costs, size_t n) noexcept nogil:
    """The least multiple of ``unit`` that makes these costs integers too, as the narrow SIMD
    cells need; or 0. Costs with four decimals, or in thirds or 64ths, have one."""
    cdef int64_t common, other, denominator = 120_000
    cdef size_t k
    for k in range(n if unit else 0):
        if not costs[k] < 4e13:
            return 0
        if <int64_t>costs[k] == costs[k]:  # spares most calls the division
            continue
        if <int64_t>(costs[k] * unit + 0.5) / <double>unit == costs[k]:
            continue
        other = <int64_t>(costs[k] * denominator + 0.5)
        if other / <double>denominator != costs[k]:
            return 0
        common = denominator // unit
        while other:
            common, other = other, common % other
        unit = denominator // common
    return unit


cdef inline bint sums_are_exact(double dearest, double most_nodes) noexcept nogil:
    return dearest * 2 * (most_nodes + 1) < 2.0 ** 53


cdef inline void set_constants(CostModel* costs, double* given) noexcept nogil:
    """``given`` holds delete, insert and rename. It is scaled in place, and must outlive costs."""
    cdef int64_t k, unit = extend_unit(1, given, 3)
    costs.integral = unit and sums_are_exact(unit * max(given[0], given[1], given[2]), MOST_NODES)
    costs.unit = unit if costs.integral else 1
    for k in range(3 if costs.unit > 1 else 0):
        given[k] = rint(given[k] * unit)
    costs.remove, costs.insert, costs.uniform = given, given + 1, True
    costs.rename = costs.least_rename = costs.most_rename = given[2]
