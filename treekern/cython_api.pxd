# Tree edit distance and tree kernels for compiled code: `from treekern.cython_api cimport ...`.
#
# A tree or forest is two arrays in postorder, and their length: each node's label as a number that
# is not negative, and the number of nodes in its subtree. `Corpus.arrays` gives them.
#
# Any number of threads may call these without the GIL. A call takes the GIL for a moment only when
# its scratch memory has to grow. Bad input, an overflow or too little memory gives NaN.
# docs/extending.md has examples, for Cython and for Numba.

cdef double edit_distance(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double delete, double insert, double rename,
) noexcept nogil

cdef double subset_tree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, int normalize,
) noexcept nogil

cdef double subtree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, int normalize,
) noexcept nogil

cdef double partial_tree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, double mu, double terminal_factor, int normalize,
) noexcept nogil

# `bits` has the information of each inner node's rule.
cdef double information_kernel(
    const int* a_labels, const int* a_sizes, const double* a_bits, int a_length,
    const int* b_labels, const int* b_sizes, const double* b_bits, int b_length,
    double decay, int normalize,
) noexcept nogil
