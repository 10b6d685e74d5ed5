"""Searches and predictions against a fixed corpus, beside the matrix that they avoid."""

from functools import cache, partial

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from workloads import corpus

import treekern as tk

NAMES = ["dependencies", "constituents"]


@cache
def split(name):
    """(queries, items, the distances between them)"""
    X, count = corpus(name), 300 if name == "dependencies" else 100
    return X[:count], X[count:], tk.cdist(X[:count], X[count:])


@pytest.mark.parametrize("search", [False, True])
def test_within_a_small_radius(timed, search):
    X, work = corpus("constituents", whole=True), "within radius 2, all constituents"
    if search:
        timed(work, "within", partial(tk.within, X, radius=2, workers=1))
        return
    n, rows, results = len(X), X[::10], []
    scale = (n - 1) / 2 / len(rows)  # from a tenth of the rows to the triangle

    def matrix():
        results.append(tk.cdist(rows, X, workers=1))

    timed(work, "the full matrix", matrix, peer=True, scale=scale, rounds=1)
    assert_array_equal(tk.within(rows, X, 2)[:2], np.nonzero(results[0] <= 2))


@pytest.mark.parametrize("name", NAMES)
class TestIndex:
    def work(self, name):
        queries, items, _ = split(name)
        return f"search, {len(queries)} queries in {len(items):,} {name}"

    def test_the_full_matrix(self, timed, name):
        queries, items, _ = split(name)
        timed(self.work(name), "cdist", partial(tk.cdist, queries, items, workers=1), peer=True)

    @pytest.mark.parametrize("k", [1, 10, 100, 1000, "all"])
    def test_nearest(self, timed, name, k):
        queries, items, D = split(name)
        count = len(items) if k == "all" else k
        call = partial(tk.Index(items).nearest, queries, count, workers=1)
        assert_array_equal(call()[1], np.argsort(D, kind="stable")[:, :count])
        timed(self.work(name), f"nearest {k}", call)

    def test_one_query_at_a_time(self, timed, name):
        queries, items, D = split(name)
        index, singles = tk.Index(items), [[tree] for tree in queries]

        def run():
            return [index.nearest(query, 10, workers=1)[1][0] for query in singles]

        assert_array_equal(run(), np.argsort(D, kind="stable")[:, :10])
        timed(self.work(name), "nearest 10, one query at a time", run)

    @pytest.mark.parametrize("percent", [1, 30, 100])
    def test_within(self, timed, name, percent):
        queries, items, D = split(name)
        radius = np.quantile(D, percent / 100)
        call = partial(tk.Index(items).within, queries, radius, workers=1)
        assert_array_equal(call()[:2], np.nonzero(radius >= D))
        timed(self.work(name), f"within {percent}% of the pairs", call)

    @pytest.mark.parametrize("contender", ["50 rows of cdist", "Index"])
    def test_building(self, timed, name, contender):
        queries, items, _ = split(name)
        peer, work = contender != "Index", f"building an index of {len(items):,} {name}"
        rows = partial(tk.cdist, queries[:50], items, workers=1)
        timed(work, contender, rows if peer else partial(tk.Index, items), peer=peer)


@cache
def fitted(model, name):
    pytest.importorskip("sklearn")
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_pipeline
    from sklearn.svm import SVC

    from treekern.sklearn import KernelTransformer, NeighborsTransformer

    steps = {
        "SVC": (KernelTransformer(n_jobs=1), SVC(kernel="precomputed")),
        "5 neighbours": (
            NeighborsTransformer(n_jobs=1),
            KNeighborsClassifier(metric="precomputed"),
        ),
    }[model]
    items = split(name)[1]
    return make_pipeline(*steps).fit(items, items.sizes > np.median(items.sizes))


@pytest.mark.parametrize("contender", ["its share of a batch", "alone"])
@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("model", ["SVC", "5 neighbours"])
def test_predicting_one_item(timed, model, name, contender):
    predict, queries, peer = fitted(model, name).predict, list(split(name)[0]), contender != "alone"
    batches = [queries] if peer else [[tree] for tree in queries]

    def run():
        return np.concatenate([predict(batch) for batch in batches])

    assert_array_equal(run(), predict(queries))
    timed(
        f"predicting one item, {model}, {name}", contender, run, peer=peer, scale=1 / len(queries)
    )
