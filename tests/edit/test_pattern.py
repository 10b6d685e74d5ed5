"""The pattern distance on every route, against its definition."""

import pickle
import random
from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
import treekern.dask
from tests.generate import chain, corpora, items, random_trees
from tests.measures import MEASURES
from tests.oracles import forest_distance, node_costs, nodes
from treekern.edit import costs
from treekern.edit.simd import instruction_sets
from treekern.search import patterns
from treekern.sklearn import DistanceTransformer

WILD = ("a", "b", "c", tk.ANY)


def for_patterns(measure):
    delete = measure.delete
    if callable(delete):
        return tk.PatternDistance(
            lambda x: 2 if x is tk.ANY else delete(x), measure.insert, measure.rename
        )
    return tk.PatternDistance(delete, measure.insert, measure.rename)


LIKE_OTHERS = "normalised", "decimal", "past 32 bits", "whole table", "real table"
PATTERNS = {name: for_patterns(m) for name, m in MEASURES.items() if name not in LIKE_OTHERS}
PATTERNS["free insertions"] = tk.PatternDistance(insert=0)
PATTERNS["vectorized"] = tk.PatternDistance(
    rename=tk.Vectorized(
        lambda old, new: abs(np.subtract.outer(*([*map(ord, x)] for x in (old, new))))
    )
)


def prunings(node):
    for parts in product(*([None, *prunings(child)] for child in node.children)):
        yield tk.Tree(node.label, [part for part in parts if part is not None])


def by_definition(pattern, tree, measure):
    delete, insert, rename = node_costs(measure)

    def wild(v, w):
        return 0 if v.label is tk.ANY else rename(v, w)

    parts = {part for node in nodes(tree) for part in prunings(node)} or {tree}
    return min(forest_distance(pattern, part, delete, insert, wild) for part in parts)


def pair_by_pair(P, X, measure):
    rows, columns = np.indices((len(P), len(X))).reshape(2, -1)
    return tk.paired(tk.Corpus(P)[rows], tk.Corpus(X)[columns], measure).reshape(len(P), len(X))


@pytest.mark.parametrize("name", PATTERNS)
@given(pattern=items(WILD, 5), tree=items())
def test_one_pair_and_its_script(name, pattern, tree, planned):
    measure = PATTERNS[name]
    expected = by_definition(pattern, tree, measure)
    assert_allclose(tk.distance(pattern, tree, measure), expected, rtol=1e-12)
    script = tk.edit_script(pattern, tree, measure)
    assert_allclose(script.cost, expected, rtol=1e-12)
    part = script.apply(pattern)
    assert not len(tree) or part in {p for node in nodes(tree) for p in prunings(node)}
    old, new = nodes(pattern), nodes(tree)
    renamed = {operation.source for operation in script.operations}
    assert all(old[v].label == new[w].label for v, w in script.mapping if v not in renamed)


@pytest.mark.parametrize("name", PATTERNS)
@given(P=corpora(WILD, 4, size=3), X=corpora(most=7, size=4))
def test_matrices(name, P, X, monkeypatch, small_tiles):
    measure = PATTERNS[name]
    expected = np.reshape([by_definition(p, t, measure) for p in P for t in X], (len(P), len(X)))
    for simd in instruction_sets():
        monkeypatch.setenv("TREEKERN_SIMD", simd)
        assert_allclose(tk.cdist(P, X, measure, workers=2), expected, rtol=1e-12)


@pytest.mark.parametrize("name", PATTERNS)
def test_full_packs(name, simd):
    P, X, measure = random_trees(1, 30, 1, 12, WILD), random_trees(2, 150, 1, 60), PATTERNS[name]
    expected = pair_by_pair(P, X, measure)
    assert_allclose(tk.cdist(P, X, measure), expected, rtol=1e-12)
    assert_allclose(tk.Index(X, measure).compare(P[:3]), expected[:3], rtol=1e-12)


def test_a_table_for_each_tile(monkeypatch, small_tiles):
    P, X, measure = (
        random_trees(1, 9, 1, 6, WILD),
        random_trees(2, 20, 1, 20),
        PATTERNS["vectorized"],
    )
    expected = tk.cdist(P, X, measure)
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    assert_array_equal(tk.cdist(P, X, measure), expected)


@pytest.mark.parametrize("radius", [0, 1, 2.5])
@pytest.mark.parametrize(
    "measure",
    [tk.PatternDistance(), tk.PatternDistance(0.5, 0, 2), tk.PatternDistance(lambda x: 1, 2, 0.7)],
)
def test_search_by_rare_labels(measure, radius, monkeypatch):
    monkeypatch.setattr(patterns, "_MOST_PAIRS", 20)
    labels = [*"aaaaaaaabbbb" * 100, *range(1000)]
    X, rng = tk.Corpus(random_trees(0, 400, 1, 12, labels)), random.Random(0)
    P = [rng.choice(nodes(tree)) for tree in X[:60]] + random_trees(1, 9, 1, 3, ["new", tk.ANY])
    D = tk.cdist(P, X, measure)
    i, j, values = tk.Index(X, measure).within(P, radius)
    assert_array_equal((i, j), np.nonzero(radius >= D))
    assert_array_equal(values, D[radius >= D])


def test_a_rare_label_spares_the_matrix(monkeypatch):
    monkeypatch.setattr(patterns, "select_within", None)
    index = tk.Index(["{a{b}}"] * 99 + ["{x{a{rare}{b}}}"], tk.PatternDistance())
    assert index.within(["{a{rare}}"], 0)[1].tolist() == [99]


def test_other_ways_in(tmp_path):
    P, X, measure = random_trees(1, 5, 1, 4, WILD), random_trees(2, 40, 1, 20), tk.PatternDistance()
    D = tk.cdist(P, X, measure)
    assert_array_equal(tk.nearest(P, X, 3, measure)[1], np.argsort(D, kind="stable")[:, :3])
    assert_array_equal(tk.cdist(P, X, measure, out=tmp_path / "d.npy"), D)
    assert_array_equal(treekern.dask.cdist(P, X, measure, chunks=16).compute(), D)
    assert_array_equal(DistanceTransformer(measure).fit(X).transform(P), D)
    assert_array_equal(tk.cdist(*pickle.loads(pickle.dumps((P, X, measure)))), D)
    assert_array_equal(tk.cdist(X := tk.Corpus(X), X, measure), pair_by_pair(X, X, measure))


def test_a_large_tree():
    tree = tk.Tree("r", [chain(30_000), tk.parse("{x{y}{b}{z}}")])
    assert tk.edit_script("{x{y}{z}}", tree, tk.PatternDistance()).mapping == [
        (0, 30_001),
        (1, 30_002),
        (2, 30_004),
    ]


def test_what_is_refused():
    with pytest.raises(ValueError, match="pattern"):
        tk.pdist(["{a}", "{b}"], tk.PatternDistance())
    with pytest.raises(ValueError, match="both patterns and trees"):
        tk.within(["{a}", "{b}"], measure=tk.PatternDistance())
    with pytest.raises(ValueError, match="insert"):
        replace(tk.PatternDistance(), insert=-1)
    with pytest.raises(MemoryError, match="pattern"):
        tk.distance(long := chain(300_000), long, tk.PatternDistance())
