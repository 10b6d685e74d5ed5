cdef class Walk:
    cdef object label  # of the node that was visited last

    cdef object visit(self, node)
    cdef object origin_of(self, node, holder)
    cdef object convert(self, type kind, root, bint origins)
