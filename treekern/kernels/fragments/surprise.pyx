"""The upper tail of the hypergeometric distribution, which is Fisher's one-sided exact test."""

from libc.math cimport M_LN2, lgamma, log

import numpy as np


def surprise(inside, holders, members, total):
    """-log2 of the chance that ``inside`` or more of the ``holders`` are among the ``members``.

    The members are drawn at random from ``total`` items. It is 0 where no more are inside than
    expected. The arguments broadcast to one dimension.
    """
    cdef const double[:] k, d, m, n
    k, d, m, n = np.array(np.broadcast_arrays(inside, holders, members, total), float)
    cdef double[::1] bits = np.zeros(k.shape[0])
    cdef Py_ssize_t i
    for i in range(k.shape[0]):
        if k[i] * n[i] > d[i] * m[i]:
            bits[i] = -log_tail(k[i], d[i], m[i], n[i]) / M_LN2
    return bits.base


cdef double log_tail(double k, double d, double m, double n) noexcept:
    """The terms are summed as multiples of the first, which may be too small for a float."""
    cdef double first = log_choose(d, k) + log_choose(n - d, m - k) - log_choose(n, m)
    cdef double term = 1, total = 1
    while term > 1e-17 * total:
        term *= (d - k) * (m - k) / ((k + 1) * (n - d - m + k + 1))
        total += term
        k += 1
    return first + log(total)


cdef inline double log_choose(double n, double k) noexcept:
    return lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1)
