import math
import pickle
import random
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment
from scipy.spatial.distance import squareform

import treekern as tk
from tests.edit.unordered.oracles import allowed, by_definition, by_path, by_recurrence
from tests.generate import chain, edited, items, random_trees
from tests.measures import MEASURES, SYMMETRIC
from treekern.edit import costs
from treekern.edit.unordered import packs, planner
from treekern.engine import run

UNIT = tk.UnorderedDistance()
ORDERS = {"no order": None, "some order": {"a", "b"}.__contains__}


def is_a(label):
    return label == "a"


def unordered(name, ordered=None):
    edits = MEASURES[name]
    return tk.UnorderedDistance(edits.delete, edits.insert, edits.rename, edits.normalize, ordered)


def close(wanted, margin=1e-14):
    return pytest.approx(wanted, rel=1e-12, abs=margin)


def shuffled(rng, tree):
    children = [shuffled(rng, child) for child in tree.children]
    return tk.Tree(tree.label, rng.sample(children, len(children)), tree.weight)


def without_order(item):
    return sorted(
        (tree.label, tree.weight or 0, without_order(tk.Forest(tree.children)))
        for tree in item.trees
    )


def bushes(seed, count, most_children=13):
    rng, twigs = random.Random(seed), random_trees(seed, 40, 1, 4)
    return [
        tk.Tree(rng.choice("abc"), rng.choices(twigs, k=rng.randint(0, most_children)))
        for _ in range(count)
    ]


@pytest.fixture
def many_tiles(monkeypatch, no_small_jobs):
    monkeypatch.setattr(run, "_SMALL_JOB", 0)
    monkeypatch.setattr(planner, "_STRIP_ITEMS", 5)
    monkeypatch.setattr(planner, "_PANEL_ITEMS", 7)


@pytest.fixture(params=[0, math.inf], ids=["assignment", "subsets"])
def matcher(request):
    before = packs.tune(request.param)
    yield
    packs.tune(before)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("name", MEASURES)
class TestValues:
    @given(items(most=6), items(most=5))
    def test_definition(self, name, order, a, b):
        measure = unordered(name, ORDERS[order])
        assert tk.distance(a, b, measure) == close(by_definition(a, b, measure))

    def test_tiles(self, name, order, many_tiles):
        measure = unordered(name, ORDERS[order])
        X = [
            *random_trees(1, 6, 1, 16),
            *bushes(1, 2, 6),
            tk.Forest([]),
            tk.Forest(bushes(2, 2, 3)),
        ]
        X.append(shuffled(random.Random(0), X[0]))
        wanted = np.array([[by_recurrence(a, b, measure) for b in X] for a in X])
        assert tk.cdist(X, X, measure, workers=2) == close(wanted)
        assert tk.Index(X, measure).compare(X[:3]) == close(wanted[:3])
        assert tk.paired(X, X[::-1], measure) == close(wanted[:, ::-1].diagonal())
        if name in SYMMETRIC:
            assert tk.pdist(X, measure) == close(squareform(wanted, checks=False))

    @given(items(most=14, weights=[None, 2.0]), items(most=14, weights=[None, 2.0]))
    def test_script(self, name, order, a, b):
        measure = replace(unordered(name, ORDERS[order]), normalize=False)
        script = tk.edit_script(a, b, measure)
        assert script.cost == close(tk.distance(a, b, measure))
        assert math.fsum(operation.cost for operation in script.operations) == close(script.cost)
        assert without_order(script.apply(a)) == without_order(b)
        first, second = by_path(a), by_path(b)
        pairs = [(list(first)[v], list(second)[w]) for v, w in script.mapping]
        assert allowed(pairs, first, second, measure.ordered)
        for operation in script.operations:
            if operation.target is not None:
                assert operation.new == list(second.values())[operation.target].label


@pytest.mark.parametrize("name", ["unit", "per operation", "real table"])
def test_each_way_of_matching_children(name, matcher, no_small_jobs):
    measure, X, Y = unordered(name, is_a), bushes(3, 4), bushes(4, 40)
    wanted = np.array([[by_recurrence(a, b, measure) for b in Y] for a in X])
    assert tk.cdist(X, Y, measure) == close(wanted)


