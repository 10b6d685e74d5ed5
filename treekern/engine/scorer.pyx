"""How any measure scores one pair: small jobs, ``paired``, search and the C API all come here."""

cimport cython
from cpython.ref cimport Py_INCREF, Py_XDECREF, PyObject
from libc.stdint cimport int64_t

from ..tree.items cimport Items, Nodes, nodes_of
from .tiles cimport Tile, Worker

cdef int NEVER = 0


cdef class PairScorer:
    """A measure's scratch memory, which one thread uses at a time."""

    cdef void reset(self) noexcept nogil:
        self.stop, self.n_threads = &NEVER, 1

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        """The value. A distance above the cutoff may come out as any value that is."""
        with gil:
            raise NotImplementedError


cdef class Scoring:
    """A measure's parameters for one job, in compiled form. Threads share it."""

    @property
    def cell_time(self):
        """How long a cell takes, as a multiple of the usual."""
        return 1

    cdef PairScorer borrow(self):
        raise NotImplementedError

    cdef void give_back(self, PairScorer scorer) noexcept:
        pass

    def require_symmetric(self):
        """Raise ``AsymmetricError`` unless the value is known to be the same both ways."""


@cython.final
cdef class ScratchCache:
    """Keeps scratch objects between calls, as making one takes longer than a small pair does.

    A thread has a slot, by its id. Neither the GIL nor a lock is needed while that holds a spare.
    """

    def __init__(self, kind):
        self.kind = kind

    cdef PyObject* take(self) except NULL nogil:
        """A reference that the caller owns until it is ``put`` back."""
        cdef PyObject* spare = <PyObject*>self.slots[own_slot()].exchange(0)
        return spare if spare != NULL else new_reference(self)

    cdef void put(self, PyObject* spare) noexcept nogil:
        spare = <PyObject*>self.slots[own_slot()].exchange(<size_t>spare)
        if spare != NULL:
            with gil:
                Py_XDECREF(spare)

    cdef object borrow(self):
        spare = <object>self.take()
        Py_XDECREF(<PyObject*>spare)
        return spare

    cdef void give_back(self, spare) noexcept:
        Py_INCREF(spare)
        self.put(<PyObject*>spare)


cdef PyObject* new_reference(ScratchCache cache) except NULL with gil:
    """Apart, as Cython takes the GIL on each call of a function that has an object of its own."""
    made = cache.kind()
    Py_INCREF(made)
    return <PyObject*>made


cdef extern from "Python.h":
    unsigned long thread_id "PyThread_get_thread_ident"() nogil


cdef inline size_t own_slot() noexcept nogil:
    return thread_id() % SLOTS


@cython.final
cdef class PairWorker(Worker):
    """Computes the tiles of a paired job."""

    cdef Scoring scoring
    cdef PairScorer scorer
    cdef Items row_items, column_items
    cdef const int64_t[::1] rows, columns
    cdef double cutoff

    def __init__(self, Scoring scoring not None, row_items, column_items, rows, columns, cutoff):
        self.scoring, self.scorer = scoring, scoring.borrow()
        self.row_items, self.column_items = row_items, column_items
        self.rows, self.columns, self.cutoff = rows, columns, cutoff

    cdef int compute(self, const Tile* tile, double[::1] values) except -1 nogil:
        cdef Py_ssize_t row
        self.scorer.stop, self.scorer.n_threads = self.stop, self.n_threads
        for row in range(tile.row_start, tile.row_stop):
            values[row - tile.row_start] = self.scorer.score(
                nodes_of(self.row_items, self.rows[row]),
                nodes_of(self.column_items, self.columns[row]), self.cutoff,
            )
        return 0

    def finish(self):
        self.scoring.give_back(self.scorer)
