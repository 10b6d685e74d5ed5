import math
import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import chain, corpora, edited, random_tree, random_trees, zigzag
from tests.japanese import sentences
from tests.measures import MEASURES
from treekern import ja
from treekern.edit import costs
from treekern.search import pruned


def check_within(X, Y, measure, share, **options):
    D = tk.cdist(X, X if Y is None else Y, measure)
    radius = float(np.quantile(D, share, method="lower")) if D.size else 1
    wanted = radius * (1 + 1e-12) >= D
    i, j, d = tk.within(X, Y, radius, measure, **options)
    assert_array_equal([i, j], np.nonzero(np.triu(wanted, 1) if Y is None else wanted))
    assert_allclose(d, D[i, j], rtol=1e-12)


def check_nearest(Q, X, measure, k, exclude_self=False, **options):
    sign = -1 if callable(measure) else 1
    D = sign * (tk.gram(Q, X, measure) if sign < 0 else tk.cdist(Q, X, measure))
    if exclude_self:
        np.fill_diagonal(D, math.inf)
    order = np.argsort(D, axis=1, kind="stable")[:, : max(0, min(k, len(X) - exclude_self))]
    values, indices = tk.nearest(Q, X, k, measure, exclude_self, **options)
    assert_allclose(sign * values, np.take_along_axis(D, order, 1), rtol=1e-12)
    assert_allclose(sign * values, np.take_along_axis(D, indices, 1), rtol=1e-12)
    assert all(len(set(row)) == len(row) for row in indices.tolist())
    if np.array_equal(D, D.round()):  # float ties may fall either way
        assert_array_equal(indices, order)


@pytest.mark.parametrize("name", MEASURES)
@given(corpora(size=9), corpora(size=5), st.floats(0, 1), st.integers(1, 4))
def test_small_corpora(name, small_tiles, X, Y, share, k):
    check_within(X, None, MEASURES[name], share, workers=2)
    check_within(X, Y, MEASURES[name], share)
    check_nearest(Y, X, MEASURES[name], k, workers=2)
    check_nearest(X, X, MEASURES[name], k, exclude_self=True)


@pytest.fixture(scope="module")
def families():
    """Clusters of near duplicates, on which the bounds have work to do."""
    rng = random.Random(0)
    trees = [edited(rng, t, rng.randrange(4)) for t in random_trees(1, 40, 2, 60) for _ in range(8)]
    return tk.Corpus(rng.sample(trees, len(trees)))


@pytest.mark.parametrize("name", MEASURES)
def test_families(name, families, workers):
    X, measure = families[: 320 if workers == 1 else 90], MEASURES[name]
    check_within(X, None, measure, 0.015, workers=workers)
    check_within(X[:30], X, measure, 0.02, workers=workers)
    check_nearest(X, X, measure, 3, True, workers=workers)
    check_nearest(X, X[:20], measure, 2, workers=workers)


def test_every_instruction_set_and_several_rounds(simd, families):
    X = tk.Corpus([*families[:100], *random_trees(2, 1200, 1, 14, "abcdefghij")])
    check_within(X, None, None, 0.003)
    check_nearest(X[::3], X, None, 4)
    check_nearest(X, X, None, 4)


@pytest.mark.parametrize("k", [11, 40, 200, 699])
def test_many_neighbours(k, workers):
    X = tk.Corpus(random_trees(3, 700, 1, 9, "abc"))
    check_nearest(X, X, None, k, True, workers=workers)
    check_nearest(X[:9], X, None, k, workers=workers)
    check_nearest(X[::9], X, tk.SubtreeKernel(1), k, workers=workers)


@pytest.mark.parametrize("share", [0.05, 0.3, 1])
@pytest.mark.parametrize("measure", [None, tk.EditDistance(1, 2)])
def test_many_pairs(share, measure, workers):
    X = tk.Corpus(random_trees(3, 700, 1, 19, "abc"))
    check_within(X, None, measure, share, workers=workers)
    check_within(X, X[:200], measure, share, workers=workers)
    check_within(X[:200], X, measure, share, workers=workers)


def test_a_wanted_distance_past_float64_is_an_error():
    X, dear = ["{a}", "{a}", "{a{b}{b}}"], tk.EditDistance(1e308, 1e308)
    with pytest.raises(OverflowError):
        tk.within(X, radius=math.inf, measure=dear)
    with pytest.raises(OverflowError):
        tk.nearest(X, X, 3, dear)


