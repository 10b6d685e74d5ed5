import math
import random
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal
from rapidfuzz import process
from rapidfuzz.distance import Levenshtein
from scipy.spatial.distance import squareform

import treekern as tk
from tests.generate import chain, corpora, edited, items, random_tree, random_trees, star
from tests.measures import ASYMMETRIC, MEASURES, SYMMETRIC
from tests.oracles import edit_distance
from treekern.edit import costs
from treekern.edit.simd import instruction_sets


def expected(X, Y, measure=None):
    return np.array([[edit_distance(a, b, measure) for b in Y] for a in X]).reshape(len(X), len(Y))


def by_dp(X, Y, measure=None):
    """Pair by pair, which the oracle checks, as the reference on trees too large for it."""
    rows, columns = np.indices((len(X), len(Y))).reshape(2, -1)
    return tk.paired(tk.Corpus(X)[rows], tk.Corpus(Y)[columns], measure).reshape(len(X), len(Y))


@pytest.mark.parametrize("name", MEASURES)
@given(a=items(), b=items())
def test_one_pair(name, a, b, planned):
    measure = MEASURES[name]
    assert_allclose(tk.distance(a, b, measure), edit_distance(a, b, measure), rtol=1e-12)


@pytest.mark.parametrize("name", MEASURES)
@given(X=corpora(size=5), Y=corpora(size=4))
def test_every_route(name, X, Y, monkeypatch, small_tiles):
    measure = MEASURES[name]
    rectangle, square = expected(X, Y, measure), expected(X, X, measure)
    n = min(len(X), len(Y))
    for simd in instruction_sets():
        monkeypatch.setenv("TREEKERN_SIMD", simd)
        for workers in (1, 2):
            assert_allclose(tk.cdist(X, Y, measure, workers=workers), rectangle, rtol=1e-12)
            full = tk.cdist(X, X, measure, workers=workers)
            assert_allclose(full, square, rtol=1e-12)
            pairs = tk.paired(X[:n], Y[:n], measure, workers=workers)
            assert_allclose(pairs, rectangle.diagonal(), rtol=1e-12)
            if name in SYMMETRIC:
                assert_array_equal(full, full.T)
                assert_array_equal(tk.pdist(X, measure), full[np.triu_indices(len(X), 1)])


@pytest.mark.parametrize("name", MEASURES)
@given(X=corpora(size=5), Y=corpora(size=4))
def test_a_few_pairs_skip_the_tile_loop(name, X, Y):
    measure = MEASURES[name]
    assert_allclose(tk.cdist(X, Y, measure), expected(X, Y, measure), rtol=1e-12)
    assert_allclose(square := tk.cdist(X, X, measure), expected(X, X, measure), rtol=1e-12)
    if name in SYMMETRIC:
        assert_array_equal(tk.pdist(X, measure), square[np.triu_indices(len(X), 1)])


@pytest.mark.parametrize("name", MEASURES)
def test_full_packs_and_merged_rows(name, simd, workers):
    X = [*random_trees(1, 70, 1, 30), tk.Forest(), tk.Forest(random_trees(2, 3, 2, 9))]
    Y = random_trees(3, 40, 1, 45)
    measure = MEASURES[name]
    assert_allclose(tk.cdist(X, Y, measure, workers=workers), by_dp(X, Y, measure), rtol=1e-12)
    assert_allclose(tk.cdist(X, X, measure, workers=workers), by_dp(X, X, measure), rtol=1e-12)


@pytest.mark.parametrize("labels", ["a", "ab"])
def test_similar_forests_lose_what_they_share_and_keep_their_distance(labels):
    rng = random.Random(0)
    measure = tk.EditDistance(delete=2, insert=1, rename=2)
    for _ in range(400):
        a = random_tree(rng, rng.randint(1, 10), labels)
        b = edited(rng, a, rng.randint(1, 3), labels)
        for pair in [(a, b), (tk.Forest(a.children), tk.Forest(b.children))]:
            assert tk.distance(*pair, measure) == edit_distance(*pair, measure), pair


def test_a_rectangle_split_by_size():
    X, Y = random_trees(12, 260, 1, 9), random_trees(13, 300, 1, 30)
    assert_array_equal(
        tk.cdist(X, Y, ASYMMETRIC["per operation"]), by_dp(X, Y, ASYMMETRIC["per operation"])
    )


def test_threads_never_change_a_bit(simd, small_tiles):
    X = tk.Corpus(random_trees(4, 90, 1, 25))
    results = [tk.pdist(X, SYMMETRIC["real table"], workers=n) for n in (1, 2, 5)]
    assert results[0].tobytes() == results[1].tobytes() == results[2].tobytes()


