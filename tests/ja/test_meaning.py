import math
import pickle

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import treekern as tk
from tests.ja.minimal_pairs import GROUPS
from tests.japanese import sentence
from treekern import ja
from treekern.kernels import cosine

TEXTS = sorted({text for first, same, different in GROUPS for text in [first, *same, *different]})
MEASURES = [ja.MeaningDistance(), ja.MeaningDistance().fit(TEXTS[::3]), ja.StructureDistance()]


def slow_meaning(measure, a, b):
    x, y = ({n.label: measure._weight(n.label) for n in tree.preorder()} for tree in (a, b))
    shared = sum(x[term] * y[term] for term in x.keys() & y.keys())
    return 1 - shared / math.hypot(*x.values()) / math.hypot(*y.values())


@pytest.mark.parametrize(("text", "same", "different"), GROUPS, ids=range(len(GROUPS)))
def test_rewording_is_nearer_than_a_change(text, same, different):
    for collection in (None, TEXTS, [text, *same, *different], [text, different[0]]):
        measure = ja.MeaningDistance().fit(collection) if collection else ja.MeaningDistance()
        assert tk.cdist([text], same, measure).max() < tk.cdist([text], different, measure).min()


@pytest.mark.parametrize("measure", MEASURES[:2])
def test_only_equal_texts_are_at_zero(measure):
    texts = [*TEXTS, "", "。！", "😀", "😢", "あ" * 5000, "あ" * 5001]
    first, second, _ = tk.within([*texts, texts[7]], None, 0, measure)
    assert (first.tolist(), second.tolist()) == ([7], [len(texts)])
    assert measure.pair("ＰＣが壊れた。", "PCが壊れた") == 0


@pytest.mark.parametrize("measure", MEASURES[:2])
def test_sharing_nothing_is_exactly_one(measure):
    assert_array_equal(tk.pdist(["犬が走りません。", "雨が降りません。", "", "？"], measure), 1)


@settings(max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(TEXTS), max_size=70), st.lists(st.sampled_from(TEXTS), max_size=40))
def test_against_the_definition(rows, columns):
    measure = MEASURES[1]
    X, Y = measure.trees(rows), measure.trees(columns)
    others = list(Y)
    wanted = [[slow_meaning(measure, a, b) for b in others] for a in X]
    assert_allclose(tk.cdist(X, Y, measure), np.reshape(wanted, (len(X), len(Y))), atol=1e-6)


@pytest.mark.parametrize("measure", MEASURES)
def test_every_route_gives_the_same_values(measure, monkeypatch, tmp_path):
    monkeypatch.setattr(cosine, "_PANEL", 50)
    X, n = measure.trees(TEXTS), len(TEXTS)
    full = tk.cdist(TEXTS, TEXTS, measure)
    assert full.min() == 0 and full.max() <= 1
    assert_array_equal(tk.pdist(X, measure, workers=2), full[np.triu_indices(n, 1)])
    assert_array_equal(tk.paired(TEXTS, TEXTS[::-1], measure), full[::-1].diagonal())
    assert_array_equal(tk.cdist(X[:99], X[40:], measure, out=tmp_path / "d.npy"), full[:99, 40:])
    assert tk.distance(TEXTS[3], X[4], measure) == full[3, 4]
    index = pickle.loads(pickle.dumps(tk.Index(TEXTS[100:], measure)))
    for rows in (slice(1), slice(5, 120)):
        wanted = full[rows, 100:]
        assert_array_equal(index.compare(TEXTS[rows]), wanted)
        assert_array_equal(index.nearest(TEXTS[rows], 3)[0], np.sort(wanted)[:, :3])
        assert_array_equal(index.within(TEXTS[rows], 0.31)[:2], np.nonzero(wanted <= 0.31))


@pytest.mark.parametrize("measure", MEASURES[::2])
def test_scikit_learn(measure):
    clone = pytest.importorskip("sklearn.base").clone
    from treekern.sklearn import DistanceTransformer

    model = pickle.loads(pickle.dumps(clone(DistanceTransformer(measure)).fit(TEXTS[:30])))
    wanted = tk.cdist(TEXTS[25:35], TEXTS[:30], measure.fit(TEXTS[:30]))
    assert_array_equal(model.transform(TEXTS[25:35]), wanted)


