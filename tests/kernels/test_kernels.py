import math
import pickle
from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import chain, corpora, random_trees, star
from tests.measures import FITTED, KERNELS
from tests.oracles import kernel_value, partial_tree
from treekern.kernels import planner as engine

WEIGHTED = corpora("ab", 9, weights=[0, 0.5, 3], size=5)


def expected(kernel, X, Y):
    return np.array([[kernel_value(kernel, a, b) for b in Y] for a in X]).reshape(len(X), len(Y))


@pytest.fixture(params=["double", "wide"])
def precision(request, monkeypatch):
    """A scale too small for a double sends every row through the wide exponents."""
    if request.param == "wide":
        request.getfixturevalue("no_small_jobs")
        plain = engine.to_wide

        def tiny(values):
            result = plain(values)
            result["exponent"] -= 2000
            return result

        monkeypatch.setattr(engine, "to_wide", tiny)


@pytest.mark.parametrize("name", KERNELS)
@given(X=WEIGHTED, Y=WEIGHTED, normalize=st.booleans())
def test_every_route(name, X, Y, normalize, workers):
    kernel = replace(KERNELS[name], normalize=normalize)
    rectangle, n = expected(kernel, X, Y), min(len(X), len(Y))
    assert_allclose(tk.gram(X, Y, kernel, workers=workers), rectangle, rtol=1e-12)
    assert_allclose(tk.paired(X[:n], Y[:n], kernel, workers=workers), rectangle.diagonal(), 1e-12)
    assert_allclose(list(map(kernel, X, Y)), rectangle.diagonal(), rtol=1e-12)
    square = tk.gram(X, kernel=kernel, workers=workers)
    assert_allclose(square, expected(kernel, X, X), rtol=1e-12)
    assert_array_equal(square, square.T)
    if normalize:
        assert set(square.diagonal()) <= {0, 1}


@pytest.mark.parametrize("name", KERNELS)
@given(X=WEIGHTED)
def test_both_precisions(name, X, precision):
    kernel = replace(KERNELS[name], normalize=True)
    assert_allclose(tk.gram(X, kernel=kernel), expected(kernel, X, X), rtol=1e-12)


@pytest.mark.parametrize("name", KERNELS)
@given(st.lists(WEIGHTED, max_size=4), st.booleans(), st.booleans())
def test_documents_are_means_over_sentence_pairs(name, documents, sentences_normalised, normalize):
    kernel = replace(KERNELS[name], normalize=sentences_normalised)
    n = len(documents)
    means = np.zeros((n, n))
    for i, j in np.ndindex(n, n):
        if documents[i] and documents[j]:
            means[i, j] = tk.gram(documents[i], documents[j], kernel).mean()
    if normalize:
        roots = np.sqrt(np.outer(means.diagonal(), means.diagonal()))
        means = np.divide(means, roots, out=np.zeros((n, n)), where=roots > 0)
    assert_allclose(tk.document_gram(documents, None, kernel, normalize), means, rtol=1e-12)
    found = tk.document_gram(documents[:1], documents[1:], kernel, normalize)
    assert_allclose(found, means[:1, 1:], rtol=1e-12)


def test_documents_with_too_many_sentence_pairs_to_visit():
    sentences = tk.Corpus(random_trees(1, 10, 3, 8))
    document = sentences[np.arange(300_000) % 10]
    assert_allclose(tk.document_gram([document]), [[tk.gram(sentences).mean()]], rtol=1e-9)


def test_threads_never_change_a_bit(small_tiles):
    X = tk.Corpus(random_trees(2, 40, 1, 20))
    kernel = tk.PartialTreeKernel(normalize=True)
    assert len({tk.gram(X, kernel=kernel, workers=n).tobytes() for n in (1, 2, 5)}) == 1


@pytest.mark.parametrize(
    ("kernel", "itself", "other"),
    [
        (tk.SubtreeKernel(), 0.864, 0.4),
        (tk.SubsetTreeKernel(), 1.584, 0.96),
        (tk.SubsetTreeKernel(leaves=True), 2.384, 1.36),
        (tk.PartialTreeKernel(), 0.44609126, 0.34533376),
    ],
)
def test_worked_values(kernel, itself, other):
    x, y = "(S (A a) (B b))", "(S (A a) (B c))"
    assert (kernel(x, x), kernel(x, y)) == pytest.approx((itself, other), abs=1e-8)


