"""The algorithms for one large pair. `tuned` makes small trees take each of them."""

import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import chain, edited, items, random_tree, random_trees, zigzag
from tests.measures import MEASURES
from tests.oracles import edit_distance, zhang_shasha


@settings(max_examples=300)
@given(items(most=12), items(most=12), st.sampled_from(list(MEASURES.values())))
def test_against_the_literal_recurrence(tuned, a, b, measure):
    assert_allclose(tk.distance(a, b, measure), edit_distance(a, b, measure), rtol=1e-12)


@settings(max_examples=300)
@given(items(most=12), items(most=12), st.sampled_from(list(MEASURES.values())), st.floats(0, 2))
def test_cutoffs(tuned, a, b, measure, share):
    wanted = edit_distance(a, b, measure)
    assert_allclose(tk.distance(a, b, measure, cutoff=wanted), wanted, rtol=1e-12)
    if abs(share - 1) > 1e-9 and wanted:
        found = tk.distance(a, b, measure, cutoff=share * wanted)
        assert_allclose(found, wanted if share > 1 else math.inf, rtol=1e-12)


@pytest.fixture(scope="module")
def middling():
    rng, cases = random.Random(0), []
    for k, measure in enumerate(MEASURES.values()):
        a = zigzag(41, "abc") if k % 4 == 0 else random_tree(rng, rng.randint(20, 50))
        b = edited(rng, a, k % 7) if k % 2 else random_tree(rng, rng.randint(17, 50))
        if not measure.normalize:
            cases.append((a, b, measure, zhang_shasha(a, b, measure)))
    return cases


def test_against_the_textbook(tuned, middling):
    for a, b, measure, wanted in middling:
        assert_allclose(tk.distance(a, b, measure), wanted, rtol=1e-12)
        assert_allclose(tk.edit_script(a, b, measure).cost, wanted, rtol=1e-12)


@pytest.mark.parametrize("labels", ["a", "ab", "abcdefgh"])
@pytest.mark.parametrize("measure", [None, tk.EditDistance(1, 2, 0.3), tk.EditDistance(1, 1, 5)])
def test_many_similar_pairs_against_the_lanes(tuned, labels, measure):
    rng = random.Random(1)
    shapes = [zigzag(41, labels), zigzag(41, labels, (1,)), *random_trees(2, 8, 5, 40, labels)]
    for tree in shapes:
        X = [edited(rng, tree, rng.randint(0, 6), labels) for _ in range(9)]
        wanted = tk.cdist(X[:3], X, measure)
        assert_allclose([[tk.distance(a, b, measure) for b in X] for a in X[:3]], wanted, 1e-12)
        for b, value in zip(X, wanted[0], strict=True):
            assert tk.distance(X[0], b, measure, cutoff=value) == pytest.approx(value)


def test_the_pair_that_topdiff_gets_wrong(tuned):
    a = "{root{amod}{punct}}"
    b = "{root{nsubj{advmod}}{det}{amod{conj{cc}}}{acl{obl{case}{det}}}{punct}}"
    assert tk.distance(a, b) == tk.distance(a, b, cutoff=9) == tk.distance(b, a, cutoff=10) == 9


@pytest.mark.parametrize("measure", [None, tk.EditDistance(999, 999, 1000), MEASURES["float"]])
def test_threads_on_one_pair(measure, small_tiles):
    for a, b in [
        [tk.Forest(random_trees(k, 30, 30, 45)) for k in (0, 1)],
        (zigzag(301, "ab"), zigzag(331, "bc")),
    ]:
        a = tk.Forest([a, chain(1000)])  # past the size that skips the job machinery
        alone = tk.distance(a, b, measure, workers=1)
        assert tk.distance(a, b, measure, workers=3) == alone
        assert tk.distance(b, a, measure, workers=2) == pytest.approx(alone, rel=1e-12)


def test_large_pairs_agree_with_the_lanes():
    X = [tk.Forest(random_trees(seed, 30, 30, 45)) for seed in range(5)]
    assert_array_equal(tk.cdist(X[:1], X)[0], [tk.distance(X[0], b, workers=2) for b in X])


def test_a_matrix_of_mixed_shapes(simd):
    shapes = [zigzag(301, "ab", sides) for sides in ((0, 1), (0,), (1,), (0, 0, 1))]
    X = [*shapes, *random_trees(5, 6, 2, 200)]
    assert_array_equal(tk.cdist(X, X), [[tk.distance(a, b) for b in X] for a in X])


@pytest.mark.parametrize("shape", ["random", "zigzag"])
def test_two_trees_of_100_000_nodes(shape):
    rng = random.Random(6)
    a = zigzag(100_000, "abc") if shape == "zigzag" else random_tree(rng, 100_000)
    b = edited(rng, a, 10)
    script = tk.edit_script(a, b)
    assert 0 < tk.distance(a, b) == script.cost == len(script.operations) <= 10
    assert script.apply(a) == b
    assert tk.distance(a, b, cutoff=script.cost - 1) == math.inf


def test_a_pair_that_cannot_fit_is_refused():
    a, b = (tk.parse(f"{{{label}" * 10**6 + "}" * 10**6) for label in "ab")
    with pytest.raises(MemoryError, match="needs 4,000,008,000,004 bytes"):
        tk.distance(a, b)
    assert tk.distance(a, b, cutoff=100) == math.inf


def test_published_shapes(data):
    rows = (line.split() for line in (data / "trees/shapes/expected.tsv").read_text().splitlines())
    for name, wanted in list(rows)[1:]:
        assert tk.distance(*tk.read(data / "trees/shapes" / name)) == int(wanted)
