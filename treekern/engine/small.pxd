cimport cython
from cpython.ref cimport PyObject
from libc.stdint cimport int16_t, int32_t, int64_t
from libcpp.vector cimport vector

from ..tree.items cimport Items
from .scorer cimport Scoring

cdef enum:
    MOST_SMALL_NODES = 1000  # in all; any job of that size is over too soon to need Ctrl-C


@cython.final
cdef class SmallJob(Items):
    cdef Py_ssize_t n_rows         # the first items; the columns follow, unless they are the rows
    cdef Py_ssize_t first_column
    cdef bint paired
    cdef int32_t[MOST_SMALL_NODES] own_labels, own_sizes
    cdef double[MOST_SMALL_NODES] own_weights
    cdef vector[int64_t] own_offsets
    # The vocabulary, which the trees keep alive: each label, its hash, and a table of their ids
    cdef int32_t n_labels
    cdef PyObject* known[MOST_SMALL_NODES]
    cdef Py_hash_t[MOST_SMALL_NODES] hashes
    cdef int16_t[8 * MOST_SMALL_NODES] slots
    cdef size_t slot_mask
    cdef PyObject* pending[MOST_SMALL_NODES]  # the nodes still to visit

    cdef int start(self, Py_ssize_t n_nodes) except -1
    cdef int32_t intern(self, PyObject* label, Py_hash_t code) except -1
    cdef Scoring scoring_for(self, measure)
    cdef int add_tree(self, item, Py_ssize_t size) except -1
    cdef int add_items(self, Items items) except -1
    cdef int end_item(self, int64_t end) except -1
    cdef object labels_between(self, Py_ssize_t first, Py_ssize_t end)


cdef SmallJob borrow_pair(a, b)
cdef void give_back(SmallJob job) noexcept
