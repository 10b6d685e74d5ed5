"""A user's own measure works wherever a built-in one does."""

import math
from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import squareform
from sklearn.base import clone

import treekern as tk
import treekern.dask
from tests.generate import random_trees
from treekern.engine import blocks
from treekern.sklearn import DistanceTransformer, KernelTransformer, NeighborsTransformer

X, Y = random_trees(0, 40, 1, 12), random_trees(1, 7, 1, 12)


def growth(a, b):
    """Neither symmetric nor always positive."""
    return 2 * len(b) - len(a) + (a.label == b.label)


@dataclass(frozen=True)
class SizeGap(tk.Measure):
    power: float = 1
    symmetric = True

    def pair(self, a, b):
        return abs(len(a) - len(b)) ** self.power


class Growth(tk.Measure):
    def pair(self, a, b):
        return growth(a, b)


class Closeness(Growth):
    greater_is_closer = True


class SharedLabels(tk.Kernel):
    def pair(self, a, b):
        return sum(x.label == y.label for x in a.preorder() for y in b.preorder())


class Squared(tk.SubsetTreeKernel):
    def pair(self, a, b):
        return super().pair(a, b) ** 2


class Shifted(tk.SubsetTreeKernel):
    def __call__(self, a, b):
        return super().__call__(a, b) + 1


class Halved(tk.EditDistance):
    def pair(self, a, b):
        return super().pair(a, b) / 2


SST = tk.SubsetTreeKernel()
DISTANCES = {
    growth: growth,
    Growth(): growth,
    Closeness(): growth,
    SizeGap(2): lambda a, b: (len(a) - len(b)) ** 2,
    Halved(): lambda a, b: tk.distance(a, b) / 2,
}
KERNELS = {
    SharedLabels(): SharedLabels().pair,
    Squared(): lambda a, b: SST(a, b) ** 2,
    Shifted(): lambda a, b: SST(a, b) + 1,
}
MEASURES = DISTANCES | KERNELS


def table(measure, rows, columns):
    return np.array([[MEASURES[measure](a, b) for b in columns] for a in rows])


@pytest.mark.parametrize("measure", MEASURES)
def test_matrices(measure, tmp_path, monkeypatch):
    monkeypatch.setattr(blocks, "MOST_SIDE", 16)
    name = "gram" if measure in KERNELS else "cdist"
    for columns in (X, Y):
        wanted = table(measure, X, columns)
        for out in (None, tmp_path / "m.npy"):
            assert_allclose(getattr(tk, name)(X, columns, measure, out=out), wanted)
        lazy = getattr(treekern.dask, name)(X, columns, measure, chunks=15)
        assert_allclose(lazy.compute(scheduler="sync"), wanted)
    assert_allclose(tk.paired(X[:7], Y, measure), wanted.diagonal())
    if measure in DISTANCES:
        assert tk.distance(str(X[0]), Y[0], measure) == wanted[0, 0]
        upper = squareform(table(measure, X, X), checks=False)
        for out in (None, tmp_path / "m.npy"):
            assert_array_equal(tk.pdist(X, measure, out=out), upper)


@pytest.mark.parametrize("measure", MEASURES)
def test_search(measure):
    sign = -1 if getattr(measure, "greater_is_closer", False) else 1
    for queries in (X, Y):
        values = sign * table(measure, queries, X)
        wanted = sign * np.sort(values)[:, :5]
        assert_allclose(tk.nearest(queries, X, 5, measure)[0], wanted)
        assert_allclose(treekern.dask.nearest(queries, X, 5, measure, chunks=15)[0], wanted)
    assert_array_equal(tk.within(Y, X, 2.5, measure)[:2], np.nonzero(values <= sign * 2.5))
    close = np.triu(sign * table(measure, X, X) <= sign * 2.5, 1)
    assert_array_equal(tk.within(X, None, 2.5, measure)[:2], np.nonzero(close))


@pytest.mark.parametrize("kernel", KERNELS)
def test_documents(kernel):
    documents = [X[:3], X[3:8], []]
    means = np.array(
        [[table(kernel, a, b).mean() if a and b else 0 for b in documents] for a in documents]
    )
    assert_allclose(tk.document_gram(documents, kernel=kernel), means)
    normalised = tk.document_gram(documents[:1], documents[1:], kernel, normalize=True)
    assert_allclose(normalised, [[means[0, 1] / math.sqrt(means[0, 0] * means[1, 1]), 0]])


def test_scikit_learn():
    for measure, kind in ((growth, DistanceTransformer), (Squared(), KernelTransformer)):
        assert_allclose(clone(kind(measure)).fit(X).transform(Y), table(measure, Y, X))
    model = NeighborsTransformer(SizeGap(), 2).set_params(measure__power=2).fit(X)
    assert_array_equal(model.transform(Y).data, np.sort(table(SizeGap(2), Y, X))[:, :3].ravel())
    with pytest.raises(TypeError, match="needs a distance"):
        NeighborsTransformer(Closeness()).fit(X)


def test_pdist_calls_once_for_each_pair_and_reports_progress():
    calls, reports = [], []
    tk.pdist(X, lambda a, b: calls.append(1) or 0, progress=lambda *done: reports.append(done))
    assert len(calls) == 40 * 39 // 2
    assert len(set(reports)) > 2


def test_negative_values_in_integer_types():
    assert_array_equal(tk.cdist(X, X, growth, dtype="int8"), table(growth, X, X))
    with pytest.raises(OverflowError, match="does not fit uint8"):
        tk.cdist(X, X, growth, dtype="uint8")


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: tk.pdist(X, lambda a, b: math.nan), ValueError, "finite number, but gave nan"),
        (lambda: tk.pdist(X, lambda a, b: "1"), ValueError, "finite number"),
        (lambda: tk.pdist(X, tk.Measure()), NotImplementedError, "must define pair"),
        (lambda: tk.pdist(X, SizeGap), TypeError, "expected a measure"),
        (lambda: tk.pdist(X, SharedLabels()), TypeError, "goes to gram"),
        (lambda: tk.gram(X, kernel=SizeGap()), TypeError, "goes to cdist"),
        (lambda: tk.edit_script(*X[:2], Halved()), TypeError, "costs of an edit distance"),
        (lambda: tk.shared_fragments(*X[:2], Shifted()), TypeError, "its own values"),
        (lambda: tk.pdist(X, type("Odd", (Growth,), {"symmetric": False})()), ValueError, "cdist"),
    ],
)
def test_mistakes(call, error, message):
    with pytest.raises(error, match=message):
        call()


class Scaled(tk.SubsetTreeKernel):
    def __init__(self, scale):
        super().__init__()
        self.scale = scale

    def pair(self, a, b):
        return self.scale * super().pair(a, b)


def test_a_subclass_keeps_its_own_attributes_when_a_parameter_is_set():
    model = KernelTransformer(Scaled(5))
    assert model.fit_transform(["{a{b}}"]).tolist() == [[2]]
    assert model.set_params(kernel__decay=1).fit_transform(["{a{b}}"]).tolist() == [[5]]


def test_fit_must_return_a_measure():
    class Forgetful(tk.Measure):
        def fit(self, items):
            pass

    with pytest.raises(TypeError, match=r"Forgetful\.fit must return"):
        DistanceTransformer(Forgetful()).fit(["{a}"])
