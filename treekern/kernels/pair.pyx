"""The kernel of one pair: the matrix's own index and recursions, on a panel of one column."""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.string cimport memcpy

from ..engine.scorer cimport PairScorer, Scoring, ScratchCache
from ..tree.items cimport Nodes
from .formula cimport PARTIAL, Recursion, find_keys, is_weighted
from .numbering cimport Numbering, count_children
from .postings cimport Postings
from .sums cimport RowSums, snapped
from .wide cimport Wide, inverse_root, shifted, times, wide

cdef enum:
    FEW_NODES = 64       # too few for equal subtrees to be worth finding
    MOST_KEPT = 100_000  # nodes whose scratch a spare may hold on to
    FILTER_WORDS = 8

pair_kernels = ScratchCache(PairKernel)


@cython.final
cdef class KernelScoring(Scoring):
    def __init__(
        self, Recursion recursion, double decay, *, bint normalize, bint may_stop=True,
        bint leaves=False, double mu=1, double terminal_factor=1, similar=None,
    ):
        """``similar`` is a ``treekern.kernels.similarity.Similar``."""
        self.formula.recursion, self.formula.decay = recursion, decay
        self.formula.may_stop, self.formula.leaves = may_stop, leaves
        self.formula.mu, self.formula.terminal_factor = mu, terminal_factor
        self.formula.normalize, self.similar = normalize, similar
        if similar is None or not len(similar.components):
            return
        cdef const int64_t[::1] starts = similar.starts
        cdef const int32_t[::1] labels = similar.labels, components = similar.components
        cdef const double[::1] values = similar.values
        self.formula.similar_start, self.formula.components = &starts[0], &components[0]
        self.formula.n_labels = components.shape[0]
        if labels.shape[0]:
            self.formula.similar_labels, self.formula.similarities = &labels[0], &values[0]

    @property
    def normalize(self):
        return self.formula.normalize

    @property
    def may_stop(self):
        return bool(self.formula.may_stop)

    cdef PairScorer borrow(self):
        cdef PairKernel scorer = <PairKernel>pair_kernels.borrow()
        scorer.reset()
        scorer.formula = self.formula
        return scorer

    cdef void give_back(self, PairScorer scorer) noexcept:
        if not scorer.too_large_to_keep:
            pair_kernels.give_back(scorer)


@cython.final
cdef class PairKernel(PairScorer):
    def __init__(self):
        self.numbering, self.sums = Numbering(), RowSums()
        self.sums.index = Postings()
        self.documents = [0, 1, 2]
        self.scales[0] = self.scales[1] = wide(1, 0)
        self.nodes.documents, self.nodes.offsets = self.documents, self.offsets
        self.nodes.scales = self.scales

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        cdef Wide value, own
        cdef int item
        if not self.may_match(a, b):
            return 0
        self.load(a, b)
        self.sum(0, 1, &value)
        if not (self.formula.normalize and value.mantissa):
            return shifted(value.mantissa, value.exponent)
        for item in range(2):
            self.sum(item, item, &own)
            value = times(value, inverse_root(own))
        return snapped(shifted(value.mantissa, value.exponent))

    cdef bint may_match(self, Nodes a, Nodes b) except -1 nogil:
        """False for most small pairs that share no rule, by a Bloom filter of the rules."""
        if self.formula.recursion == PARTIAL or self.formula.leaves:
            return a.n and b.n
        cdef uint64_t[FILTER_WORDS] first = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef uint64_t[FILTER_WORDS] second = [0, 0, 0, 0, 0, 0, 0, 0]
        cdef uint64_t shared = 0
        cdef int word
        if self.prefixes.size() <= <size_t>max(a.n, b.n):
            self.prefixes.resize(2 * <size_t>max(a.n, b.n) + 1)
        filter_rules(a, self.prefixes.data(), first)
        filter_rules(b, self.prefixes.data(), second)
        for word in range(FILTER_WORDS):
            shared |= first[word] & second[word]
        return shared != 0

    cdef int load(self, Nodes a, Nodes b) except -1 nogil:
        """Put the two side by side, so that they are numbered together."""
        cdef int32_t node, n = a.n + b.n
        self.too_large_to_keep |= n > MOST_KEPT
        if self.memory.size() < 6 * <size_t>n + 1:
            self.memory.resize(6 * <size_t>n + 1)
            self.bits.resize(n)
        cdef int32_t* labels = self.memory.data()
        cdef int32_t* sizes = labels + n
        cdef int32_t* arities = sizes + n
        cdef int32_t* keys = arities + n
        cdef int32_t* subtrees = keys + n
        cdef int32_t* scratch = subtrees + n
        memcpy(labels, a.labels, a.n * sizeof(int32_t))
        memcpy(labels + a.n, b.labels, b.n * sizeof(int32_t))
        memcpy(sizes, a.sizes, a.n * sizeof(int32_t))
        memcpy(sizes + a.n, b.sizes, b.n * sizeof(int32_t))
        cdef Nodes both = Nodes(labels, sizes, n, NULL)
        if is_weighted(&self.formula):  # as they may match, both have inner nodes, and so weights
            memcpy(self.bits.data(), a.weights, a.n * sizeof(double))
            memcpy(self.bits.data() + a.n, b.weights, b.n * sizeof(double))
            both.weights = self.bits.data()
        count_children(both, arities, scratch)
        find_keys(&self.formula, both, self.numbering, False, scratch, keys)
        if n > FEW_NODES:
            self.numbering.number(both, True, subtrees)
        else:
            for node in range(n):
                subtrees[node] = node
        self.offsets[1], self.offsets[2] = a.n, n
        self.nodes.labels, self.nodes.sizes, self.nodes.arities = labels, sizes, arities
        self.nodes.keys, self.nodes.subtrees, self.nodes.bits = keys, subtrees, both.weights
        return self.sums.use(&self.formula, self.stop)

    cdef int sum(self, int64_t row, int64_t column, Wide* value) except -1 nogil:
        self.sums.index.build(&self.nodes, &self.documents[column], 1,
                              self.formula.recursion == PARTIAL)
        self.sums.index_changed()
        return self.sums.one_value(&self.nodes, row, value)


cdef inline void filter_rules(Nodes tree, unsigned int* prefixes, uint64_t* bits) noexcept nogil:
    """Set a bit for each inner node's rule, with no branch that depends on the shape.

    prefixes[k] sums a hash of the roots of the first k nodes. So a difference gives the children's.
    """
    cdef int32_t node
    cdef unsigned int own, before, code
    prefixes[0] = 0
    for node in range(tree.n):
        own = (<unsigned int>tree.labels[node] + 1) * 0x9E3779B1U
        own ^= own >> 15
        before = prefixes[node + 1 - tree.sizes[node]]
        prefixes[node + 1] = before + own
        code = (prefixes[node] - before + 0x85EBCA6BU * own) * 0xC2B2AE35U >> 23
        bits[code >> 6] |= <uint64_t>(tree.sizes[node] > 1) << (code & 63)
