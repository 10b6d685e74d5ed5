from functools import partial

import numpy as np
import pytest
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC
from workloads import DATA, corpus

import treekern as tk
from treekern.sklearn import FragmentVectorizer, KernelTransformer


@pytest.mark.parametrize("name", ["questions", "constituents", "dependencies"])
@pytest.mark.parametrize("method", ["transform", "fit_transform"])
def test_a_hundred_thousand_trees(timed, name, method):
    X = corpus(name, whole=True)
    repeats = np.arange(100_000) % len(X)
    many, vectorizer = X[repeats], FragmentVectorizer()
    rows = vectorizer.fit_transform(X)
    assert (vectorizer.transform(many) != rows[repeats]).nnz == 0
    work = f"fragments of 100,000 {name}, repeated from {len(X):,}"
    timed(work, method, partial(getattr(vectorizer, method), many))


def test_one_tree(timed):
    X = corpus("questions")
    vectorizer, trees = FragmentVectorizer().fit(X), list(X[:1000])

    def one_by_one():
        for tree in trees:
            vectorizer.transform([tree])

    timed("fragments of one question", "transform", one_by_one, scale=1 / len(trees))


@pytest.mark.parametrize("width", [100, 1000])
def test_wide_nodes(timed, width):
    tree = tk.Tree("list", [tk.Tree("item", [tk.Tree(k)]) for k in range(width)])
    call = partial(FragmentVectorizer().fit_transform, tk.Corpus([tree, tree]))
    assert call().shape[1] == 1 + 3 * width + width * (width - 1) // 2
    timed("fragments of two equal wide trees", f"{width:,} inner children", call)


@pytest.mark.skipif(not DATA, reason="needs the TREC questions")
@pytest.mark.parametrize("exact", [True, False])
def test_classifying_questions(timed, exact):
    train, test = corpus("questions"), tk.read(DATA / "questions/test.tsv")
    model = make_pipeline(FragmentVectorizer(), LinearSVC(random_state=0))
    if exact:
        kernel = tk.SubsetTreeKernel(leaves=True, normalize=True)
        model = make_pipeline(KernelTransformer(kernel, 1), SVC(kernel="precomputed", C=3))

    def accuracy():
        return model.fit(train, train.classes).score(test, test.classes)

    score = accuracy()
    assert exact or score >= 0.89
    contender = f"{'SST and SVC' if exact else 'fragments and LinearSVC'}, {score:.1%}"
    timed("training and testing on the questions", contender, accuracy, rounds=1, peer=exact)


def test_typical_fragments(timed):
    X = corpus("questions")
    call = partial(tk.typical_fragments, X, X.classes or [tree.label for tree in X])
    assert any(call().values())
    timed(f"typical fragments of {len(X):,} questions", "treekern", call)
