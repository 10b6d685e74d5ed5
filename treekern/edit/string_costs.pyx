"""Costs for labels that hold strings. Each pair of trees gets its rename table without the GIL.

A label is (kind, string), and the kind is any hashable value. The string is a ``str``, with a token
for each character; or a tuple, in which such runs alternate with whole tokens, such as tags.

                           relative                        absolute
    delete or insert       1                               the length if the kind is None, else 1
    rename within a kind   Levenshtein / the longer length Levenshtein
    rename across kinds    1                               1 + both lengths
"""

cimport cython
from libc.stdint cimport int32_t, int64_t
from libcpp.vector cimport vector

from ..engine.scorer cimport PairScorer, Scoring
from ..tree.builder cimport Builder
from ..tree.items cimport Nodes, identical
from .costs cimport Costs
from .levenshtein cimport Levenshtein, String
from .model cimport CostModel
from .pair.solver cimport PairSolver
from .pair.trim cimport trim
from .unordered.solver cimport UnorderedScoring, UnorderedSolver

import numpy as np

from ..tree.flat import Flat

cdef int32_t LATIN = 256  # characters below this are their own token numbers


def flat_of(trees):
    """Each tree has a list of ``labels`` and one of ``sizes``, in postorder."""
    cdef Builder builder = Builder()
    cdef list labels, sizes
    cdef Py_ssize_t node
    for tree in trees:
        labels, sizes = tree.labels, tree.sizes
        for node in range(min(len(labels), len(sizes))):
            builder.add_node(builder.intern(labels[node]), sizes[node])
        builder.end_item()
    return Flat(*builder.finish())


@cython.final
cdef class StringCosts(Scoring):
    cdef bint relative, ordered
    cdef vector[int32_t] kinds     # per label
    cdef vector[double] weights    # per label: the cost of deleting or inserting it
    cdef vector[int64_t] starts    # per label: its first token; then the end
    cdef vector[int32_t] tokens
    cdef int32_t n_tokens          # each token is below this
    cdef Costs costs               # all but the renames
    cdef Scoring algorithm

    def __init__(self, vocabulary, bint relative, bint ordered=True):
        cdef dict kinds = {}, numbers = {}
        self.relative, self.ordered = relative, ordered
        self.starts.push_back(0)
        for kind, string in vocabulary:
            self.add_string(string, numbers)
            self.kinds.push_back(kinds.setdefault(kind, len(kinds)))
            self.weights.push_back(
                self.tokens.size() - self.starts.back() if kind is None and not relative else 1
            )
            self.starts.push_back(self.tokens.size())
        self.n_tokens = LATIN + len(numbers)

        self.costs = Costs()
        self.algorithm = self.costs if ordered else UnorderedScoring(self.costs, None)
        self.costs.model.remove = self.costs.model.insert = self.weights.data()
        self.costs.model.unit, self.costs.model.integral = 1, not relative
        for weight in self.weights:
            self.costs.most_remove = self.costs.most_insert = max(self.costs.most_remove, weight)

    cdef int add_string(self, string, dict numbers) except -1:
        cdef Py_UCS4 character
        cdef Py_ssize_t k
        if isinstance(string, str):
            for character in <str>string:
                self.tokens.push_back(
                    <int32_t>character if <int32_t>character < LATIN
                    else <int32_t>numbers.setdefault(<int32_t>character, LATIN + len(numbers))
                )
            return 0
        for k, piece in enumerate(<tuple?>string):
            if k % 2:
                self.tokens.push_back(numbers.setdefault(piece, LATIN + len(numbers)))
            else:
                self.add_string(piece, numbers)
        return 0

    cdef inline String string(self, int32_t label) noexcept nogil:
        cdef int64_t start = self.starts[label]
        return String(self.tokens.data() + start, self.starts[label + 1] - start)

    def indels(self):
        """The cost of deleting or inserting each label."""
        return self.weights

    def renames(self, Py_ssize_t n_old):
        """The table from the first ``n_old`` labels to the others."""
        cdef StringScorer scorer = StringScorer(self)
        scorer.old, scorer.new = range(n_old), range(n_old, self.kinds.size())
        scorer.fill_table()
        return np.reshape(scorer.table, (scorer.old.size(), scorer.new.size()))

    cdef PairScorer borrow(self):
        cdef StringScorer scorer = StringScorer(self)
        scorer.solver = self.algorithm.borrow()
        if self.ordered:
            scorer.model = &(<PairSolver>scorer.solver).costs
        else:
            scorer.model = &(<UnorderedSolver>scorer.solver).costs
        return scorer

    cdef void give_back(self, PairScorer scorer) noexcept:
        self.algorithm.give_back((<StringScorer>scorer).solver)


