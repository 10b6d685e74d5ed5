"""Tables of rename costs, from a user's callable, so that none runs inside a DP."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.float cimport PyFloat_AS_DOUBLE, PyFloat_AsDouble
from libc.math cimport INFINITY, NAN, fabs
from libc.stdint cimport int32_t

from .._util.prefetch cimport prefetch
from .model cimport CostModel

import numpy as np

from .._util.memory import allocate
from ..engine.measure import Vectorized
from ..engine.plan import AsymmetricError

cdef Py_ssize_t CHUNK = 1 << 22  # costs asked of a vectorised callable between checks for Ctrl-C
cdef double ROUNDING = 1e-13     # costs this close count as symmetric, as a matrix product's may be
cdef double SINGLE_ROUNDING = 2e-6  # the same in float32, as a share of the greatest cost


cdef list labels_at(vocabulary, const int32_t[::1] ids):
    return [vocabulary[ids[k]] for k in range(ids.shape[0])]


cdef double as_cost(answer, str name, tuple labels) except -1:
    cdef double cost
    try:
        cost = NAN if answer is None else PyFloat_AsDouble(answer)
    except TypeError:
        raise ValueError(f"the {name} cost must be a real number, not {answer!r}") from None
    if not 0 <= cost < INFINITY:
        call = f"{name}({', '.join(map(repr, labels))})"
        raise ValueError(f"a cost must be finite and not negative, but {call} is {answer}")
    return cost


@cython.final
cdef class Table:
    """Asks a callable about each pair of the given label ids, once."""

    def __init__(self, rename, vocabulary, old, new, stopped=None):
        cdef const int32_t[::1] old_ids = old, new_ids = new
        cdef Py_ssize_t i, j, n = old_ids.shape[0], m = new_ids.shape[0]
        self.old, self.new = old, new
        self.costs = self.values = np.empty((n, m)) if n * m < CHUNK else allocate(
            (n, m), np.float64, "the table of rename costs", "use fewer distinct labels"
        )
        self.rows.resize(len(vocabulary))
        self.columns.resize(len(vocabulary))
        for i in range(n):
            self.rows[old_ids[i]] = i * m
        for j in range(m):
            self.columns[new_ids[j]] = j
        sources, targets = labels_at(vocabulary, old_ids), labels_at(vocabulary, new_ids)
        if m and not self.ask(rename, sources, targets, stopped):
            self.values.fill(0)
        if not self.find_range():
            for i, j in np.argwhere(~((self.values >= 0) & (self.values < INFINITY))):
                as_cost(self.values[i, j], "rename", (sources[i], targets[j]))
        self.least = self.most
        for i in range(n if m else 0):
            j = self.columns[old_ids[i]]
            j = j if new_ids[j] == old_ids[i] else m  # the label itself, if it is a column
            self.least = least_of(&self.costs[i, 0], j, self.least)
            self.least = least_of(&self.costs[i, 0] + j + 1, m - j - 1, self.least)

    @property
    def noise(self):
        """How far the rounding of the user's own arithmetic may set equal costs apart."""
        return self.single_precision * SINGLE_ROUNDING * self.most

    cdef int ask(self, rename, list sources, list targets, stopped) except -1:
        """Returns 0 if it was stopped."""
        cdef Py_ssize_t i, j, m = len(targets)
        cdef bint vectorized = isinstance(rename, Vectorized)
        cdef Py_ssize_t step = max(1, CHUNK // m) if vectorized else 1
        for i in range(0, len(sources), step):
            PyErr_CheckSignals()
            if stopped is not None and stopped():
                return 0
            if vectorized:
                some = sources[i:i + step]
                answer = checked_matrix(rename.function(list(some), list(targets)), (len(some), m))
                self.values[i:i + step] = answer
                self.single_precision |= answer.dtype == np.float32
                continue
            source = sources[i]
            for j in range(m):
                answer = rename(source, targets[j])
                if type(answer) is float:
                    self.costs[i, j] = PyFloat_AS_DOUBLE(answer)
                else:
                    self.costs[i, j] = as_cost(answer, "rename", (source, targets[j]))
        return 1

    cdef bint find_range(self) noexcept:
        """Whether every cost is finite and not negative."""
        cdef Py_ssize_t k, size = self.costs.shape[0] * self.costs.shape[1]
        cdef const double* costs = &self.costs[0, 0] if size else NULL
        cdef double most = 0
        cdef bint sound = True
        for k in range(size):
            if not 0 <= costs[k] <= most:
                sound &= 0 <= costs[k] < INFINITY
                most = costs[k]
        self.most = most
        return sound

    cdef void lend(self, CostModel* model) noexcept:
        model.table = NULL
        if self.costs.shape[0] and self.costs.shape[1]:  # else nothing is renamed
            model.table = &self.costs[0, 0]
            model.table_row, model.table_column = self.rows.data(), self.columns.data()


cdef inline double least_of(const double* costs, Py_ssize_t n, double least) noexcept:
    cdef Py_ssize_t k
    for k in range(n if least else 0):
        if costs[k] < least:
            least = costs[k]
            if least == 0:
                break
    return least


cdef object checked_matrix(answer, tuple shape):
    costs = np.asarray(answer)
    if costs.shape != shape:
        raise ValueError(f"the rename costs have the shape {costs.shape}, and {shape} was expected")
    if costs.dtype.kind not in "biufO":
        raise ValueError(f"the rename cost must be a real number, not {costs.flat[0].item()!r}")
    return costs


def require_transposes(
    const double[:, ::1] costs, const double[:, ::1] reverse, const int32_t[::1] old,
    const int32_t[::1] new, vocabulary, double noise, double unit=1,
):
    """Raise AsymmetricError unless reverse[j, i] is costs[i, j], but for rounding and ``noise``."""
    cdef Py_ssize_t top, i, j, n = costs.shape[0], m = costs.shape[1]
    cdef bint own_reverse = n and m and &costs[0, 0] == &reverse[0, 0]
    cdef double there, back
    for top in range(0, n, 16):  # a few rows at a time, so that `reverse` is read by cache lines
        for j in range(top if own_reverse else 0, m):
            prefetch(&reverse[min(j + 16, m - 1), top], 120)
            for i in range(top, min(top + 16, n)):
                there, back = costs[i, j], reverse[j, i]
                if there != back and fabs(there - back) > ROUNDING * there + noise:
                    raise AsymmetricError(
                        f"renaming {vocabulary[old[i]]!r} to {vocabulary[new[j]]!r} costs "
                        f"{there / unit}, and the reverse {back / unit}"
                    )
