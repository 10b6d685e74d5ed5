"""The default comparison of authors, their habits, and attribution, on invented authors."""

import pickle
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

import treekern as tk
from tests.japanese import sentence
from treekern import ja, plot
from treekern.ja.habits import _constructions, _tree
from treekern.ja.lengths import length_class, matched_samples
from treekern.ja.marker_model import solve_ridge

PARTICLES = ["は", "が", "を", "に", "で", "と"]
STYLES = {"wa": [5, 1, 3, 1, 1, 1], "ga": [1, 5, 1, 3, 1, 1], "de": [1, 1, 1, 1, 5, 3]}


def write(style, n, mean_length=5, seed=0, nouns="犬猫鳥魚山川海空"):
    """Sentences whose particles follow the style, however long they are."""
    rng, shares = np.random.default_rng(seed), np.array(STYLES[style]) / 12
    return [
        sentence(
            *((nouns[rng.integers(len(nouns))], PARTICLES[p], length) for p in particles),
            ("見る", "", -1, "動詞"),
        )
        for length in (1 + rng.poisson(mean_length - 2, n)).tolist()
        for particles in [rng.choice(6, length, p=shares)]
    ]


@pytest.fixture(scope="module")
def known():
    return {style: write(style, 300, seed=k) for k, style in enumerate(STYLES)}


@pytest.fixture(scope="module")
def ranker(known):
    return ja.AuthorRanker(known)


@pytest.fixture(scope="module")
def short_and_long():
    pairs = [(style, length) for style in STYLES for length in (4, 8)]
    return {f"{s}{n}": write(s, 500, n, seed) for seed, (s, n) in enumerate(pairs)}


def nearest(distances):
    return (distances + np.diag([np.inf] * len(distances))).argmin(axis=1).tolist()


def check_style_and_not_length(authors):
    """Neighbours in the mapping are one author's short and long sentences."""
    distances, partners = ja.compare_styles(authors).distances, np.arange(len(authors)) ^ 1
    assert nearest(distances) == partners.tolist()
    assert nearest(-ja.compare_authors(authors).raw) != partners.tolist()
    samples = matched_samples([[s] for s in authors.values()], 5000, np.random.default_rng(0))
    matched = ja.compare_styles(dict(zip(authors, samples, strict=True))).distances
    pairs = np.triu_indices(len(authors), 1)
    assert np.corrcoef(distances[pairs], matched[pairs])[0, 1] > 0.9


def test_the_distance_follows_style_and_not_length(short_and_long):
    check_style_and_not_length(short_and_long)


def test_so_it_does_for_real_authors(data):
    rng, halves = np.random.default_rng(0), {}
    for author, files in ja.works.find_works(data / "ja/aozora").items():
        sentences = [s for file in files[1:12:2] for s in ja.works.read_work(file)[:400]]
        short = [rng.random() < 1 / (1 + (len(s.chunks) / 7) ** 2) for s in sentences]
        for half in (True, False):
            halves[f"{author}{half}"] = [s for k, s in enumerate(sentences) if short[k] == half]
    check_style_and_not_length(halves)


def test_a_small_sample_is_not_far_for_being_small(known):
    small = [ja.compare_styles(known | {"": write("wa", 30, seed=k)}) for k in range(10, 20)]
    distances = np.mean([table.distances[3] for table in small], axis=0)
    assert distances[0] < 0.2 * distances[1]


def test_noise_is_taken_out_of_sentences_that_weigh_much(known):
    tiny = [ja.compare_styles(known | {"": write("wa", 3, seed=k)}) for k in range(10, 30)]
    assert np.median([table.distances[3, 0] for table in tiny]) < 0.3


def test_matched_samples_have_the_same_lengths(short_and_long):
    a, b, *rest = short_and_long.values()
    samples = matched_samples([[a], [b], rest], 100, np.random.default_rng(0))
    first, *others = ([length_class(s) for s in sample] for sample in samples)
    assert len(first) == 100
    assert others == [first, first]


def test_constructions_are_the_patterns_that_a_tree_holds():
    rng, cases = np.random.default_rng(0), []
    for n in rng.integers(3, 9, 40).tolist():
        heads = [*(int(rng.integers(k + 1, n)) for k in range(n - 1)), -1]
        cases.append([("犬", PARTICLES[rng.integers(2)], head) for head in heads])

    def tree(chunks, k):
        below = [tree(chunks, d) for d, chunk in enumerate(chunks) if chunk[2] == k]
        return tk.Tree("n" + chunks[k][1], below)

    held = [_constructions(sentence(*chunks)) for chunks in cases]
    shapes = list({shape: None for own in held for shape in own})
    trees = [tree(chunks, len(chunks) - 1) for chunks in cases]
    holds = tk.cdist(list(map(_tree, shapes)), trees, tk.PatternDistance()) == 0
    assert holds.tolist() == [[shape in own for own in held] for shape in shapes]


