import pickle
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.generate import corpora, random_trees
from tests.measures import KERNELS, MEASURES
from tests.oracles import edit_distance, kernel_value
from treekern import ja
from treekern.search import pruned

WEIGHTED = corpora("ab", 7, weights=[0, 0.5, 3], size=6)


@pytest.mark.parametrize("name", MEASURES)
@given(corpora(size=7), corpora(size=1), corpora(size=1))
def test_distances_against_the_oracle(name, small_tiles, X, first, second):
    index = tk.Index(X, MEASURES[name])
    for queries in (first, second, first + second):
        wanted = [[edit_distance(a, b, MEASURES[name]) for b in X] for a in queries]
        assert_allclose(index.compare(queries), np.reshape(wanted, (len(queries), len(X))), 1e-12)


@pytest.mark.parametrize("name", KERNELS)
@pytest.mark.parametrize("normalize", [False, True])
@given(WEIGHTED, WEIGHTED)
def test_kernels_against_the_oracle(name, normalize, small_tiles, X, queries):
    kernel = replace(KERNELS[name], normalize=normalize)
    index = tk.Index(X, kernel)
    for query in queries[:2]:
        assert_allclose(
            index.compare([query])[0], [kernel_value(kernel, query, b) for b in X], 1e-12
        )


OTHERS = {
    "sst": tk.SubsetTreeKernel(normalize=True),
    "smoothed": tk.PartialTreeKernel(similarity=lambda a, b: 1 / (1 + abs(a - b))),
    "vectors": tk.PartialTreeKernel(
        similarity={k: [1, k % 3, k % 5] for k in range(1, 100)}, threshold=0.8, normalize=True
    ),
    "information": tk.InformationKernel(tk.RuleProbabilities({(0, 1): 2})),
    "unit": tk.EditDistance(),
    "by label": tk.EditDistance(lambda a: 1 + a // 4, 2, lambda a, b: abs(a // 2 - b // 2)),
    "callable": lambda a, b: abs(len(a) - len(b)),
}


@pytest.mark.parametrize("name", OTHERS)
def test_queries_with_labels_that_the_index_lacks(name, monkeypatch):
    monkeypatch.setattr(pruned, "_MANY_ITEMS", 0)
    measure, X = OTHERS[name], tk.Corpus(random_trees(0, 600, 1, 12, range(6)))
    index, queries = tk.Index(X, measure), [*random_trees(1, 5, 1, 12, range(3, 12)), X[4]]
    full = (tk.gram if isinstance(measure, tk.Kernel) else tk.cdist)(queries, X, measure)
    sign = -1 if isinstance(measure, tk.Kernel) else 1
    for query, row in zip(queries, full, strict=True):
        assert_allclose(index.compare([query])[0], row, rtol=1e-12)
        for k in (3, 200):
            assert_allclose(index.nearest([query], k)[0][0], sign * np.sort(sign * row)[:k], 1e-12)
        for radius in (0.5, 2):
            wanted = np.flatnonzero(sign * row <= sign * radius + 1e-13)
            assert_array_equal(index.within([query], radius)[1], wanted)


def test_sentences():
    words = ["犬", "猫", "鳥", "魚", "雨", "車"]
    texts = [
        f"{a}が{b}を{c}。" for a in words for b in words for c in ("追った", "見た", "描く", "探す")
    ]
    measure = ja.SentenceDistance().fit(texts)
    index = tk.Index(texts, measure)
    for query in ("象が猫を見た。", "狐と狸が走る。", texts[3]):
        row = tk.paired([query] * len(texts), texts, measure)
        assert_allclose(index.compare([query])[0], row, rtol=1e-12)
        assert_allclose(index.nearest([query], 3)[0][0], np.sort(row)[:3], rtol=1e-12)


@pytest.mark.parametrize("measure", [None, tk.PartialTreeKernel(normalize=True)])
def test_threads_and_pickles(measure):
    X, queries = random_trees(2, 400, 2, 20), [[tree] for tree in random_trees(3, 40, 2, 20)]
    index = tk.Index(X, measure)
    again = pickle.loads(pickle.dumps(index))
    assert (len(again), again.corpus) == (400, tk.Corpus(X))

    def ask(index, query):
        return np.hstack([index.compare(query), *index.nearest(query, 3)])

    with ThreadPoolExecutor(4) as pool:
        found = list(pool.map(ask, [index] * len(queries), queries))
    assert_array_equal(found, [ask(again, query) for query in queries])


def test_within_itself_and_empty_inputs():
    X = ["{a{b}}", "{a{c}}", "{x{y}{z}}"]
    assert_array_equal(tk.Index(X).within(radius=1), [[0], [1], [1]])
    for measure in (None, tk.SubtreeKernel()):
        assert tk.Index([], measure).compare(X).shape == (3, 0)
        assert tk.Index([], measure).nearest(X)[1].shape == (3, 0)
        assert tk.Index(X, measure).nearest([])[1].shape == (0, 3)


def test_adding_corpora():
    both = tk.Corpus(["{a{b}}"], ["x"]) + tk.Corpus(["{b}", "{c{a}}"], names=["m", "n"])
    assert list(both) == [tk.parse(text) for text in ("{a{b}}", "{b}", "{c{a}}")]
    assert (both.classes, both.names) == (["x", None, None], [None, "m", "n"])
    with pytest.raises(TypeError):
        both + ["{a}"]  # noqa: RUF005
