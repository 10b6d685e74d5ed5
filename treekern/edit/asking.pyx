"""A cheapest mapping of one pair, from as few calls of a rename callback as is worth it.

A rename that has not been asked about counts as 0, so no mapping looks dearer than it is. Each
round finds a cheapest mapping, and asks about its pairs. One whose pairs were all known is truly
cheapest. It is also the one that the full table gives, as the traceback takes the first of a fixed
order of steps that ties, and a step that is too dear now stays too dear.

Rounds are not free. The best mapping so far limits the number of deletions and insertions, and so
which nodes can be paired. Once the rounds have taken a share of the time that asking about all
those pairs would, they are asked, and one more round ends the search. So the clock decides which
calls are made, but not the result, beyond the margin within which the traceback sees a tie.
"""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from ..tree.items cimport Nodes
from .costs cimport Costs
from .mapping cimport NodeMapping
from .model cimport sums_are_exact
from .pair.paths cimport Arena
from .pair.solver cimport PairSolver

from time import perf_counter

from .mapping import run_once

cdef int ROUNDS = -1            # before the limit is used; 0 asks about all pairs, -1 goes by time
cdef int FEW_PAIRS = 16         # too few to pay for a round
cdef double PATIENCE = 0.25     # the share of time that the rounds may take
cdef double CELL_TIME = 0.5e-9  # seconds of a round without a band, for each cell of the DP
cdef double PAIR_TIME = 15e-9   # and for each pair of nodes
cdef double SMALL_CELLS = 4000  # no band is tried for fewer
cdef double SLACK = 1 + 1e-9    # keeps the mappings that tie but for rounding
cdef double JOB_CELLS = 3e6     # a round of more runs as a job, which Ctrl-C can stop
cdef Py_ssize_t UNCHECKED = 4096  # pairs whose table is not worth a check of the memory limit
cdef uint8_t UNKNOWN = 0


def tune(int rounds):
    """Fix the number of rounds and return the old one, so that tests need no clock."""
    global ROUNDS
    before, ROUNDS = ROUNDS, rounds
    return before


@cython.final
cdef class Renames:
    """The answers of ``rename(old[i], new[j])`` so far.

    ``repair(answer, old, new)`` gives the cost for an answer that is negative or NaN, or raises.
    """

    cdef object rename, repair, memory
    cdef list old, new, types
    cdef vector[double] small
    cdef double* costs     # by i * len(new) + j
    cdef uint8_t* kinds    # likewise: the place of the answer's type in `types`, or UNKNOWN
    cdef uint8_t latest    # the kind of the last answer
    cdef Py_ssize_t width, size, asked
    cdef double ceiling    # no cheapest mapping has a rename so dear: it stands in for infinity
    cdef double most
    cdef bint integral

    def __init__(self, rename, list old not None, list new not None, repair):
        self.rename, self.repair, self.old, self.new, self.types = rename, repair, old, new, [None]
        self.width, self.size, self.integral = len(new), len(old) * len(new), True
        cdef Py_ssize_t k, doubles = self.size + self.size // 8 + 1
        if self.size <= UNCHECKED:
            self.small.resize(doubles)
            self.costs = self.small.data()
        else:
            self.memory = Arena("the table of costs", "use a cost_key")
            self.costs = <double*>(<Arena>self.memory).reserve(8.0 * doubles)
            for k in range(doubles):
                self.costs[k] = 0
        self.kinds = <uint8_t*>(self.costs + self.size)

    cdef int ask(self, Py_ssize_t i, Py_ssize_t j) except -1:
        cdef Py_ssize_t at = i * self.width + j
        if self.kinds[at] != UNKNOWN:
            return 0
        answer = self.rename(self.old[i], self.new[j])
        cdef double cost = answer
        if not cost >= 0:
            cost = self.repair(answer, self.old[i], self.new[j])
        if type(answer) is not self.types[self.latest]:
            self.latest = self.kind_of(type(answer))
        self.costs[at] = cost = min(cost, self.ceiling)
        self.kinds[at] = self.latest
        self.most = max(self.most, cost)
        self.integral = self.integral and cost < 1e15 and <int64_t>cost == cost
        self.asked += 1
        return 0

    cdef int ask_all(self) except -1:
        cdef Py_ssize_t i, j
        for i in range(len(self.old)):
            PyErr_CheckSignals()
            for j in range(self.width):
                self.ask(i, j)
        return 0

    cdef int kind_of(self, kind) except -1:
        cdef int place
        for place in range(len(self.types)):
            if self.types[place] is kind:
                return place
        if len(self.types) < 256:
            self.types.append(kind)
        return len(self.types) - 1