def test_tables_per_tile(families, monkeypatch, small_tiles):
    monkeypatch.setattr(costs, "FULL_TABLE", 0)
    for name in ("real table", "real table, one way"):
        X = families[:25]
        check_within(X, None, MEASURES[name], 0.1)
        check_nearest(X, X, MEASURES[name], 2)


def test_counts_past_the_range_of_a_byte():
    X = [tk.Tree("r", [tk.Tree("a")] * n) for n in (254, 255, 256, 257, 300, 302)]
    X += [tk.Tree("r", [tk.Tree(label)] * n) for label in "bc" for n in (1, 2, 250, 290, 600)]
    for share in (0.1, 0.4, 0.7):
        check_within(X, None, None, share)
    for k in (1, 7, 13):
        check_nearest(X, X, None, k, True)


ROUTES = {  # small inputs take the ways that are meant for large ones
    "bounds alone": {"_FEW_QUERIES": math.inf, "_PRUNABLE": 1},
    "segments": {"_FEW_QUERIES": 0, "_FEW_ITEMS": 0},
    "some strips by the matrix": {"_FEW_QUERIES": 0, "_PRUNABLE": 1},
}
FREE_RENAMES = tk.EditDistance(rename=lambda old, new: (old == "a") != (new == "a"))


@pytest.fixture(params=ROUTES)
def route(request, monkeypatch):
    for name, value in ROUTES[request.param].items():
        monkeypatch.setattr(pruned, name, value)

    def set_budgets(search, *_):
        mixed = request.param == "some strips by the matrix"
        search.budgets = np.where(mixed & (np.arange(len(search.rows)) % 5 < 2), 0, math.inf)

    monkeypatch.setattr(pruned._Search, "set_budgets", set_budgets)


@pytest.mark.parametrize("measure", [*MEASURES.values(), FREE_RENAMES], ids=[*MEASURES, "free"])
def test_each_route(route, measure, families, small_tiles):
    X = families[:70]
    check_within(X, None, measure, 0.03)
    check_within(X[:20], X, measure, 0.03)
    check_within(X, X[:3], measure, 0.2)
    check_nearest(X, X, measure, 3, True)
    check_nearest(X[:20], X, measure, 2)


@pytest.mark.parametrize("labels", ["a", "ab", range(50)])
@pytest.mark.parametrize(
    "measure", [None, tk.EditDistance(2, 1, 1), tk.EditDistance(normalize=True)]
)
def test_small_radii_on_many_items(labels, measure, simd):
    rng = random.Random(4)
    seeds = random_trees(5, 150, 1, 25, labels)
    X = tk.Corpus(edited(rng, tree, rng.randrange(4), labels) for tree in seeds for _ in range(6))
    D = tk.cdist(X, X, measure)
    for radius in np.arange(4) / (30 if measure and measure.normalize else 1):
        wanted = radius * (1 + 1e-12) >= D
        assert_array_equal(tk.within(X, None, radius, measure)[:2], np.nonzero(np.triu(wanted, 1)))
        assert_array_equal(tk.within(X[:99], X, radius, measure)[:2], np.nonzero(wanted[:99]))


def test_many_records_of_one_shape():
    """A quadratic search would take minutes."""
    records = [f"{{{{id{{{k}}}}}{{n{{x{k}}}}}{{m{{y{k}}}}}}}" for k in range(300_000)]
    X = tk.Corpus([*records, records[7]])
    for radius in (0, 2):
        assert_array_equal(tk.within(X, radius=radius), [[7], [300_000], [0]])


def test_a_pair_that_is_not_wanted_is_never_refused():
    """The table of two of these trees would take 160 GB."""
    rng = random.Random(7)
    a, b = random_tree(rng, 200_000), random_tree(rng, 200_000)
    near_a, other = edited(rng, a, 5), random_tree(rng, 200_000, "xyz")
    X = tk.Corpus([b, "{a}", near_a, *random_trees(8, 40, 1, 3), a])
    assert tk.within(X, radius=5)[1][-1] == len(X) - 2
    assert tk.within(X, X[-1:], radius=5)[0].tolist() == [2, len(X) - 1]
    assert tk.nearest(X[1:], X, 2)[1][-1].tolist() == [len(X) - 1, 2]
    assert tk.nearest([a], [other, "{a}"], 1)[1].tolist() == [[1]]


