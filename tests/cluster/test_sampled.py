import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.metrics import silhouette_samples

import treekern as tk
from treekern.cli.cluster.trees import cluster_trees
from treekern.cluster import count, sampled


def blobs(n, k, seed):
    rng = np.random.default_rng(seed)
    groups = np.arange(n) % k
    points = 12 * np.eye(k)[groups] + rng.normal(size=(n, k))
    return np.linalg.norm(points[:, None] - points, axis=2), groups


def cluster(D, k, **options):
    return sampled.cluster_items(lambda a, b: D[np.ix_(a, b)], len(D), k, 0, **options)


@pytest.mark.parametrize("k", [1, 5, [7, 0, 3]])
def test_a_small_input_is_plain_kmedoids(k):
    D, _ = blobs(60, 3, 0)
    found, wanted = cluster(D, k), tk.kmedoids(D, k)
    assert_array_equal(found.labels, wanted.labels)
    assert_array_equal(found.medoids, wanted.medoids)
    assert found.cost == pytest.approx(wanted.cost)


@pytest.mark.parametrize("k", [4, None, [299, 298, 297, 296]])
def test_a_large_input_never_asks_for_the_whole_matrix(k, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE", 40)
    monkeypatch.setattr(sampled, "_BLOCK", 100)
    monkeypatch.setattr(count, "_MOST_ITEMS", 30)
    D, groups = blobs(300, 4, 1)

    def distances(rows, columns):
        assert len(rows) * len(columns) <= 40 * 40
        return D[np.ix_(rows, columns)]

    found = sampled.cluster_items(distances, 300, k, 0)
    assert_array_equal(found.labels, D[:, found.medoids].argmin(axis=1))
    assert found.cost == pytest.approx(D[:, found.medoids].min(axis=1).sum())
    assert tk.f_measure(groups, found.labels) == 1


@pytest.mark.parametrize("sample", [20, 100])
def test_items_unrelated_to_every_medoid_are_unassigned(sample, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE", sample)
    groups = np.array([0, 1] * 20 + [2, 3, 4])
    D = (groups[:, None] != groups).astype(float)
    found = cluster(D, None, unrelated=1)
    assert len(found.medoids) == 2
    assert_array_equal(found.labels == -1, groups > 1)


@pytest.mark.parametrize("k", [2, 3, 7, 16])
def test_the_count_of_clear_groups_is_found(k):
    assert count.choose_count(blobs(8 * k, k, k)[0], 0) == k


@pytest.mark.parametrize("D", [np.zeros((1, 1)), np.zeros((9, 9)), 1 - np.eye(2), 1 - np.eye(9)])
def test_items_with_no_groups_make_one_cluster(D):
    assert count.choose_count(D, 0) == 1


@pytest.mark.parametrize("seed", range(8))
def test_silhouettes_are_scikit_learns_on_the_assigned_items(seed):
    D, _ = blobs(30, 3, seed)
    found, unrelated = tk.kmedoids(D, 2 + 2 * seed), [np.inf, 2.0][seed % 2]
    kept = D[:, found.medoids].min(axis=1) < unrelated
    wanted = np.zeros(30)
    wanted[kept] = silhouette_samples(
        D[np.ix_(kept, kept)], found.labels[kept], metric="precomputed"
    )
    assert_allclose(count.silhouettes(D, found, unrelated), wanted, atol=1e-12)


@pytest.mark.parametrize("normalize", [False, True])
def test_a_kernel_gives_one_distance_inside_and_outside_the_sample(normalize, monkeypatch):
    monkeypatch.setattr(sampled, "SAMPLE", 12)
    texts = [f"(S (N {k % 5}) (V{k % 2} {k % 3}))" for k in range(40)] + ["(X (Y z))"]
    trees, kernel = tk.Corpus(texts), tk.SubsetTreeKernel(normalize=normalize)
    found, K = cluster_trees(trees, kernel, 2, 0), tk.gram(trees, kernel=kernel)
    D = np.sqrt(np.maximum(K.diagonal()[:, None] + K.diagonal() - 2 * K, 0))
    assert found.cost == pytest.approx(D[:, found.medoids].min(axis=1).sum())
    assert (found.labels[-1] == -1) == normalize


def test_the_search_ends_when_the_cost_is_far_below_the_distances():
    for seed in range(50):
        D, _ = blobs(9, 3, seed)
        D[0, 1] = D[1, 0] = 1e-9
        assert tk.kmedoids(D, 8, seed).cost == 1e-9
