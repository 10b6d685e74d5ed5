"""FasterPAM (Schubert and Rousseeuw): swap a medoid for any item that lowers the cost."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY
from libc.stdint cimport int64_t

import numpy as np


cdef struct Near:
    int64_t first, second  # places in the list of medoids
    double to_first, to_second


def swap_medoids(const double[:, ::1] D, int64_t[::1] medoids, const int64_t[::1] order):
    """Improve two or more medoids in place. D[m, i] is what item i costs under the medoid m."""
    cdef Py_ssize_t n = D.shape[0], k = medoids.shape[0], i, place, turn = 0, unchanged = 0
    cdef Near[::1] near = np.empty(n, "i8,i8,f8,f8")
    cdef double[::1] removal = np.empty(k), change = np.empty(k)
    cdef double cost, gain, d
    cdef int64_t candidate
    for i in range(n):
        near[i] = find_nearest(D, medoids, i)
    cost = removal_losses(near, removal)
    while unchanged < n:
        PyErr_CheckSignals()
        candidate = order[turn % n]
        turn, unchanged = turn + 1, unchanged + 1
        # One pass gives the change in cost from putting the candidate in each medoid's place.
        change[:] = removal
        gain = 0
        for i in range(n):
            d = D[candidate, i]
            if d < near[i].to_first:
                gain += near[i].to_first - d
                change[near[i].first] += near[i].to_first - near[i].to_second
            elif d < near[i].to_second:
                change[near[i].first] += d - near[i].to_second
        place = 0
        for i in range(k):
            if change[i] < change[place]:
                place = i
        # Rounding must not swap for ever. It goes with the terms, which may dwarf the cost.
        if gain - change[place] <= 1e-12 * (cost + removal[place]) or cost == 0:
            continue
        medoids[place], unchanged = candidate, 0
        for i in range(n):
            if place in (near[i].first, near[i].second):
                near[i] = find_nearest(D, medoids, i)
            else:
                offer(&near[i], place, D[candidate, i])
        cost = removal_losses(near, removal)


cdef inline void offer(Near* near, int64_t place, double d) noexcept:
    if d < near.to_first:
        near[0] = Near(place, near.first, d, near.to_first)
    elif d < near.to_second:
        near.second, near.to_second = place, d


cdef Near find_nearest(const double[:, ::1] D, int64_t[::1] medoids, Py_ssize_t i) noexcept:
    cdef Near near = Near(0, 0, INFINITY, INFINITY)
    cdef Py_ssize_t place
    for place in range(medoids.shape[0]):
        offer(&near, place, D[medoids[place], i])
    return near


cdef double removal_losses(Near[::1] near, double[::1] removal) noexcept:
    """Fill in what losing each medoid would add, and return the present cost."""
    cdef Py_ssize_t i
    cdef double cost = 0
    removal[:] = 0
    for i in range(near.shape[0]):
        removal[near[i].first] += near[i].to_second - near[i].to_first
        cost += near[i].to_first
    return cost
