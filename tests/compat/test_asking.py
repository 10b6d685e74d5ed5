"""Asking a rename callback about few pairs, against asking it about all."""

import math
import random
from collections import Counter

import pytest

import treekern as tk
from tests.generate import random_trees
from tests.oracles import zhang_shasha
from treekern.compat import apted, zss
from treekern.edit import asking

ALL_PAIRS, BY_TIME, NO_LIMIT = 0, -1, 10**6
COSTS = {  # of deleting or inserting, and of renaming
    "unit": ([1], [0, 1, 1]),
    "zeros": ([0, 1, 2], [0, 0, 1, 5]),
    "infinite": ([1, 3], [0, 1, math.inf]),
    "tenths": ([0.1, 0.3, 0.7], [0, 0.1, 0.2, 0.4]),
    "real": ([math.pi, math.e], [0, math.sqrt(2), 1e-9, 7.1]),
    "mixed types": ([1], [0, 1, 1.0, 0.5]),
}


@pytest.fixture
def rounds():
    before = asking.tune(BY_TIME)
    yield asking.tune
    asking.tune(before)


class Drawn(apted.Config):
    def __init__(self, rng, indels, renames, labels="abcd"):
        self.deletes, self.inserts = ({x: rng.choice(indels) for x in labels} for _ in range(2))
        self.renames = {(x, y): rng.choice(renames) for x in labels for y in labels}
        if rng.random() < 0.7:
            self.renames.update({(x, x): 0 for x in labels})
        self.calls = Counter()

    def delete(self, node):
        return self.deletes[node.name]

    def insert(self, node):
        return self.inserts[node.name]

    def rename(self, a, b):
        self.calls[id(a), id(b)] += 1
        return self.renames[a.name, b.name]


class Keyed(Drawn):
    def cost_key(self, node):
        return None if node.name == "a" else node.name


def altered(tree, rng):
    """A copy, with a few leaves dropped or renamed."""
    text = str(tree)
    for _ in range(3):
        leaf = f"{{{rng.choice('abcd')}}}"
        at = text.find(leaf, rng.randint(1, len(text)))
        if at > 0:
            text = text[:at] + rng.choice(["", "{a}", "{b{c}}"]) + text[at + 3 :]
    return text


def pairs(seed, count, least, most):
    rng, trees = random.Random(seed), random_trees(seed, 2 * count, least, most, list("abcd"))
    for a, b in zip(trees[::2], trees[1::2], strict=True):
        yield str(a), rng.choice([str(b), altered(a, rng)])


@pytest.mark.parametrize("costs", COSTS)
@pytest.mark.parametrize("kind", [Drawn, Keyed])
def test_any_number_of_rounds_gives_what_the_full_table_does(rounds, costs, kind):
    rng = random.Random(costs)
    for texts in (*pairs(0, 60, 1, 16), *pairs(1, 6, 60, 150)):
        trees, config = list(map(apted.helpers.Tree.from_text, texts)), kind(rng, *COSTS[costs])
        found = []
        for number in (ALL_PAIRS, 1, 2, 30, BY_TIME):
            rounds(number)
            config.calls.clear()
            solver = apted.APTED(*trees, config)
            found.append((repr(solver.compute_edit_distance()), solver.compute_edit_mapping()))
            assert set(config.calls.values()) == {1}
        assert found[1:] == found[:-1]
        if len(texts[0]) < 50:
            renames = {pair: min(cost, 1e6) for pair, cost in config.renames.items()}
            measure = tk.EditDistance(
                config.deletes.get, config.inserts.get, lambda *pair, table=renames: table[pair]
            )
            wanted = zhang_shasha(*map(tk.parse, texts), measure)
            assert solver.result == pytest.approx(wanted, rel=1e-11)


def table(rows, wrong=()):
    def cell(i, j):
        return zss.Node("wrong" if (i, j) in wrong else f"{i},{j}")

    return zss.Node("table", [zss.Node("tr", [cell(i, j) for j in range(9)]) for i in range(rows)])


@pytest.mark.parametrize(
    ("rows", "number", "most_per_node"),
    [(20, 1, 10), (20, NO_LIMIT, 3), (19, 3, 25), (100, 1, 10)],  # the last runs as a job
)
def test_similar_trees_need_few_calls(rounds, rows, number, most_per_node):
    a, b, calls = table(max(rows, 20)), table(rows, {(2, 3), (7, 0), (11, 8)}), []

    def rename(old, new):
        calls.append(None)
        return int(old != new)

    rounds(number)
    assert zss.simple_distance(a, b, label_dist=rename) == 3 + 10 * (rows == 19)
    assert len(calls) <= (2 + most_per_node) * len(list(a.iter()))


@pytest.mark.parametrize("answer", [-1, math.nan])
@pytest.mark.parametrize("method", ["delete", "insert", "rename"])
def test_a_bad_cost_is_named(method, answer):
    config = type("Bad", (apted.Config,), {method: lambda *_: answer})()
    tree = apted.helpers.Tree("a")
    with pytest.raises(ValueError, match=rf"{method}\({{a}}.* is {answer}"):
        apted.APTED(tree, tree, config).compute_edit_distance()


def exhausted(*_):
    raise StopIteration


@pytest.mark.parametrize("method", ["delete", "insert", "rename", "children", "cost_key"])
def test_a_stop_iteration_in_a_config_reaches_the_caller(method):
    config, tree = type("Bad", (apted.Config,), {method: exhausted})(), apted.helpers.Tree("a")
    config.rename = exhausted if method == "rename" else lambda *_: 1
    with pytest.raises(StopIteration):
        apted.APTED(tree, tree, config).compute_edit_distance()


def test_a_stop_iteration_in_get_label_reaches_the_caller():
    with pytest.raises(StopIteration):
        zss.simple_distance(table(1), table(1), get_label=exhausted)


def test_lists_of_unequal_length_are_refused():
    renames = asking.Renames(max, [0], [0], None)
    with pytest.raises(ValueError, match="each node needs"):
        asking.map_by_asking(([1], [], None), ([1], [1], None), renames)


def test_a_callback_may_compare_trees_itself():
    def inner(old, new):
        return zss.simple_distance(table(len(old)), table(len(new)), label_dist=str.__ne__)

    a, b = (zss.Node("x", [zss.Node(label) for label in "xxxxx"]) for _ in range(2))
    b.children[2].label = "xx"
    assert zss.simple_distance(a, b, label_dist=inner) == 10


def test_whole_costs_of_very_different_sizes_stay_exact(rounds):
    rng = random.Random(0)
    for texts in pairs(2, 60, 1, 12):
        config = Drawn(rng, [1, 10**13], [0, 1, 2])
        measure = tk.EditDistance(
            config.deletes.get, config.inserts.get, lambda *pair, c=config: c.renames[pair]
        )
        wanted = zhang_shasha(*map(tk.parse, texts), measure)
        for number in (ALL_PAIRS, NO_LIMIT):
            rounds(number)
            solver = apted.APTED(*map(apted.helpers.Tree.from_text, texts), config)
            assert solver.compute_edit_distance() == wanted