TINY_ENGLISH = {
    ("S", "N", "VP"): 0.8,
    ("S", "A", "NP"): 0.2,
    ("VP", "V", "N"): 1,
    ("NP", "N"): 1,
    **{("A", word): 0.5 for word in ("beautiful", "good")},
    **{("V", word): 0.5 for word in ("love", "likes")},
    **{("N", word): 0.2 for word in ("I", "you", "he", "books")},
    **{("N", word): 0.1 for word in ("weather", "music")},
}


@pytest.mark.parametrize(
    ("kernel", "common", "rare"),
    [
        (tk.SubsetTreeKernel(1), 3, 3),
        (tk.InformationKernel(TINY_ENGLISH, 1), 0.643856, 4.643856),
        (tk.InformationKernel(TINY_ENGLISH), 0.180280, 1.300280),
        (tk.InformationKernel(TINY_ENGLISH, 1, recursion="printed"), 1.287712, 9.287712),
    ],
)
def test_tiny_english(kernel, common, rare):
    X = ["(S (N I) (VP (V love) (N you)))", "(S (A beautiful) (NP (N weather)))"]
    Y = ["(S (N he) (VP (V likes) (N books)))", "(S (A good) (NP (N music)))"]
    assert tk.paired(X, Y, kernel) == pytest.approx([common, rare], abs=1e-6)


def test_worked_node_weights():
    arcs = tk.Tree("v", ["{nは}", tk.Tree("v", ["{nを}", "{v}"], weight=2)], weight=3)
    heads = tk.Tree("v", ["{nは}", "{nを}"], weight=5)
    assert tk.paired([arcs, heads], [arcs, heads], KERNELS["node weights"]) == pytest.approx(
        [2.8, 2]
    )


def broom(words):
    return tk.Tree("S", [tk.Tree(k, [tk.Tree(word)]) for k, word in enumerate(words)])


def test_normalised_values_past_the_float_range():
    x, y = broom("a" * 3000), broom("a" * 2990 + "b" * 10)
    decay = Fraction(0.4)
    own, shared = (decay * (1 + decay) ** n + n * decay for n in (3000, 2990))
    found = tk.gram([x, y, "(S a)"], kernel=tk.SubsetTreeKernel(normalize=True))
    assert_allclose(
        found, [[1, float(shared / own), 0], [float(shared / own), 1, 0], [0, 0, 1]], 1e-11
    )
    assert tk.document_gram([[x], [y]], normalize=True)[0, 1] == pytest.approx(shared / own)


@pytest.mark.parametrize(
    ("kernel", "tree"),
    [
        (tk.SubsetTreeKernel(), broom("a" * 3000)),
        (tk.InformationKernel(FITTED), broom("a" * 3000)),
        (tk.InformationKernel(FITTED, recursion="printed"), broom("a" * 3000)),
        (tk.PartialTreeKernel(1, 1), star(600)),
    ],
)
def test_overflow_is_an_error_unless_normalised(kernel, tree):
    with pytest.raises(OverflowError, match="normalize"):
        tk.gram([tree, "(a b)"], kernel=kernel)
    assert replace(kernel, normalize=True)(tree, tree) == pytest.approx(1, abs=1e-11)


def test_a_finite_value_whose_intermediates_overflow():
    free = [tk.Tree(k, ["{a}"], weight=0) for k in range(3000)]
    x = tk.Forest([tk.Tree("S", free, weight=0), tk.Tree("T", ["{a}"], weight=5)])
    assert tk.InformationKernel(None)(x, x) == pytest.approx(2)


def test_deep_trees():
    n = 3000
    assert tk.SubtreeKernel(1)(chain(n), chain(n)) == n - 1
    assert tk.SubsetTreeKernel(1)(chain(n), chain(n)) == (n - 1) * n * (2 * n - 1) / 6
    assert tk.SubsetTreeKernel(1)(chain(100_000), "{a{a}}") == 99_999


def test_fitted_probabilities():
    fitted = tk.RuleProbabilities.fit(["(S a)", "(S a)", "(S b)", "(T (S a))"], smoothing=1)
    assert dict(fitted) == {("S", "a"): 4 / 7, ("S", "b"): 2 / 7, ("T", "S"): 2 / 3}
    assert (fitted["S", "new"], fitted["new", "a"]) == (1 / 7, 1 / 9)
    kernel = tk.InformationKernel(fitted, decay=1)
    assert pickle.loads(pickle.dumps(kernel))("(new a)", "(new a)") == pytest.approx(math.log2(9))


