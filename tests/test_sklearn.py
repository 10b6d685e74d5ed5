import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import neighbors
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import SVC

import treekern as tk
from tests.generate import random_trees
from treekern import ja
from treekern.sklearn import (
    DistanceTransformer,
    KernelTransformer,
    KMedoids,
    NeighborsTransformer,
    Nystroem,
)

X = tk.Corpus([*random_trees(0, 15, 6, 9, "ab"), *random_trees(1, 15, 6, 9, "cd")])
y = [0] * 15 + [1] * 15
NEIGHBOURS = neighbors.KNeighborsClassifier(3, metric="precomputed")


@pytest.mark.parametrize(
    ("trees", "model", "grid"),
    [
        (
            KernelTransformer(tk.InformationKernel("fit")),
            SVC(kernel="precomputed", C=100),
            "kernel__decay",
        ),
        (DistanceTransformer(), NEIGHBOURS, "measure__delete"),
        (NeighborsTransformer(n_neighbors=3), NEIGHBOURS, "measure__insert"),
        (Nystroem(tk.PartialTreeKernel(normalize=True), 12, 0), RidgeClassifier(), "kernel__mu"),
        (KMedoids(4), RidgeClassifier(), "measure__insert"),
    ],
)
def test_in_a_grid_search(trees, model, grid):
    pipeline = Pipeline([("trees", trees), ("model", model)])
    search = GridSearchCV(clone(pipeline), {f"trees__{grid}": [0.5, 1]}, cv=3, error_score="raise")
    search.fit(X, y)
    assert search.best_score_ > 0.8
    chosen = getattr(search.best_estimator_[0].measure_, grid.partition("__")[2])
    assert [chosen] == list(search.best_params_.values())
    assert_array_equal(
        pickle.loads(pickle.dumps(search)).predict(list(map(str, X))), search.predict(X)
    )


def test_weights_see_only_the_training_fold():
    fitted = KernelTransformer(tk.InformationKernel("fit")).fit(X[:15])
    kernel = tk.InformationKernel(tk.RuleProbabilities.fit(X[:15]))
    assert_allclose(fitted.transform(X), tk.gram(X, X[:15], kernel))
    sentences = DistanceTransformer(ja.SentenceDistance()).fit(["犬が走る", "猫が寝る"])
    assert sentences.transform(["鳥が飛ぶ"]).shape == (1, 2)
    assert "鳥" not in sentences.measure_.weights


@pytest.mark.parametrize("mode", ["distance", "connectivity"])
def test_the_graph_follows_scikit_learn(mode):
    ours = NeighborsTransformer(n_neighbors=3, mode=mode).fit_transform(X)
    theirs = neighbors.KNeighborsTransformer(n_neighbors=3, mode=mode, metric="precomputed")
    wanted = theirs.fit_transform(tk.cdist(X, X))
    assert_array_equal(ours.indptr, wanted.indptr)
    assert_array_equal(ours.data, wanted.data)


def test_nystroem_drops_negative_eigenvalues():
    kernel = tk.PartialTreeKernel(similarity=lambda a, b: 1 if a != b else 0.1)
    values, vectors = np.linalg.eigh(tk.gram(X, kernel=kernel))
    assert values.min() < 0
    features = Nystroem(kernel, 30, 0).fit_transform(X)
    assert_allclose(features @ features.T, vectors * values.clip(0) @ vectors.T, atol=1e-8)


def test_kmedoids():
    model = KMedoids(2)
    assert tk.f_measure(y, model.fit_predict(X)) == tk.f_measure(y, model.predict(X)) == 1
    with pytest.raises(ValueError, match="no parameter 'decay'"):
        model.set_params(measure__decay=1)


def test_data_frames():
    frame = pd.DataFrame({"tree": list(map(str, X)), "other": y})
    model = ColumnTransformer([("trees", DistanceTransformer(), ["tree"])])
    assert_array_equal(model.set_output(transform="pandas").fit_transform(frame), tk.cdist(X, X))
    clusters = KMedoids(2).set_output(transform="pandas").fit(frame["tree"])
    assert_array_equal(clusters.predict(frame[["tree"]]), clusters.labels_)
    for call in (ja.parse, tk.pdist, DistanceTransformer().fit):
        with pytest.raises(TypeError, match="one column"):
            call(frame)


def test_the_question_classifier(examples, tmp_path):
    line = "{0}\t(SYNT##root (SYNT##advmod (POS##WRB LEX##{0})) (POS##NN LEX##noun{1}))\n"
    for name, numbers in (("train", range(10)), ("test", range(10, 13))):
        rows = (line.format(word, n) for word in ("who", "when", "where") for n in numbers)
        (tmp_path / name).write_text("".join(rows))
    command = [sys.executable, examples / "classify_questions.py", "train", "test"]
    assert subprocess.check_output(command, cwd=tmp_path, text=True).count("test: 100.0%") == 2


@pytest.mark.parametrize(("n_jobs", "workers"), [(None, None), (3, 3), (-1, 8), (-2, 7), (-20, 1)])
def test_n_jobs_counts_as_in_scikit_learn(n_jobs, workers, monkeypatch):
    monkeypatch.setattr("treekern.sklearn.base.thread_count", lambda: 8)
    model = DistanceTransformer(n_jobs=n_jobs)
    assert model.fit_transform(["{a}", "{b}"]).tolist() == [[0, 1], [1, 0]]
    assert model._workers() == workers
    with pytest.raises(ValueError, match="n_jobs"):
        DistanceTransformer(n_jobs=0).fit_transform(["{a}"])