PIECES = [*"おごをがはに。😀犬\u3000", "送り", "ない", "ある", "する", "なり", "ます", "よって"]


@settings(max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(), max_size=10).map("".join))
def test_any_text_is_at_zero_from_itself(text):
    assert ja.MeaningDistance().pair(text, text) == ja.diff(text, text).cost == 0


def test_rare_words_count_for_more():
    measure = ja.MeaningDistance().fit(["犬が鳴く", "犬が走る", "犬が眠る", "犬が噛む", "猫が鳴く"])
    assert measure.pair("犬と猫", "猫") < measure.pair("犬と猫", "犬")
    for texts in ([], ["犬が鳴く"] * 2):
        assert 0 < ja.MeaningDistance().fit(texts).pair("犬が鳴く", "猫が鳴く") < 1


def test_structure_is_the_edit_distance_of_reduced_forms():
    rows = [tk.Forest(map(tk.Tree, ja.reduce(text))) for text in TEXTS[::5]]
    wanted = tk.pdist(rows, tk.EditDistance(normalize=True))
    assert_array_equal(tk.pdist(TEXTS[::5], ja.StructureDistance()), wanted)


@pytest.mark.parametrize("measure", MEASURES)
def test_parses_from_another_dictionary_are_made_again(measure):
    foreign = sentence(("予約", "を", 1), ("変更した", "", -1))
    assert measure.pair(foreign, "予約を変更した") == 0


@pytest.mark.parametrize("measure", MEASURES)
def test_trees_are_refused(measure):
    for items in (tk.Corpus(["{a}", "{b}"]), [tk.Tree("a")] * 2, [1, 2], "犬が走る"):
        with pytest.raises(TypeError, match="text"):
            tk.pdist(items, measure)
    with pytest.raises(TypeError, match="text"):
        measure.pair(tk.Tree("a"), tk.Tree("b"))


def test_diff_shows_every_change():
    for text, _, different in GROUPS:
        assert all(ja.diff(text, other).operations for other in different)
    assert not ja.diff("犬が猫を追った。", "猫を犬が追った").operations
    others = "犬が走りました", "犬が走らなかった", "犬が眠った"
    assert [ja.diff("犬が走った", other).cost for other in others] == [1 / 8, 1 / 2, 1]


@pytest.mark.parametrize(
    ("text", "same", "different"),
    [
        ("対応しません", "対応いたしかねます", "対応いたします"),
        ("解約できない", "解約できかねます", "解約できます"),
        ("画面が映らない", "画面が映らへん", "画面が映る"),
        ("電話してくれない", "電話してくれないのですか", "電話してくれませんか"),
        ("電話してくれない", "電話してくれないんですか", "電話してくれませんか"),
        ("田中が佐藤に連絡した", "田中様が佐藤様にご連絡されました", "佐藤が田中に連絡した"),
        ("父が母にお願いされた", "父は母にお願いされました", "父が母にお願いした"),
        ("担当者が来た", "担当者がお越しになりました", "担当者が来なかった"),
        ("担当者が来た", "担当者がお見えになりました", "担当者が来なかった"),
        ("本は届くが服は届かない", "本は届きますが服は届きません", "服は届くが本は届かない"),
    ],
)
def test_less_plain_negations_and_honorifics(text, same, different):
    near, far = tk.cdist([text], [same, different], ja.MeaningDistance())[0]
    assert near < 0.01 and far > 0.05


@pytest.mark.parametrize("measure", MEASURES[:2])
def test_items_without_terms(measure):
    empty, text = tk.Forest([]), "犬が走る"
    assert tk.cdist([empty, text], [empty], measure).tolist() == [[0], [1]]
    assert tk.paired([empty, empty], [empty, text], measure).tolist() == [0, 1]
    assert tk.Index([empty], measure).compare([text, empty]).tolist() == [[1], [0]]
    assert tk.cdist([text], [], measure).shape == (1, 0)
