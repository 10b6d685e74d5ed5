import math
import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose

import treekern as tk
from tests.japanese import sentence, sentences
from tests.oracles import forest_distance, nodes
from treekern import ja
from treekern.edit.simd import instruction_sets

BACKGROUND = [sentence(("犬", "が", 1), ("猫", "", -1)), sentence(("犬", "を", 1), ("犬", "", -1))]
BACKGROUND += [sentence(("鳥", "", -1))]
WEIGHTS = {"犬": 3 / 5 * math.log(3 / 2), "猫": math.log(3) / 5, "鳥": math.log(3) / 5}


def literal_forest(text, sort):
    def key(tree):
        return [(node.label, len(node.children)) for node in tree.postorder()]

    def subtrees(head):
        trees = [
            tk.Tree((c.function.pos, c.head.lemma, c.head.pos), subtrees(k))
            for k, c in enumerate(text.chunks)
            if c.parent == head
        ]
        return sorted(trees, key=lambda t: (t.label, key(t))) if sort and head >= 0 else trees

    return tk.Forest(subtrees(-1))


def literal_distance(a, b, measure):
    """Section 3.3 of the paper."""
    a, b = literal_forest(a, measure.sort), literal_forest(b, measure.sort)

    def weight(v):
        return 2 * (WEIGHTS.get(v.label[1], math.log(3) / 5) if measure.tfidf else 1)

    def move(v, other):
        return 0.5 if measure.move and v.label[1] in [w.label[1] for w in nodes(other)] else 1

    def rename(v, w):
        function, word, pos = (x == y for x, y in zip(v.label, w.label, strict=True))
        same_function = 0 if word else 1 / 8 if pos else 1 / 6
        factor = same_function if function else 1 / 4 if word else 1 / 2
        return (weight(v) + weight(w)) * factor * move(v, b) * move(w, a)

    costs = (lambda v: weight(v) * move(v, b)), (lambda w: weight(w) * move(w, a)), rename
    return forest_distance(a, b, *costs)


@pytest.mark.parametrize("case", "ABCDEFGH")
@given(texts=st.lists(sentences(), min_size=1, max_size=6))
def test_every_case_on_every_route(case, texts, monkeypatch, small_tiles):
    measure = ja.SentenceDistance.case(case).fit(BACKGROUND)
    wanted = np.array([[literal_distance(a, b, measure) for b in texts] for a in texts])
    assert_allclose(tk.distance(texts[0], texts[-1], measure), wanted[0, -1], rtol=1e-12)
    for simd in instruction_sets():
        monkeypatch.setenv("TREEKERN_SIMD", simd)
        assert_allclose(tk.cdist(texts, texts, measure, workers=2), wanted, rtol=1e-12)
        assert_allclose(tk.cdist(texts[:2], texts, measure, workers=1), wanted[:2], rtol=1e-12)


@pytest.mark.parametrize("normalize", [False, True])
def test_blocks_of_many_trees(simd, normalize):
    texts = [sentence((str(k % 7), "が", 1), (str(k % 11), "", -1)) for k in range(150)]
    texts += [sentence((str(k), "", -1)) for k in range(100)]
    measure = ja.SentenceDistance(tfidf=False, normalize=normalize)
    X, (i, j) = measure.trees(texts), np.triu_indices(len(texts), 1)
    assert_allclose(tk.pdist(X, measure), tk.paired(X[i], X[j], measure), rtol=1e-12)


def test_the_three_reorderings():
    phrases = {
        "time": [("15時", "に")],
        "cause": [("変圧器", "の"), ("漏電", "の"), ("ため", "")],
        "fault": [("障害", "が")],
    }

    def ordered(*names):
        chunks = []
        for name in names:
            for k, (word, particle) in enumerate(phrases[name], 1):
                chunks.append((word, particle, 5 if k == len(phrases[name]) else len(chunks) + 1))
        return sentence(*chunks, ("発生", "だ", -1))

    orders = [("time", "fault", "cause"), ("cause", "time", "fault"), ("cause", "fault", "time")]
    texts = [ordered(*order) for order in orders]
    assert not tk.pdist(texts, ja.SentenceDistance.case("B")).any()
    assert tk.pdist(texts, ja.SentenceDistance.case("A")).all()


def test_only_as_many_copies_are_discounted_as_the_other_holds():
    one, three = sentence(("犬", "", -1)), sentence(*[("犬", "", -1)] * 3)
    assert tk.distance(one, three, ja.SentenceDistance(False, move=True)) == 2
    assert tk.distance(one, three, ja.SentenceDistance(False, move="counted")) == 3


def test_far_children_stay_unsorted():
    text = sentence(("鳥", "が", 3), ("猫", "が", 3), ("犬", "が", 3), ("見る", "", -1))
    for reach, words in ((None, "犬猫鳥"), (2, "鳥犬猫"), (1, "鳥猫犬")):
        tree = ja.SentenceDistance(sort_within=reach).trees([text])[0]
        assert "".join(child.label.word for child in tree.children) == words


def test_fitting():
    unfitted = ja.SentenceDistance()
    fitted = pickle.loads(pickle.dumps(unfitted.fit(BACKGROUND)))
    assert {word: fitted.weights[word] for word in WEIGHTS} == pytest.approx(WEIGHTS)
    assert ja.SentenceDistance("idf").fit(BACKGROUND).weights["犬"] == pytest.approx(math.log(1.5))
    with pytest.raises(ValueError, match="fit"):
        tk.pdist(BACKGROUND, unfitted)
    with pytest.raises(ValueError, match="would be 0"):
        unfitted.fit(BACKGROUND[:1])


def test_raw_text_and_the_prefix_key():
    texts = ["変圧器の音", "計量器の音", "雨"]
    by_head, by_prefix = (ja.SentenceDistance(key=key).fit(texts) for key in ("head", "prefix"))
    assert Counter(by_head.weights.keys()) == Counter(["器", "音", "雨", None])
    assert "変圧器" in by_prefix.weights
    assert tk.distance(texts[0], texts[1], by_head) == 0