def test_habits_follow_style_and_not_length(short_and_long):
    habits = ja.Habits(short_and_long)
    best = habits.shared("de4", "de8")[0]
    assert "nで" in str(best)
    assert len(list(best.tree.preorder())) > 2
    assert best.sample >= min(best.counts.values()) > best.others
    assert best.example in {s.text for s in short_and_long["de4"]}
    assert not ja.Habits({name: short_and_long[name] for name in ("wa4", "wa8")}).typical("wa8")


def test_ridge_by_conjugate_gradients():
    rng = np.random.default_rng(0)
    rows, targets, ridge = rng.random((30, 50)), rng.normal(size=(30, 3)), 1 + rng.random(30)
    wanted = np.linalg.solve(rows @ rows.T + 1 + np.diag(ridge), targets)
    assert_allclose(solve_ridge(sparse.csr_matrix(rows), targets, ridge), wanted, atol=0.01)


@pytest.mark.parametrize("style", STYLES)
def test_known_authors_are_named(ranker, style):
    named = [ranker.attribute(write(style, 30, seed=k)).author for k in range(10, 20)]
    assert set(named) <= {style, None}
    assert named.count(style) >= 7
    assert ranker.attribute(write(style, 250, seed=9)).ranking[0][0] == style


def test_doubts(ranker):
    blend = [
        s for three in zip(*(write(s, 10, seed=9) for s in STYLES), strict=True) for s in three
    ]
    foreign = write("wa", 30, seed=9, nouns="鉄銅金銀")
    for text, doubt in (("はい。" * 99, "too short"), (blend, "like none"), (foreign, "like none")):
        found = ranker.attribute(text)
        assert (found.author, found.doubt) == (None, doubt)
        with pytest.warns(UserWarning, match=doubt):
            assert ranker.rank(text) == found.ranking
    little = ja.AuthorRanker({style: write(style, 8) for style in STYLES})
    assert little.attribute(write("wa", 30)).doubt == "unchecked"


def test_authors_with_the_same_works_tie(known):
    twins = ja.AuthorRanker(known | {"twin": known["wa"]})
    found = twins.attribute(known["wa"][:30])
    assert (found.author, found.doubt) == (None, "tie")
    assert twins.attribute(known["de"][:30]).author == "de"


def test_english_is_not_taken_for_japanese(known):
    english = [f"The cat sat on mat {k}, and looked at the door." for k in range(5)]
    found = ja.AuthorRanker(known, content=False).attribute(english)
    assert (found.author, found.doubt) == (None, "not Japanese")
    with pytest.warns(UserWarning, match="Poe is not Japanese"):
        ja.compare_styles(known | {"Poe": english})


def test_the_content_free_setting_sees_no_content_word(known, ranker):
    first, second = (write("wa", 30, seed=9, nouns=nouns) for nouns in ("犬猫鳥魚", "鉄銅金銀"))
    free = ja.AuthorRanker(known, content=False)
    assert free.attribute(first) == free.attribute(second)
    assert free.attribute(first).ranking[0][0] == "wa"
    assert ranker.attribute(first).ranking != ranker.attribute(second).ranking


def test_pickles_and_threads_change_nothing(known, ranker):
    text = write("ga", 20, seed=9)
    for other in (pickle.loads(pickle.dumps(ranker)), ja.AuthorRanker(known, workers=1)):
        assert other.attribute(text) == ranker.attribute(text)
    with pytest.raises(ValueError, match="format 3"):
        ja.AuthorRanker.__new__(ja.AuthorRanker).__setstate__({"version": 3})


def test_a_ranker_of_the_first_release_has_doubts_too():
    old = pickle.loads((Path(__file__).parents[1] / "stored/0.1.0/ranker.pickle").read_bytes())
    assert old.attribute("はい。").doubt == "too short"
    assert old.attribute(write("wa", 30)).doubt == "unchecked"


def test_the_map_keeps_distances_in_a_plane():
    points = np.random.default_rng(0).random((8, 2))
    distances = np.linalg.norm(points[:, None] - points, axis=2)
    drawn = np.array(plot.distance_map(distances, "abcdefgh").collections[0].get_offsets())
    assert_allclose(np.linalg.norm(drawn[:, None] - drawn, axis=2), distances, atol=1e-6)


@pytest.mark.parametrize("paper", [False, True])
def test_twenty_labels_do_not_overlap(paper):
    authors = {f"芥川龍之介{k}": write([*STYLES][k % 3], 40, seed=k) for k in range(20)}
    table = ja.compare_authors(authors) if paper else ja.compare_styles(authors)
    figure = plot.author_figure(table, raw=paper)
    figure.draw_without_rendering()
    boxes = [label.get_bbox_patch().get_window_extent() for label in figure.axes[0].texts]
    assert len(boxes) == 20
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))
