"""Tree edit distance and tree kernels for compiled code. cython_api.pxd declares them."""

from cpython.ref cimport Py_XDECREF, PyObject
from libc.math cimport INFINITY, NAN
from libc.stdint cimport int32_t
from libc.string cimport memset

from .edit.costs cimport solvers
from .edit.model cimport CostModel, set_constants
from .edit.pair.solver cimport PairSolver
from .edit.simd cimport widest_vector
from .engine.scorer cimport PairScorer
from .kernels.formula cimport COUNT, INFORMATION, PARTIAL, Formula, Recursion
from .kernels.pair cimport PairKernel, pair_kernels
from .tree.builder cimport MOST_NODES
from .tree.items cimport Nodes, is_forest


cdef extern from "Python.h":
    void PyErr_Clear()


cdef double edit_distance(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double delete, double insert, double rename,
) noexcept nogil:
    cdef double[3] given = [delete, insert, rename]
    cdef Nodes a = tree(a_labels, a_sizes, a_length, NULL)
    cdef Nodes b = tree(b_labels, b_sizes, b_length, NULL)
    if not (is_amount(delete) and is_amount(insert) and is_amount(rename)):
        return NAN
    cdef CostModel costs
    memset(&costs, 0, sizeof(costs))
    set_constants(&costs, given)
    return guarded(&costs, NULL, a, b)


cdef double subset_tree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, int normalize,
) noexcept nogil:
    cdef Formula formula = plain_formula(COUNT, decay, normalize)
    return kernel(&formula, tree(a_labels, a_sizes, a_length, NULL),
                  tree(b_labels, b_sizes, b_length, NULL))


cdef double subtree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, int normalize,
) noexcept nogil:
    cdef Formula formula = plain_formula(COUNT, decay, normalize)
    formula.may_stop = False
    return kernel(&formula, tree(a_labels, a_sizes, a_length, NULL),
                  tree(b_labels, b_sizes, b_length, NULL))


cdef double partial_tree_kernel(
    const int* a_labels, const int* a_sizes, int a_length,
    const int* b_labels, const int* b_sizes, int b_length,
    double decay, double mu, double terminal_factor, int normalize,
) noexcept nogil:
    cdef Formula formula = plain_formula(PARTIAL, decay, normalize)
    formula.mu, formula.terminal_factor = mu, terminal_factor
    return kernel(&formula, tree(a_labels, a_sizes, a_length, NULL),
                  tree(b_labels, b_sizes, b_length, NULL))


cdef double information_kernel(
    const int* a_labels, const int* a_sizes, const double* a_bits, int a_length,
    const int* b_labels, const int* b_sizes, const double* b_bits, int b_length,
    double decay, int normalize,
) noexcept nogil:
    cdef Formula formula = plain_formula(INFORMATION, decay, normalize)
    if (a_length and not a_bits) or (b_length and not b_bits):
        return NAN
    return kernel(&formula, tree(a_labels, a_sizes, a_length, a_bits),
                  tree(b_labels, b_sizes, b_length, b_bits))


cdef inline Nodes tree(
    const int* labels, const int* sizes, int length, const double* weights
) noexcept nogil:
    return Nodes(<const int32_t*>labels, <const int32_t*>sizes, length, weights)


cdef inline Formula plain_formula(Recursion recursion, double decay, int normalize) noexcept nogil:
    cdef Formula formula
    memset(&formula, 0, sizeof(formula))
    formula.recursion, formula.decay, formula.normalize = recursion, decay, normalize != 0
    formula.may_stop = formula.mu = formula.terminal_factor = 1
    return formula


cdef inline double kernel(const Formula* formula, Nodes a, Nodes b) noexcept nogil:
    if not (0 < formula.decay <= 1 and 0 < formula.mu <= 1 and is_amount(formula.terminal_factor)):
        return NAN
    return guarded(NULL, formula, a, b)


cdef inline bint is_amount(double value) noexcept nogil:
    return 0 <= value < INFINITY


cdef inline bint is_sound(Nodes nodes) noexcept nogil:
    cdef int32_t node, signs = 0
    if not 0 <= nodes.n <= MOST_NODES:
        return False
    for node in range(nodes.n):
        signs |= nodes.labels[node]
    for node in range(nodes.n if nodes.weights else 0):
        signs |= -(nodes.sizes[node] > 1 and not is_amount(nodes.weights[node]))
    return signs >= 0 and is_forest(nodes)


ctypedef double (*Score)(const CostModel*, const Formula*, Nodes, Nodes, PyObject**) except -1 nogil


cdef extern from *:
    """
    #define CALL_UNCHECKED(function, ...) function(__VA_ARGS__)
    """
    # Cython would report an error as unraisable, and return 0.
    double call_unchecked "CALL_UNCHECKED"(
        Score function, const CostModel*, const Formula*, Nodes, Nodes, PyObject**,
    ) noexcept nogil


cdef inline double guarded(
    const CostModel* costs, const Formula* formula, Nodes a, Nodes b
) noexcept nogil:
    if not (is_sound(a) and is_sound(b)):
        return NAN
    cdef PyObject* scorer = NULL
    cdef double value = call_unchecked(score, costs, formula, a, b, &scorer)
    if value < 0 or (<PairScorer>scorer).too_large_to_keep:
        with gil:
            if value < 0:
                PyErr_Clear()
            Py_XDECREF(scorer)
    elif costs:
        solvers.put(scorer)
    else:
        pair_kernels.put(scorer)
    return value if is_amount(value) else NAN


cdef double score(
    const CostModel* costs, const Formula* formula, Nodes a, Nodes b, PyObject** scorer
) except -1 nogil:
    if costs:
        scorer[0] = solvers.take()
        (<PairSolver>scorer[0]).costs = costs[0]
        (<PairSolver>scorer[0]).vector_bytes = widest_vector()
    else:
        scorer[0] = pair_kernels.take()
        (<PairKernel>scorer[0]).formula = formula[0]
    (<PairScorer>scorer[0]).reset()
    return (<PairScorer>scorer[0]).score(a, b, INFINITY)