def test_given_probabilities_are_copied_and_complete():
    table = {("S", "a"): 0.5}
    kernel = tk.InformationKernel(table, decay=1)
    table["S", "a"] = 0.25
    assert kernel("(S a)", "(S a)") == pytest.approx(1)
    with pytest.raises(ValueError, match=r"rule \('S', 'b'\)"):
        kernel("(S a)", "(S b)")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: tk.SubsetTreeKernel(0), "decay"),
        (lambda: tk.SubtreeKernel(math.nan), "decay"),
        (lambda: tk.PartialTreeKernel(mu=2), "mu"),
        (lambda: tk.PartialTreeKernel(terminal_factor=-1), "terminal_factor"),
        (lambda: tk.InformationKernel({("S", "a"): 0}), "probability"),
        (lambda: tk.InformationKernel({"S -> a": 1}), "tuple"),
        (lambda: tk.InformationKernel(None, fragments="all"), "fragments"),
        (lambda: tk.InformationKernel(None, 1, "subtree", "printed"), "subset"),
        (lambda: tk.InformationKernel(None)("(S a)", "(S a)"), "'S' has no weight"),
        (lambda: tk.RuleProbabilities.fit(["{a}"]), "no rules"),
    ],
)
def test_bad_parameters(make, message):
    with pytest.raises(ValueError, match=message):
        make()


VECTORS = {"a": [1, 0, 0], "b": [3, 4, 0], "c": [0, 1, 1]}
COSINES = {"ab": 0.6, "ac": 0, "bc": 0.8 / math.sqrt(2)}


def cosine(x, y):
    return 1 if x == y else COSINES.get("".join(sorted(x + y)), 0)


@pytest.mark.parametrize(
    "similarity",
    [VECTORS, cosine, tk.Vectorized(lambda a, b: [[cosine(x, y) for y in b] for x in a])],
)
@given(corpora("abcd", 6), corpora("abcd", 6), st.sampled_from([0, 0.58]), st.booleans())
def test_the_smoothed_kernel(similarity, workers, X, Y, threshold, normalize):
    kernel = tk.PartialTreeKernel(0.7, 0.5, 2, similarity, normalize, threshold)

    def raw(a, b):
        return partial_tree(kernel, a, b, lambda x, y: cosine(x, y) * (cosine(x, y) >= threshold))

    def value(a, b):
        return raw(a, b) / (math.sqrt(raw(a, a) * raw(b, b)) or 1 if normalize else 1)

    for columns in (X, Y):
        wanted = np.reshape([[value(a, b) for b in columns] for a in X], (len(X), len(columns)))
        assert_allclose(tk.gram(X, columns, kernel, workers=workers), wanted, rtol=1e-12)


def test_exact_matching_is_the_plain_kernel():
    X = random_trees(3, 20, 1, 20)
    smoothed = tk.PartialTreeKernel(similarity=lambda x, y: x == y)
    assert_allclose(tk.gram(X, kernel=smoothed), tk.gram(X, kernel=tk.PartialTreeKernel()), 1e-12)


@pytest.mark.parametrize("similarity", [lambda x, y: x <= y, lambda x, y: math.nan, {"a": 1}])
def test_bad_similarities(similarity):
    with pytest.raises(ValueError, match=r"symmetric|finite"):
        tk.gram(["{a{b}}"], kernel=tk.PartialTreeKernel(similarity=similarity))


@pytest.mark.parametrize("name", KERNELS)
def test_a_triangle_of_many_columns_skips_only_what_it_does_not_need(name):
    def weighted(tree):
        return tk.Tree(tree.label, map(weighted, tree.children), weight=len(tree) % 3)

    X = tk.Corpus(map(weighted, random_trees(7, 300, 1, 9, "ab")))
    i, j = np.random.default_rng(0).integers(len(X), size=(2, 150))
    wanted = [kernel_value(KERNELS[name], X[a], X[b]) for a, b in zip(i, j, strict=True)]
    np.testing.assert_allclose(tk.gram(X, kernel=KERNELS[name])[i, j], wanted, rtol=1e-12)


def test_documents_as_the_rows_of_an_array():
    documents = [["{a{b}}", "{a{b}}"], ["{a{b}}", "{a{c}}"]]
    assert_array_equal(tk.document_gram(np.array(documents)), tk.document_gram(documents))