@given(st.integers(0, 999), st.integers(1, 60), st.integers(1, 60), st.sampled_from([2, 9, 10**6]))
def test_wide_nodes_against_scipy(seed, n, m, levels):
    table = np.random.default_rng(seed).integers(0, levels, (n, m)) * math.pi / 2 / levels
    measure = tk.UnorderedDistance(
        rename=lambda x, y: 9 * (x != y) if min(x, y) < 0 else table[x, y]
    )
    a, b = (tk.Tree(-1, map(tk.Tree, range(count))) for count in (n, m))
    wanted = table[linear_sum_assignment(table)].sum() + abs(n - m)
    assert tk.distance(a, b, measure) == close(wanted)
    assert tk.edit_script(a, b, measure).cost == close(wanted)


@pytest.mark.parametrize("name", ["unit", "real table"])
def test_edist_agrees(name):
    uted, measure = pytest.importorskip("edist.uted").uted, unordered(name)
    X = random_trees(5, 20, 1, 40) + bushes(5, 6)

    def lists(tree):
        paths = list(by_path(tree))
        children = [[k for k, path in enumerate(paths) if path[:-1] == up] for up in paths]
        return [node.label for node in tree.preorder()], children

    def delta(x, y):
        return measure.delete(x or y) if None in (x, y) else measure.rename(x, y)

    inputs, delta = list(map(lists, X)), None if name == "unit" else delta
    wanted = np.array([[uted(*a, *b, delta) for b in inputs] for a in inputs])
    assert tk.cdist(X, X, measure) == close(wanted, 1e-12)


def test_labels_that_one_side_lacks(many_tiles):
    X = random_trees(6, 14, 5, 25, [f"{kind}{k}" for kind in "ab" for k in range(30)])
    measure = tk.UnorderedDistance(1, 2, 2, ordered=lambda label: label[0] == "a")
    assert tk.cdist(X, X, measure).tolist() == [
        [by_recurrence(a, b, measure) for b in X] for a in X
    ]
    index = tk.Index(X[:5], measure)
    for query in X[5:]:  # whose new labels take the same ids in turn
        assert index.compare([query])[0].tolist() == [measure.pair(query, b) for b in X[:5]]


@pytest.mark.parametrize("name", ["real table", "whole table", "equal labels cost"])
def test_a_table_for_each_tile(name, many_tiles, monkeypatch):
    measure, X = unordered(name), random_trees(7, 12, 1, 12)
    wanted = tk.cdist(X, X, measure)
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    assert tk.cdist(X, X, measure) == close(wanted)
    assert tk.edit_script(X[0], X[1], measure).cost == close(wanted[0, 1])


def test_float_costs_keep_their_digits(planned):
    (a,) = random_trees(8, 1, 200, 200)
    measure = tk.UnorderedDistance(math.e, math.e, math.pi * 1e-9)
    b = shuffled(random.Random(0), a)
    assert tk.cdist([a], [b, tk.Tree("new", b.children)], measure).tolist() == [[0, math.pi * 1e-9]]


@pytest.mark.parametrize("radius", [0, 0.1, 2, 5])
@pytest.mark.parametrize("name", MEASURES)
def test_search(name, radius, many_tiles):
    rng, measure = random.Random(9), unordered(name, is_a)
    X = random_trees(9, 12, 1, 70)
    X += [shuffled(rng, edited(rng, tree, rng.randrange(3))) for tree in X]
    full = tk.cdist(X, X, measure)
    near = full <= radius * (1 + 1e-12)
    for queries, wanted in [(X, near), (None, np.triu(near, 1))]:
        i, j, values = tk.Index(X, measure).within(queries, radius)
        assert np.array_equal(np.argwhere(wanted), np.c_[i, j])
        assert values == close(full[i, j])
    assert tk.nearest(X, X, 3, measure)[0] == close(np.sort(full)[:, :3])


