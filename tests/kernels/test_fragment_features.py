import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import Pipeline
from sklearn.svm import LinearSVC

import treekern as tk
from tests.generate import chain, corpora, random_trees
from tests.kernels.fragment_oracle import rule_fragments
from tests.measures import KERNELS
from treekern.kernels.fragments import occurrences, table
from treekern.kernels.fragments.enumeration import Enumeration
from treekern.sklearn import FragmentVectorizer

SUITABLE = [name for name in KERNELS if "printed" not in name and "ptk" not in name]
WEIGHTS = [0, 0.5, 3]
SHARED = [tk.Tree("a", [tk.Tree("b")], 2)] * 3  # so that some fragment is always kept
X = tk.Corpus([*random_trees(0, 15, 9, 14, "ab"), *random_trees(1, 15, 9, 14, "cd")])
y = [0] * 15 + [1] * 15


def wide(width, prefix=""):
    return tk.Tree("r", [tk.Tree("c", [tk.Tree(f"{prefix}{k}")]) for k in range(width)])


@pytest.mark.parametrize("normalize", [False, True])
@pytest.mark.parametrize("name", SUITABLE)
@given(corpora("ab", 10, WEIGHTS), corpora("abc", 10, WEIGHTS))
def test_without_limits_the_products_are_the_kernel(name, normalize, train, new):
    train, kernel = train + SHARED, replace(KERNELS[name], normalize=normalize)
    vectorizer = FragmentVectorizer(kernel, max_size=None, min_df=1)
    F = vectorizer.fit_transform(train)
    assert_allclose((F @ F.T).toarray(), tk.gram(train, kernel=kernel), rtol=1e-11)
    G = pickle.loads(pickle.dumps(vectorizer)).transform(new + train)
    assert_allclose((G @ F.T).toarray(), tk.gram(new + train, train, kernel), rtol=1e-11)
    assert len(set(vectorizer.get_feature_names_out())) == F.shape[1]
    assert F.has_canonical_format and G.has_canonical_format and F.data.all()


@pytest.mark.parametrize("name", ["sst", "sst with leaves", "st"])
@pytest.mark.parametrize("max_size", [1, 2, 3, 5, None])
@given(st.integers(0, 1000), st.integers(1, 3), corpora(["a", "b", "{"], 10))
def test_against_brute_force(name, max_size, seed, min_df, more):
    kernel, grown = KERNELS[name], random_trees(seed, 12, 1, 14, "ab")
    train, new = grown[:8] + grown[:2] + more + SHARED, grown[8:] + more
    options = max_size, name == "st", name == "sst with leaves"
    df = Counter(fragment for item in train for fragment in rule_fragments(item, *options))
    kept = {str(tree): (tree, size) for (tree, size), n in df.items() if n >= min_df}
    vectorizer = FragmentVectorizer(kernel, max_size, min_df)
    F, names = vectorizer.fit_transform(train), vectorizer.get_feature_names_out()
    assert sorted(names) == sorted(kept)
    columns = [kept[name] for name in names]
    for items, rows in ((train, F), (new, vectorizer.transform(new))):
        counts = [rule_fragments(item, *options) for item in items]
        wanted = [[found[c] * kernel.decay ** (c[1] / 2) for c in columns] for found in counts]
        assert_allclose(rows.toarray(), wanted)


@pytest.mark.parametrize("name", ["sst with leaves", "node weights"])
@pytest.mark.parametrize("dense", [0, 100])
@given(corpora("ab", 10, WEIGHTS, size=12))
def test_batches_change_nothing(name, dense, monkeypatch, trees):
    monkeypatch.setattr(table, "_BATCH_NODES", 7)
    monkeypatch.setattr(table, "_DENSE", dense)
    vectorizer = FragmentVectorizer(replace(KERNELS[name], normalize=True))
    F = vectorizer.fit_transform(SHARED + trees).toarray()
    assert_array_equal(vectorizer.transform(SHARED + trees).toarray(), F)
    assert set(np.linalg.norm(F, axis=1).round(12)) <= {0, 1}


@pytest.mark.parametrize("max_size", [2, 3, 4, 100])
@given(corpora("ab", 10))
def test_the_bound_counts_the_fragments(max_size, trees):
    corpus = tk.Corpus(trees + SHARED)
    labels, sizes, _ = corpus.arrays
    enumeration = Enumeration(corpus._compiled(), max_size, True, lambda *_: np.inf)
    found, _, _ = enumeration.learn(np.arange(len(labels), dtype=np.int32), 1)
    assert enumeration.most_candidates() == len(found) >= len(sizes)


def test_wide_nodes():
    assert FragmentVectorizer().fit_transform([wide(300)] * 2).shape[1] == 901 + 300 * 299 // 2
    unlike = [wide(50_000, "a"), wide(50_000, "b")]
    assert FragmentVectorizer().fit_transform(unlike).shape == (2, 1)
    assert FragmentVectorizer(max_size=2).fit_transform(unlike[:1] * 2).shape == (2, 150_001)


