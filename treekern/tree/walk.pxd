cdef class Walk:
    cdef object label  # of the node that was visited last

    cdef object visit(self, node)
    cdef object convert(self, type kind, root)
