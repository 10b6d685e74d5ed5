from itertools import permutations

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.ja.minimal_pairs import GROUPS
from treekern import ja

SENTENCES = ja.parse(text for first, same, _ in GROUPS for text in [first, *same])
FORMS = st.sampled_from(["nが", "nを", "nに", "nは", "nの"])


def holds(sentence, dependents, head):
    forms = [ja.reduce(ja.Sentence((chunk,))) for chunk in sentence.chunks]
    return any(
        forms[k][0] == head and ["".join(forms[c]) for c in chosen] == dependents
        for k, below in enumerate(sentence.dependents()[:-1])
        for chosen in permutations(below, len(dependents))
    )


@settings(max_examples=25, deadline=None)
@given(st.lists(FORMS, min_size=1, max_size=3), st.sampled_from("vjn"))
def test_against_a_search_of_the_arcs(dependents, head):
    pattern = ja.ArcPattern(", ".join(f"{form} → {head}" for form in dependents))
    wanted = [holds(sentence, dependents, head) for sentence in SENTENCES]
    assert (pattern.distances(SENTENCES) == 0).tolist() == wanted


@pytest.mark.parametrize(
    ("pattern", "marked", "other"),
    [
        ("nが → j", "«音が»とても«大きい。»", "音が鳴る。"),
        ("電源が->入る", "«電源が»急に«入りません»", "電源を入れる"),
        ("電源 → 入らない", "«電源は»«入りません»", "電源が入ります"),
        ("洗濯機が → v", "雨だ。«洗濯機が»«壊れた»", "掃除機が壊れた"),
        ("nの → nの → nが", "«犬の»«耳の»«毛が»白い", "犬の毛が白い"),
        ("nの → nを、nを → v", "«犬の»«毛を»«切る»", "毛を切る"),
        ("nを → v, nの → nが", "«犬の»«毛が»«床を»«汚す»", "毛が床を汚す"),
        ("Nが ⇒ V", "«雨が»«降る»", "雨は降る"),
        ("nが ー> j", "«音が»«大きい»", "音が鳴る"),
        ("iphoneが → j", "«iPhoneが»«重い»", "iPadが重い"),
        ("商品が → 届いていない", "«商品が»«届いてない»", "商品が届いている"),
        ("1,000円を → v", "«1,000円を»«払った»", "1人で2,000円を払った"),
        ("＊が → ＊", "«雨が»«降る»", "雨は降る"),
    ],
)
def test_symbols_words_and_chains(pattern, marked, other):
    pattern, text = ja.ArcPattern(pattern), marked.replace("«", "").replace("»", "")
    hit, miss, empty = pattern.distances([text, other, ""])
    assert hit == 0 < min(miss, empty)
    assert (pattern.mark(text), pattern.mark("")) == (marked, "")


@pytest.mark.parametrize(
    ("pattern", "message"),
    [
        ("", "lacks a chunk"),
        ("nが →", "lacks a chunk"),
        ("犬が猫を → v", "not one chunk"),
        ("nが → vない", "only particles"),
        ("n → v → j, j → v", "cycle"),
        (",".join(["n → v"] * 7), "too many"),
    ],
)
def test_bad_patterns(pattern, message):
    with pytest.raises(ValueError, match=message):
        ja.ArcPattern(pattern)


def test_a_negation_in_a_chunk_of_its_own():
    texts = ["値段が高くありません", "値段が高くはない", "値段が高くない", "値段が高いです"]
    assert ja.ArcPattern("値段が → 高くない").distances(texts).tolist() == [0, 0, 0, 1]