@cython.final
cdef class Operand:
    """One tree. A node's label is its own number, so that it can have costs of its own."""

    cdef int32_t n
    cdef vector[int32_t] labels, sizes, depths, places  # places: in the lists of `Renames`
    cdef vector[double] costs                           # of deleting or inserting each node
    cdef vector[double] cheapest                        # [k]: the sum of the k least costs
    cdef vector[int64_t] offsets                        # of each node's row or column
    cdef bint integral

    cdef int load(self, tuple given, Py_ssize_t stride) except -1:
        cdef int32_t node, child
        cdef list sizes = given[0], costs = given[1], places = given[2]
        if len(costs) != len(sizes) or (places is not None and len(places) != len(sizes)):
            raise ValueError("each node needs one size, one cost and one place")
        self.n, self.integral = len(sizes), True
        self.sizes.resize(self.n)
        self.costs.resize(self.n)
        self.places.resize(self.n)
        self.cheapest.reserve(self.n + 1)
        self.labels.resize(self.n)
        self.offsets.resize(self.n)
        self.depths.resize(self.n)
        for node in range(self.n):
            self.sizes[node], self.costs[node] = sizes[node], costs[node]
        for node in range(self.n - 1, -1, -1):
            self.places[node] = node if places is None else places[node]
            self.labels[node], self.offsets[node] = node, self.places[node] * stride
            self.integral &= floor(self.costs[node]) == self.costs[node]
            child = node - 1
            while child > node - self.sizes[node]:
                self.depths[child] = self.depths[node] + 1
                child -= self.sizes[child]
        self.cheapest = self.costs
        self.cheapest.push_back(0)
        sort(self.cheapest.begin(), self.cheapest.end())
        for node in range(self.n):
            self.cheapest[node + 1] += self.cheapest[node]
        return 0

    cdef Nodes nodes(self) noexcept:
        return Nodes(self.labels.data(), self.sizes.data(), self.n, NULL)


def map_by_asking(tuple a not None, tuple b not None, Renames renames not None):
    """(the textbook's cheapest mapping, its cost, the types of its renames' and all indels' costs)

    A tree is three lists in postorder: the subtrees' sizes, the nodes' finite costs of deletion or
    insertion, and their places in the lists of ``renames``, or None for their own numbers.
    """
    cdef Search search = Search.__new__(Search)
    search.start(a, b, renames)
    search.run()
    cdef int32_t v
    cdef set types = set()
    for v in range(search.a.n):
        if search.mapping.numbers[v] >= 0:
            types.add(renames.types[renames.kinds[search.cell(v, search.mapping.numbers[v])]])
    for cost in <list>a[1] + <list>b[1]:
        types.add(type(cost))
    return search.mapping, search.mapping_cost(), types


