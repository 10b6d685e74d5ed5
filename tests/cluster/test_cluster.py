import kmedoids
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

import treekern as tk
from treekern import ja


def points(seed, n=40):
    return squareform(pdist(np.random.default_rng(seed).normal(size=(n, 2))))


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("k", [1, 2, 5])
@pytest.mark.parametrize("skew", [0, 1])
def test_no_single_swap_improves_the_result(seed, k, skew):
    D = points(seed) * (1 + skew * np.arange(40) / 40)
    result = tk.kmedoids(D, k, seed)
    assert result.cost == pytest.approx(D[:, result.medoids].min(axis=1).sum())
    assert result.cost == pytest.approx(D[range(40), result.medoids[result.labels]].sum())
    for place, item in np.ndindex(k, 40):
        swapped = np.where(np.arange(k) == place, item, result.medoids)
        assert D[:, swapped].min(axis=1).sum() >= result.cost - 1e-9


@pytest.mark.parametrize("seed", range(6))
def test_against_the_kmedoids_package(seed):
    D, start = points(seed, 80), np.array([3, 14, 15, 9])
    assert tk.kmedoids(D, start).cost == pytest.approx(kmedoids.alternating(D, start.copy()).loss)
    assert tk.kmedoids(D, 4).cost <= kmedoids.fasterpam(D, 4, random_state=seed).loss * 1.02
    assert tk.kmedoids(squareform(D), 4).labels.tolist() == tk.kmedoids(D, 4).labels.tolist()


def test_equal_items_leave_no_cluster_empty():
    for k in (3, [0, 1, 2]):
        assert set(tk.kmedoids(np.zeros((4, 4)), k).labels) == {0, 1, 2}


@pytest.mark.parametrize(
    ("D", "k"),
    [
        ([1, 2], 1),
        ([1], 3),
        ([1], 0),
        ([1], [0, 0]),
        ([1], [2]),
        ([1], []),
        ([np.nan], 1),
        ([-1], 1),
    ],
)
def test_bad_input(D, k):
    with pytest.raises(ValueError, match=r"distances|clusters|medoids"):
        tk.kmedoids(D, k)


def test_f_measure():
    assert tk.f_measure("aabb", [7, 7, 3, 3]) == 1
    assert tk.f_measure("aaab", [0, 0, 1, 1]) == pytest.approx(3 / 4 * 0.8 + 1 / 4 * 2 / 3)


@pytest.mark.parametrize("k", [3, [0, 3, 6]])
def test_sentences_by_meaning(examples, k):
    result = ja.cluster(ja.read(examples / "questions_ja.txt"), k)
    assert tk.f_measure("aaabbbccc", result.labels) == 1


def test_the_word_baseline():
    texts = ["犬 猫", "猫 鳥", "鳥 猫 魚", "魚 鳥", "山 川", "川 海"]
    assert (
        ja.cluster([t.replace(" ", "、") for t in texts], [0, 4], "words").labels.tolist()
        == [0] * 4 + [1] * 2
    )


@pytest.mark.parametrize("by", ["structure", "A"])
def test_sentences_by_structure(by):
    texts = ["犬が猫を追う", "母が米を炊く", "駅の前の店だ", "犬の家の屋根だ"]
    assert ja.cluster(texts, 2, by).labels.tolist() == [0, 0, 1, 1]