def test_deep_trees():
    vectorizer = FragmentVectorizer(tk.SubtreeKernel(1), max_size=None).fit([chain(20_000)] * 2)
    assert vectorizer.transform([chain(50)]).nnz == 49
    assert len(pickle.dumps(vectorizer)) < 50 * 20_000


def test_what_cannot_fit_is_refused(monkeypatch):
    monkeypatch.setattr(occurrences, "memory_limit", lambda: 10**8)
    large = random_trees(0, 1, 500, 500) * 2
    for trees, max_size in ((large, None), (large, 40), ([wide(5000)] * 2, 3)):
        with pytest.raises(MemoryError, match="smaller max_size"):
            FragmentVectorizer(max_size=max_size).fit(trees)
    with pytest.raises(MemoryError, match="smaller max_size"):
        FragmentVectorizer().fit([wide(200)] * 2).transform([wide(200)] * 500)


def test_a_loose_bound_refuses_nothing():
    trees = random_trees(0, 300, 300, 300, "a")[::-1]
    rare = FragmentVectorizer(max_size=None, min_df=200)
    assert rare.fit_transform(trees).shape[1] > 10


def test_a_new_tree_whose_own_kernel_overflows():
    vectorizer = FragmentVectorizer(tk.SubsetTreeKernel(1, normalize=True), None, 1).fit([wide(2)])
    assert_allclose(vectorizer.transform([wide(2000)]).toarray(), 0, atol=1e-150)


def test_in_a_grid_search():
    vectorizer = FragmentVectorizer(tk.InformationKernel("fit", normalize=True))
    pipeline = Pipeline([("trees", vectorizer), ("svm", LinearSVC(random_state=0))])
    grid = {"trees__kernel__decay": [0.3, 1], "trees__max_size": [1, 3]}
    search = GridSearchCV(clone(pipeline), grid, cv=3, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.8
    assert search.best_estimator_[0].measure_.decay == search.best_params_["trees__kernel__decay"]
    restored = pickle.loads(pickle.dumps(search))
    assert_array_equal(restored.predict(list(map(str, X))), search.predict(X))
    assert FragmentVectorizer().set_params(kernel__decay=1).kernel == tk.SubsetTreeKernel(1, True)


def test_a_column_of_a_data_frame():
    model = ColumnTransformer([("t", FragmentVectorizer(), ["tree"])])
    model.fit(pd.DataFrame({"tree": ["(A a)"] * 2}))
    assert sorted(model.get_feature_names_out()) == ["t__{A{a}}", "t__{a}"]


def test_nothing_to_transform():
    vectorizer = FragmentVectorizer().fit(["(A a)"] * 2)
    assert vectorizer.transform([]).shape == (0, 2)
    assert vectorizer.transform([tk.Forest([]), "(B b)"]).nnz == 0
    with pytest.raises(NotFittedError):
        pickle.loads(pickle.dumps(FragmentVectorizer())).transform(X)


def test_pickles():
    vectorizer = FragmentVectorizer().fit(X)
    assert b"treekern.kernels" not in pickle.dumps(vectorizer)
    assert b"treekern.sklearn." not in pickle.dumps(vectorizer)
    state = vectorizer.__getstate__()
    with pytest.raises(ValueError, match="format 2"):
        FragmentVectorizer().__setstate__(state | {"version": 2})
    (examples, roots, parents, codes, complete), whole = state["_features"]
    damaged = (examples, roots, parents, codes[:-1], complete), whole
    with pytest.raises(ValueError, match="damaged"):
        FragmentVectorizer().__setstate__(state | {"_features": damaged})


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"kernel": tk.PartialTreeKernel()}, ValueError, "Nystroem"),
        ({"kernel": KERNELS["printed"]}, ValueError, "printed"),
        ({"kernel": lambda a, b: 1}, TypeError, "unknown"),
        ({"kernel": tk.EditDistance()}, TypeError, "expected a kernel"),
        ({"kernel": tk.InformationKernel(None)}, ValueError, "no weight"),
        ({"max_size": 0}, ValueError, "max_size must be at least 1"),
        ({"min_df": 0.5}, TypeError, "min_df must be a whole number"),
        ({"min_df": 10**30}, ValueError, "no fragment"),
    ],
)
def test_bad_parameters(options, error, message):
    with pytest.raises(error, match=message):
        FragmentVectorizer(**options).fit_transform(X)


@pytest.mark.parametrize("more", ["", "TIME\t(SBARQ (WHADVP (WRB When)) (SQ (VBZ is)))\n" * 2])
def test_the_example_explains_its_prediction(examples, tmp_path, more):
    (tmp_path / "q.tsv").write_text((examples / "questions.tsv").read_text() + more)
    tree = "(SBARQ (WHNP (WP Who)) (SQ (VP (VBD found) (NP (DT the) (NN station)))))"
    command = [sys.executable, examples / "explain_prediction.py", tmp_path / "q.tsv", tree]
    first, *lines = subprocess.check_output(command, text=True).splitlines()
    assert first.startswith("PERSON leads")
    assert any(line.startswith("+") and line.endswith("{WP{Who}}") for line in lines)
    total = sum(float(line.split()[0]) for line in lines)
    assert total == pytest.approx(float(first.split()[-1]), abs=0.006)