@pytest.mark.parametrize("case", "AD")
@given(st.lists(sentences(), max_size=9), st.floats(0, 1))
def test_sentences(case, small_tiles, texts, share):
    check_within(texts, None, ja.SentenceDistance.case(case), share)
    check_nearest(texts, texts, ja.SentenceDistance.case(case), 2)


@pytest.mark.parametrize("kernel", [tk.SubtreeKernel(1), tk.PartialTreeKernel(normalize=True)])
def test_kernels(kernel, families, workers):
    X = families[:50]
    check_nearest(X, X, kernel, 4, True, workers=workers)
    check_nearest(X[:5], X, kernel, 4, workers=workers)
    check_nearest(X, X[:5], kernel, 9, workers=workers)


def test_threads_never_change_a_bit(families, small_tiles):
    X = families[:100]
    found = [tk.nearest(X, X, 3, MEASURES["float"], workers=n) for n in (1, 2, 4)]
    assert len({values.tobytes() + indices.tobytes() for values, indices in found}) == 1


def test_bad_arguments():
    for call in (
        lambda: tk.within(["{a}"], radius=-1),
        lambda: tk.within(["{a}"], radius=math.nan),
        lambda: tk.nearest(["{a}"], ["{a}"], 0),
        lambda: tk.nearest(["{a}"], ["{a}", "{b}"], exclude_self=True),
    ):
        with pytest.raises(ValueError, match=r"radius|k must|exclude_self"):
            call()


def test_published_join_counts(data):
    X = tk.read(data / "ted-cases/join.trees")
    counts = (data / "ted-cases/join-counts.txt").read_text().split()
    assert [len(tk.within(X, radius=k)[0]) for k in range(1, len(counts) + 1)] == list(
        map(int, counts)
    )


def test_one_huge_item_among_the_columns_of_a_matrix():
    X = random_trees(9, 20, 40, 60)
    huge, normalised = tk.parse("{r" + "{x}" * 1_000_000 + "}"), tk.EditDistance(normalize=True)
    assert_array_equal(tk.nearest(X, [*X, huge], 3, normalised), tk.nearest(X, X, 3, normalised))
    X += [tk.Forest(X * 2), tk.Forest(X * 3)]
    check_nearest(X, X, normalised, 19, True)
    check_nearest(X[::-1], X, None, 19)


@pytest.mark.parametrize("labels", ["xyz", "abc"])
@pytest.mark.parametrize("cheap", [0, 0.001])
def test_a_free_label_leaves_the_other_bounds_in_force(labels, cheap):
    rng, cost = random.Random(10), lambda label: cheap if label == "." else 1
    a, b = (random_tree(rng, 200_000, letters + ".") for letters in ("abc", labels))
    assert len(tk.within([a, b], radius=2, measure=tk.EditDistance(cost, cost))[0]) == 0
    assert tk.nearest([a], [b, a], 1, tk.EditDistance(cost, cost))[1].tolist() == [[1]]


@pytest.mark.parametrize("k", [3, 30])
@pytest.mark.parametrize("place", [0, 150, 300])
def test_neighbours_among_themselves_with_a_tree_too_large_for_the_lanes(k, place):
    X = random_trees(0, 300, 10, 14)
    X.insert(place, chain(1501))
    X = tk.Corpus(X)
    D = tk.cdist(X, X)
    values, indices = tk.nearest(X, X, k)
    assert_array_equal(indices, np.argsort(D, kind="stable")[:, :k])
    assert_array_equal(values, np.sort(D)[:, :k])


def test_a_few_deep_trees_are_planned_so_that_ctrl_c_can_stop_them(monkeypatch):
    plans, run = [], pruned.run
    monkeypatch.setattr(pruned, "run", lambda plan, *rest: plans.append(run(plan, *rest)))
    tk.within([chain(600)], [chain(601)])
    assert not plans
    tk.within([zigzag(600)], [zigzag(602)])
    assert plans


def test_a_similarity_needs_its_radius():
    X, kernel = ["(a b)", "(a c)"], tk.SubsetTreeKernel()
    with pytest.raises(TypeError, match="radius="):
        tk.within(X, measure=kernel)
    assert tk.within(X, radius=-np.inf, measure=kernel)[2].tolist() == [0]