@cython.final
cdef class StringScorer(PairScorer):
    """Fills a pair's rename table, and lends it to the solver that any other costs would use."""

    cdef StringCosts strings
    cdef PairScorer solver
    cdef CostModel* model               # the solver's own
    cdef Levenshtein levenshtein
    cdef vector[int32_t] old, new       # the pair's distinct labels
    cdef vector[int64_t] rows, columns  # per label: its offset in the table, or -1
    cdef vector[double] table
    cdef double least, most             # bounds on its costs between unequal labels

    def __init__(self, StringCosts strings not None):
        self.reset()
        self.strings, self.levenshtein = strings, Levenshtein()
        self.rows.assign(strings.kinds.size(), -1)
        self.columns.assign(strings.kinds.size(), -1)

    cdef double score(self, Nodes a, Nodes b, double cutoff) except -1 nogil:
        if identical(a, b):
            return 0
        if self.strings.relative and self.strings.ordered:  # it needs equal deletions, no more
            trim(&a, &b)
        list_labels(b, 1, self.new, self.columns)
        list_labels(a, self.new.size(), self.old, self.rows)
        self.fill_table()
        if self.stop[0]:
            return 0
        self.model.table = self.table.data()
        self.model.table_row, self.model.table_column = self.rows.data(), self.columns.data()
        self.model.least_rename, self.model.most_rename = self.least, self.most
        self.solver.stop, self.solver.n_threads = self.stop, self.n_threads
        return self.solver.score(a, b, cutoff)

    cdef int fill_table(self) except -1 nogil:
        cdef size_t i, j, m = self.new.size()
        cdef int32_t kind
        cdef double* row
        cdef String text
        cdef int64_t longest = 1
        cdef bint relative = self.strings.relative
        self.table.resize(self.old.size() * m)
        self.levenshtein.patterns.resize(m)
        cdef String* patterns = self.levenshtein.patterns.data()
        for j in range(m):
            patterns[j] = self.strings.string(self.new[j])
            longest = max(longest, patterns[j].n)
        self.levenshtein.prepare(self.strings.n_tokens)
        for i in range(self.old.size()):
            if self.stop[0]:
                break
            text, kind = self.strings.string(self.old[i]), self.strings.kinds[self.old[i]]
            row, longest = self.table.data() + i * m, max(longest, text.n)
            self.levenshtein.distances(text, row)
            for j in range(m):
                if self.strings.kinds[self.new[j]] != kind:
                    row[j] = 1 if relative else 1 + text.n + patterns[j].n
                elif relative:
                    row[j] /= max(text.n, patterns[j].n, <int64_t>1)
        self.least, self.most = (1.0 / longest, 1.0) if relative else (1.0, 1.0 + 2 * longest)
        return 0


cdef int list_labels(
    Nodes tree, int64_t stride, vector[int32_t]& labels, vector[int64_t]& offsets
) except -1 nogil:
    """Replace the last tree's distinct labels, and their offsets, with this one's."""
    cdef int32_t node, label
    for label in labels:
        offsets[label] = -1
    labels.clear()
    for node in range(tree.n):
        label = tree.labels[node]
        if offsets[label] < 0:
            offsets[label] = stride * labels.size()
            labels.push_back(label)
    return 0
