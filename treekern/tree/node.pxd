from libc.stdint cimport int64_t


cdef class Node:
    cdef readonly object _label
    cdef readonly tuple _children
    cdef readonly object _weight  # a float, or None
    cdef readonly int64_t _size   # stops at 2^61, which only trees that share subtrees reach
    cdef readonly Py_hash_t _hash
    cdef Py_hash_t label_hash

    cdef int fill(self, label, tuple children, weight) except -1
