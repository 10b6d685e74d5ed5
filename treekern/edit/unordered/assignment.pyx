"""The matching of two nodes' children that gains most: in any order, or in their own."""

cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, int64_t


@cython.final
cdef class Assignment:
    """One problem, and the scratch for solving it."""


cdef double assign(Assignment work, const cell* table) except -1 nogil:
    """The gain of the best assignment, which is left in ``partners``."""
    cdef bint turned = work.rows.size() > work.columns.size()
    if turned:
        work.rows.swap(work.columns)
    cdef int32_t row, n = <int32_t>work.rows.size(), m = <int32_t>work.columns.size()
    work.partners.assign(n, -1)
    work.owners.assign(m, -1)
    work.prices.assign(m, 0)
    work.slacks.resize(m)
    work.reached_from.resize(m)
    work.unseen.resize(m)
    for row in range(n):
        if not (work.stop[0] or take_favourite(work, table, row)):
            augment(work, table, row)
    cdef double total = 0
    for row in range(n):
        if work.partners[row] >= 0:
            total += table[work.rows[row] + work.columns[work.partners[row]]]
    if turned:
        work.rows.swap(work.columns)
        work.partners.swap(work.owners)
    return total


cdef inline bint take_favourite(Assignment work, const cell* table, int32_t row) noexcept nogil:
    """Give a row a column that gains it most beyond the price, if one is free. Most rows can."""
    cdef const cell* gains = table + work.rows[row]
    cdef const int64_t* columns = work.columns.data()
    cdef const int32_t* owners = work.owners.data()
    cdef const double* prices = work.prices.data()
    cdef double profit, best = -INFINITY, best_free = -INFINITY
    cdef int32_t column, chosen = 0
    for column in range(<int32_t>work.columns.size()):
        profit = gains[columns[column]] - prices[column]
        best = max(best, profit)
        if profit > best_free and owners[column] < 0:
            best_free, chosen = profit, column
    if best_free < best:
        return False
    work.partners[row], work.owners[chosen] = chosen, row
    return True


cdef void augment(Assignment work, const cell* table, int32_t start) noexcept nogil:
    """Add a row along a shortest augmenting path (Jonker and Volgenant 1987).

    Invariant: each assigned row has a column that gains it most beyond the price, and a free
    column's price is 0.
    """
    cdef const int64_t* columns = work.columns.data()
    cdef int32_t* owners = work.owners.data()
    cdef int32_t* unseen = work.unseen.data()  # the columns already seen gather at its end
    cdef int32_t* reached_from = work.reached_from.data()
    cdef double* prices = work.prices.data()
    cdef double* slacks = work.slacks.data()
    cdef int32_t k, column, nearest, row = start, m = <int32_t>work.columns.size(), n_unseen = m
    cdef double slack, least, base = 0
    cdef const cell* gains = table + work.rows[row]
    for column in range(m):
        unseen[column], slacks[column], reached_from[column] = column, INFINITY, start
    while True:
        least, nearest = INFINITY, 0
        for k in range(n_unseen):
            column = unseen[k]
            slack = base + prices[column] - gains[columns[column]]
            if slack < slacks[column]:
                slacks[column], reached_from[column] = slack, row
            # Ties abound, and a free column ends the search.
            if slacks[column] < least or (slacks[column] == least and owners[column] < 0):
                least, nearest = slacks[column], k
        column, n_unseen = unseen[nearest], n_unseen - 1
        unseen[nearest], unseen[n_unseen] = unseen[n_unseen], column
        row = owners[column]
        if row < 0:
            break
        if work.stop[0]:
            return
        gains = table + work.rows[row]
        base = least + gains[columns[column]] - prices[column]
    for k in range(n_unseen, m):
        prices[unseen[k]] += least - slacks[unseen[k]]
    while column >= 0:
        row = owners[column] = reached_from[column]
        work.partners[row], column = column, work.partners[row]


cdef double align(Assignment work, const cell* table, bint traced) except -1 nogil:
    """The gain of the best matching that keeps the order. ``traced`` asks for ``partners`` too."""
    cdef Py_ssize_t i, j, n = work.rows.size(), m = work.columns.size(), width = m + 1
    work.sums.assign((n + 1 if traced else 2) * width, 0)
    work.partners.assign(n if traced else 0, -1)
    cdef double* above
    cdef double* sums = work.sums.data()
    cdef const cell* gains
    for i in range(n):
        if work.stop[0]:
            return 0
        above, sums = sums, work.sums.data() + (i + 1 if traced else (i + 1) % 2) * width
        gains = table + work.rows[i]
        for j in range(m):
            sums[j + 1] = max(sums[j], max(above[j + 1], above[j] + gains[work.columns[j]]))
    cdef double total = sums[m]
    while traced and n and m:
        sums = work.sums.data() + n * width
        above = sums - width
        gains = table + work.rows[n - 1]
        if above[m - 1] + gains[work.columns[m - 1]] >= max(above[m], sums[m - 1]):
            n, m = n - 1, m - 1
            work.partners[n] = <int32_t>m
        elif above[m] >= sums[m - 1]:
            n -= 1
        else:
            m -= 1
    return total