@pytest.mark.parametrize("size", [126, 127, 128, 129])
def test_sizes_around_the_8_bit_limit(size, simd):
    rng = random.Random(size)
    X = [chain(size), star(size - 1), *(random_tree(rng, size, "a") for _ in range(3))]
    assert_array_equal(tk.cdist(X, X + X), by_dp(X, X + X))


@pytest.mark.parametrize("limit", [2**8, 2**15, 2**16, 2**31, 2**32])
@pytest.mark.parametrize("step", [-1, 0, 1])
def test_costs_around_each_cell_limit(limit, step, simd):
    X = random_trees(5, 6, 8, 8, "ab")
    cost = limit // 16 + step
    measure = tk.EditDistance(cost, cost, cost + 1)
    assert_array_equal(tk.cdist(X, X + X, measure), expected(X, X + X, measure))


@pytest.mark.parametrize("size", [16383, 16384])
def test_sizes_around_the_16_bit_limit(size):
    X = [chain(size // 16), chain(size // 16 - 2), star(size // 16 - 1), star(size // 16 - 3)]
    measure = tk.EditDistance(16, 16, 1)
    assert_array_equal(tk.cdist(X, X + X, measure), 16 * tk.cdist(X, X + X))


@pytest.mark.parametrize("n_labels", [300, 70_000])
def test_labels_that_collide_in_a_narrow_cell(n_labels, simd):
    X = [tk.Tree(k, [tk.Tree(k + 1)]) for k in range(0, n_labels, 2)]
    distances = tk.cdist(X, X[:3] + X[-1:])
    wanted = np.full(distances.shape, 2)
    wanted[[0, 1, 2, -1], range(4)] = 0
    assert_array_equal(distances, wanted)


def test_one_tree_with_more_labels_than_a_cell_holds(simd):
    X = [tk.Tree("r", map(tk.Tree, range(600))), *random_trees(6, 9, 3, 9, range(250, 520))]
    assert_array_equal(squareform(tk.pdist(X)), by_dp(X, X))


def test_a_tree_too_nested_for_the_lanes(simd):
    zigzag = tk.Tree("a")
    for depth in range(1500):
        zigzag = tk.Tree("b", [tk.Tree("a"), zigzag][:: 1 if depth % 2 else -1])
    X = ["{a}", "{b{a}{a}}", "{c}"]
    assert tk.cdist([zigzag], X).tolist() == [[3000, 2998, 3001]]
    assert tk.cdist(X, [zigzag, "{a}"])[:, 0].tolist() == [3000, 2998, 3001]


def test_empty_inputs(simd):
    assert tk.pdist([]).shape == tk.pdist(["{a}"]).shape == tk.paired([], []).shape == (0,)
    assert tk.cdist([], ["{a}"]).shape == (0, 1)
    assert tk.cdist(["{a}"], []).shape == (1, 0)
    assert tk.cdist([tk.Forest()], [tk.Forest(), "{a{b}}"]).tolist() == [[0, 2]]
    assert tk.distance(tk.Forest(), tk.Forest(), SYMMETRIC["normalised"]) == 0


def test_normalising_by_the_larger_size_would_pass_one():
    assert tk.distance("{a{b{c{d}}}}", "{w{x}{y}{z}}") == 6
    assert tk.distance("{a{b{c{d}}}}", "{w{x}{y}{z}}", SYMMETRIC["normalised"]) == 0.75


def test_cutoff():
    assert tk.distance("{a{b}{c}}", "{a}", cutoff=2) == 2
    assert tk.distance("{a{b}{c}}", "{a}", cutoff=1.5) == math.inf
    assert tk.distance("{a{b}{c}{d}}", "{a}", tk.EditDistance(0.1), cutoff=0.3) < 0.31


@pytest.mark.parametrize("name", ASYMMETRIC)
def test_pdist_refuses_asymmetric_costs(name):
    with pytest.raises(ValueError, match="cdist"):
        tk.pdist(["{a{b}}", "{c}"], ASYMMETRIC[name])


@pytest.mark.parametrize("cost", [-1, math.nan, math.inf])
@pytest.mark.parametrize("operation", ["delete", "insert", "rename"])
def test_bad_costs(operation, cost):
    with pytest.raises(ValueError, match="finite and not negative"):
        tk.EditDistance(**{operation: cost})
    with pytest.raises(ValueError, match=rf"finite and not negative, but {operation}\('"):
        tk.distance("{a}", "{b}", tk.EditDistance(**{operation: lambda *labels: cost}))


@pytest.mark.parametrize("answer", [None, "1", [1, 2], 1j])
def test_a_cost_that_is_no_number(answer):
    with pytest.raises(ValueError, match="rename"):
        tk.distance("{a}", "{b}", tk.EditDistance(rename=lambda x, y: answer))


def test_a_sum_of_costs_past_the_float_range(simd):
    measure = tk.EditDistance(1e308, 1e308, 1)
    assert tk.cdist(["{a{b}}"], ["{a{c}}"], measure).tolist() == [[1]]
    with pytest.raises(OverflowError):
        tk.distance("{a{b}{c}}", "{a}", measure)


def test_a_small_vocabulary_is_asked_about_once():
    calls = Counter()

    def counted(name):
        return lambda *labels: calls.update([(name, *labels)]) or len(set(labels))

    X = random_trees(7, 300, 1, 20)
    tk.cdist(X, X, tk.EditDistance(counted("delete"), counted("insert"), counted("rename")))
    assert len(calls) == 3 + 3 + 9
    assert set(calls.values()) == {1}


def test_a_large_vocabulary_gets_no_full_table():
    sizes = []

    def rename(old, new):
        sizes.append(len(old) * len(new))
        assert len(set(old)) == len(old) and len(set(new)) == len(new)
        return np.not_equal.outer(old, new)

    X = tk.Corpus(tk.Tree(k, map(tk.Tree, range(k + 1, k + 10))) for k in range(0, 100_000, 10))
    measure = tk.EditDistance(rename=tk.Vectorized(rename))
    assert_array_equal(tk.cdist(X[:17], X, measure), tk.cdist(X[:17], X))
    assert max(sizes) <= 10**6
    assert sum(sizes) == 170 * 100_000
    sizes.clear()
    assert_array_equal(tk.paired(X[:2000], X[-2000:], measure), np.full(2000, 10))
    assert sum(sizes) == 2000 * 100


@pytest.mark.parametrize("name", [n for n, m in MEASURES.items() if callable(m.rename)])
def test_tables_per_tile(name, simd, workers, monkeypatch, no_small_jobs):
    X, Y, measure = (
        [tk.Forest(), *random_trees(8, 14, 1, 5)],
        random_trees(9, 3, 1, 7),
        MEASURES[name],
    )
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    for rows, columns in ((X, Y), (Y, X), (X, X)):
        found = tk.cdist(rows, columns, measure, workers=workers)
        assert_allclose(found, expected(rows, columns, measure), rtol=1e-12)
    if name in SYMMETRIC:
        assert_array_equal(found, found.T)
        assert_array_equal(tk.pdist(X, measure), found[np.triu_indices(len(X), 1)])
    else:
        with pytest.raises(ValueError, match="cdist"):
            tk.pdist(X, measure, workers=workers)


def test_an_error_in_a_tile_callback_comes_out_unchanged(workers, monkeypatch):
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    with pytest.raises(KeyError, match="c"):
        measure = tk.EditDistance(rename=lambda x, y: {"a": 1, "b": 1}[x])
        tk.pdist(random_trees(10, 20, 1, 5), measure, workers=workers)


def test_rapidfuzz_as_a_vectorised_cost():
    X = random_trees(11, 8, 1, 6, ["tree", "three", "free", "forest"])
    scorer = Levenshtein.distance
    vectorised = tk.Vectorized(lambda old, new: process.cdist(old, new, scorer=scorer))
    found = tk.cdist(X, X, tk.EditDistance(3, 3, vectorised))
    assert_array_equal(found, expected(X, X, tk.EditDistance(3, 3, scorer)))


def test_a_vectorised_cost_of_the_wrong_shape():
    measure = tk.EditDistance(rename=tk.Vectorized(lambda old, new: np.ones((len(new), len(old)))))
    with pytest.raises(ValueError, match="shape"):
        tk.distance("{a{b}}", "{c}", measure)


@pytest.mark.parametrize("name", ["unit", "16-bit", "no renames", "whole by label", "whole table"])
def test_row_vectors_against_the_cython_loops(name, monkeypatch):
    """Rows of many vectors, in both widths of cell."""
    X, Y = (tk.Corpus(random_trees(seed, 150, 1, 170)) for seed in (1, 2))
    found = []
    for simd in instruction_sets():
        monkeypatch.setenv("TREEKERN_SIMD", simd)
        found.append(tk.paired(X, Y, MEASURES[name]))
    assert_array_equal(found[1:], found[:1] * (len(found) - 1))


def test_float32_costs_are_symmetric_but_for_their_rounding():
    costs = np.array([[0, 0.7], [0.7, 0]], np.float32)
    costs[0, 1] = np.nextafter(costs[0, 1], np.float32(1))
    X = [tk.Tree(0), tk.Tree(1)]

    def measure(table):
        return tk.EditDistance(rename=tk.Vectorized(lambda old, new: table[np.ix_(old, new)]))

    assert_allclose(tk.pdist(X, measure(costs)), [0.7], rtol=1e-6)
    with pytest.raises(ValueError, match="symmetric"):
        tk.pdist(X, measure(costs.astype(np.float64)))