@cython.final
cdef class Search:
    cdef Operand a, b
    cdef Renames renames
    cdef Costs costs
    cdef NodeMapping mapping  # of the latest round
    cdef bint unlike          # the shapes alone are too far apart for a band

    cdef int start(self, tuple a, tuple b, Renames renames) except -1:
        self.a, self.b, self.renames = Operand.__new__(Operand), Operand.__new__(Operand), renames
        self.a.load(a, renames.width)
        self.b.load(b, 1)
        renames.ceiling = 2 * (self.a.cheapest.back() + self.b.cheapest.back()) + 1
        self.mapping, self.costs = NodeMapping.__new__(NodeMapping), Costs.__new__(Costs)
        self.costs.model.remove, self.costs.model.insert = self.a.costs.data(), self.b.costs.data()
        self.costs.model.table, self.costs.model.unit = renames.costs, 1
        self.costs.model.table_row = self.a.offsets.data()
        self.costs.model.table_column = self.b.offsets.data()
        return 0

    cdef int run(self) except -1:
        cdef Renames renames = self.renames
        cdef double best = INFINITY, cost, calls = 0, rounds = 0, started, solved
        cdef int64_t n_rounds = 0, candidates = renames.size, known, limit = 0
        cdef bint go_on = ROUNDS != 0
        if ROUNDS < 0:
            go_on = renames.size > FEW_PAIRS
            if go_on:
                started = perf_counter()
                self.ask_diagonal()
                calls = perf_counter() - started
                go_on = self.rounds_may_pay(calls / renames.asked * renames.size)
        while go_on:
            started, known = perf_counter(), renames.asked
            self.solve()
            solved = perf_counter()
            self.ask_mapped()
            if renames.asked == known:
                return 0
            rounds += solved - started
            calls += perf_counter() - solved
            n_rounds += 1
            cost = self.mapping_cost()
            if cost < best:
                best, limit = cost, self.most_deletions(cost)
                candidates = min(self.pairs_within(limit, False), renames.size)
            if ROUNDS < 0:
                go_on = rounds < PATIENCE * candidates * calls / renames.asked
            else:
                go_on = n_rounds < ROUNDS
        if candidates < renames.size:
            self.pairs_within(limit, True)
        else:
            renames.ask_all()
        known = -1
        while renames.asked != known:  # once, unless rounding lets a mapping past the limit
            known = renames.asked
            self.solve()
            self.ask_mapped()
        return 0

    cdef int rounds_may_pay(self, double all_calls) except -1:
        """With a quick callback, only rounds that a band settles do, and so only like shapes."""
        cdef PairSolver solver = self.costs.borrow()
        solver.load(self.a.nodes(), self.b.nodes())
        cdef double full_round = CELL_TIME * solver.cells + PAIR_TIME * self.a.n * self.b.n
        cdef bint pays = PATIENCE * all_calls > 2 * full_round
        if not pays and solver.cells > SMALL_CELLS:
            with nogil:
                pays = solver.try_bands(INFINITY) >= 0
            self.unlike = not pays
        self.costs.give_back(solver)
        return pays

    cdef int solve(self) except -1:
        cdef double cells = 6.0 * self.a.n * self.b.n
        self.costs.model.most_rename = self.renames.most
        self.costs.model.integral = (
            self.renames.integral and self.a.integral and self.b.integral
            and sums_are_exact(self.renames.ceiling, 1)
        )
        self.mapping.start(self.costs, self.a.nodes(), self.b.nodes(), True)
        self.mapping.solver.unlike = self.unlike
        if cells > JOB_CELLS:
            run_once(self.mapping, cells)
        else:
            with nogil:
                self.mapping.solve()
        self.mapping.end(self.costs)
        PyErr_CheckSignals()
        return 0

    cdef inline int64_t cell(self, int32_t v, int32_t w) noexcept:
        return self.a.offsets[v] + self.b.offsets[w]

    cdef int ask_diagonal(self) except -1:
        """Some likely pairs, to learn how long a call takes."""
        cdef int32_t k
        for k in range(1, min(self.a.n, self.b.n) + 1):
            self.renames.ask(self.a.places[self.a.n - k], self.b.places[self.b.n - k])
        return 0

    cdef int ask_mapped(self) except -1:
        cdef int32_t v
        for v in range(self.a.n):
            if self.mapping.numbers[v] >= 0:
                self.renames.ask(self.a.places[v], self.b.places[self.mapping.numbers[v]])
        return 0

    cdef double mapping_cost(self) noexcept:
        """Summed in one order, so that it does not depend on which DP found the mapping."""
        cdef int32_t v, w, following = 0
        cdef double total = 0
        for v in range(self.a.n + 1):
            w = self.mapping.numbers[v] if v < self.a.n else self.b.n
            while following < w:
                total += self.b.costs[following]
                following += 1
            if w < 0:
                total += self.a.costs[v]
            elif v < self.a.n:
                total += self.renames.costs[self.cell(v, w)]
                following += 1
        return total

    cdef int32_t most_deletions(self, double cost) noexcept:
        """In a mapping that costs no more. Its insertions are these, less the surplus of a."""
        cdef int32_t surplus = self.a.n - self.b.n, k = self.a.n
        while k > max(surplus, 0) and (
            self.a.cheapest[k] + self.b.cheapest[k - surplus] > cost * SLACK
        ):
            k -= 1
        return k

    cdef int64_t pairs_within(self, int32_t limit, bint ask) except -1:
        """Count, or ask about, the pairs that a mapping with at most ``limit`` deletions can have.

        A mapping keeps left, right, above and below. So in each of the four, the nodes that v has
        more than w are deleted.
        """
        cdef int32_t v, w, below, above, left, right, surplus = self.a.n - self.b.n
        cdef int64_t count = 0
        for v in range(self.a.n):
            PyErr_CheckSignals()
            for w in range(max(0, v - limit), min(self.b.n, v + limit - surplus + 1)):
                below = self.a.sizes[v] - self.b.sizes[w]
                above = self.a.depths[v] - self.b.depths[w]
                left = v - w - below
                right = surplus - below - above - left
                if max(below, 0) + max(above, 0) + max(left, 0) + max(right, 0) <= limit:
                    count += 1
                    if ask:
                        self.renames.ask(self.a.places[v], self.b.places[w])
        return count
