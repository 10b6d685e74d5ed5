# Non-negative numbers with an unbounded exponent. Tree kernels grow exponentially with tree size,
# so a recursion is written once for `real` and runs again on Wide where a double overflows.

from libc.math cimport frexp, ldexp, sqrt
from libc.stdint cimport int64_t


cdef struct Wide:
    double mantissa  # in [0.5, 1), or 0
    int64_t exponent

ctypedef fused real:
    double
    Wide


cdef inline Wide wide(double mantissa, int64_t exponent) noexcept nogil:
    cdef int shift = 0
    mantissa = frexp(mantissa, &shift)
    return Wide(mantissa, exponent + shift)


cdef inline double shifted(double mantissa, int64_t exponent) noexcept nogil:
    return ldexp(mantissa, <int>max(-4000, min(4000, exponent)))


cdef inline void assign(real* target, double value) noexcept nogil:
    if real is double:
        target[0] = value
    else:
        target[0] = wide(value, 0)


cdef inline void assign_wide(real* target, Wide value) noexcept nogil:
    if real is double:
        target[0] = shifted(value.mantissa, value.exponent)
    else:
        target[0] = value


cdef inline real times(real x, real y) noexcept nogil:
    if real is double:
        return x * y
    else:
        return wide(x.mantissa * y.mantissa, x.exponent + y.exponent)


cdef inline real plus(real x, real y) noexcept nogil:
    if real is double:
        return x + y
    else:
        if x.mantissa == 0 or (y.mantissa != 0 and x.exponent < y.exponent):
            x, y = y, x
        return wide(x.mantissa + shifted(y.mantissa, y.exponent - x.exponent), x.exponent)


cdef inline Wide inverse_root(Wide x) noexcept nogil:
    """1 / sqrt(x), and 0 for 0."""
    if x.mantissa == 0:
        return x
    cdef int odd = x.exponent & 1
    return wide(1 / sqrt(ldexp(x.mantissa, odd)), -((x.exponent - odd) // 2))
