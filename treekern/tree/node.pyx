"""The storage of a ``Tree``, typed so that compiled code builds and walks trees quickly."""

cimport cython
from libc.stdint cimport int64_t, uint64_t


cdef inline uint64_t mix(uint64_t code, uint64_t more) noexcept:
    code = (code + more + 1) * 0x9E3779B97F4A7C15ULL
    return code ^ (code >> 29)


@cython.trashcan(True)  # frees a deep tree without recursion
cdef class Node:
    def __cinit__(self):
        self._children, self._size = (), 1

    def _fill(self, label, tuple children not None, weight):
        if self._hash:
            raise AttributeError("a Tree cannot be changed")
        self.fill(label, children, weight)

    cdef int fill(self, label, tuple children, weight) except -1:
        cdef Py_hash_t label_hash = hash(label)
        cdef uint64_t code = mix(label_hash, 0 if weight is None else hash(weight) + 1)
        cdef int64_t size = 1
        cdef Node child
        for item in children:
            child = <Node?>item
            if not child._hash:
                raise TypeError("a child has not been initialised")
            code, size = mix(code, child._hash), min(size + child._size, <int64_t>1 << 61)
        self._label, self._children, self._weight, self._size = label, children, weight, size
        self.label_hash, self._hash = label_hash, <Py_hash_t>(code >> 4) | 1
        return 0
