cimport cython
from cpython.object cimport PyObject
from libcpp.vector cimport vector


@cython.final
cdef class TreeStack:
    cdef type kind                # the class of the nodes
    cdef vector[PyObject*] roots  # the finished subtrees that have no parent yet; owned
    cdef bint tracked             # whether a label or an origin could refer back to its tree

    cdef int add_parent(self, label, size_t first, weight) except -1
    cdef int add_sized(self, label, Py_ssize_t size, weight) except -1
    cdef int set_origin(self, origin) except -1
    cdef tuple take(self, size_t first)
    cdef object finish(self, forest)


cdef TreeStack new_stack(type kind, bint origins=*)