def test_deep_trees():
    deep = chain(100_000)
    assert tk.distance(deep, chain(5, "b"), UNIT) == tk.distance(chain(5, "b"), deep, UNIT) == 1e5
    assert len(tk.edit_script(chain(3), deep, UNIT).apply(chain(3))) == 100_000


def test_a_large_tree_among_small_ones():
    assert tk.pdist([chain(300_000), "{a}", "{b}"], UNIT).tolist() == [299_999, 300_000, 1]


def test_gains_past_16_bits():
    measure = tk.UnorderedDistance(100, 100, 150)
    for size in (162, 163, 164, 400):
        assert tk.distance(chain(size), tk.Tree("b", [chain(size - 1)]), measure) == 150


def test_a_thousand_records():
    rng = random.Random(0)
    records = [{"id": k, "name": f"n{k}", "tags": [k % 3, k % 7]} for k in range(1000)]
    changed = [*rng.sample(records[1:], 999), records[0] | {"name": "other"}]
    script = tk.edit_script(tk.from_json(records), tk.from_json(changed), UNIT)
    assert [(op.old, op.new) for op in script.operations] == [('"n0"', '"other"')]


def test_files_pickles_dask_and_scikit_learn(tmp_path):
    measure, X = tk.UnorderedDistance(ordered=is_a), random_trees(10, 70, 1, 20)
    wanted = tk.cdist(X, X, measure)
    assert np.array_equal(tk.pdist(X, measure, out=tmp_path / "d.npy"), squareform(wanted))
    script = tk.edit_script(X[0], X[1], UNIT)
    for value in (UNIT, measure, script):
        assert pickle.loads(pickle.dumps(value)) == value
    assert np.array_equal(pickle.loads(pickle.dumps(tk.Index(X, measure))).compare(X), wanted)
    on_dask = pytest.importorskip("treekern.dask").cdist(X, X, measure, chunks=30)
    assert np.array_equal(on_dask.compute(), wanted)
    model = pytest.importorskip("treekern.sklearn").DistanceTransformer(UNIT)
    assert np.array_equal(model.set_params(measure__ordered=is_a).fit_transform(X), wanted)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"delete": -1}, ValueError, "delete cost"),
        ({"rename": "1"}, TypeError, "rename cost"),
        ({"insert": tk.Vectorized(max)}, TypeError, "only rename"),
        ({"ordered": True}, TypeError, "ordered must be a function"),
        ({"ordered": {"[]"}}, TypeError, "ordered must be a function"),
    ],
)
def test_bad_parameters(options, error, message):
    with pytest.raises(error, match=message):
        tk.UnorderedDistance(**options)


def test_bad_jobs(planned):
    with pytest.raises(ValueError, match="deleting costs 2"):
        tk.pdist(["{a}", "{b}"], tk.UnorderedDistance(delete=2))
    for call in (tk.distance, tk.edit_script):
        with pytest.raises(OverflowError):
            call("{a{b}}", "{c}", tk.UnorderedDistance(1e308, 1e308))


def test_a_pair_too_large_for_memory(monkeypatch):
    monkeypatch.setattr("treekern._util.memory.memory_limit", lambda: 1 << 26)
    a, b = (tk.Tree(root, map(tk.Tree, range(8000))) for root in "ab")
    for call in (tk.distance, tk.edit_script):
        with pytest.raises(MemoryError, match="unordered distance's table needs"):
            call(a, b, UNIT)


@pytest.mark.skipif(sys.platform == "win32", reason="needs an interval timer")
@pytest.mark.parametrize("tree", ["chain(1_000_000, label)", "star(1_000_000, label)"])
def test_ctrl_c_stops_a_pair_that_would_take_hours(python, tree):
    code = f"""
        import signal
        X, Y = (tk.Corpus([{tree}]) for label in "ab")
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        signal.setitimer(signal.ITIMER_REAL, 0.5)
        try:
            tk.paired(X, Y, tk.UnorderedDistance())
        except KeyboardInterrupt:
            print("stopped")
    """
    assert python(code) == "stopped\n"
