from dataclasses import replace
from itertools import product
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import treekern as tk
from tests.generate import chain, items
from tests.japanese import sentence, sentences
from tests.measures import MEASURES
from tests.oracles import edit_distance
from treekern import ja
from treekern.draw.layout import width


def check_mapping(script, a, b):
    """One to one, in order, and keeping ancestors."""
    x, y = list(a.preorder()), list(b.preorder())
    for (i, j), (k, m) in product(script.mapping, repeat=2):
        assert (i < k) == (j < m) and (i == k) == (j == m)
        assert (i < k < i + len(x[i])) == (j < m < j + len(y[j]))
    kinds = [op.kind for op in script.operations]
    assert kinds.count("delete") == len(a) - len(script.mapping)
    assert kinds.count("insert") == len(b) - len(script.mapping)


@settings(max_examples=200)
@given(
    items(most=10, weights=[None, 1.0]), items(most=10), st.sampled_from(list(MEASURES.values()))
)
def test_scripts(tuned, a, b, measure):
    script = tk.edit_script(a, b, measure)
    wanted = edit_distance(a, b, replace(measure, normalize=False))
    assert script.cost == pytest.approx(wanted, rel=1e-12, abs=0)
    check_mapping(script, a, b)
    assert script.apply(a) == b
    assert tk.edit_script(b, a, measure).apply(b) == a
    assert len(str(script).splitlines()) == len(a) + len(b) - len(script.mapping)


@given(sentences(), sentences(), st.booleans(), st.sampled_from([True, False, "counted"]))
def test_scripts_of_sentences(tuned, a, b, sort, move):
    measure = ja.SentenceDistance(False, move, sort)
    script = tk.edit_script(a, b, measure)
    assert script.cost == pytest.approx(tk.cdist([a], [b], measure)[0, 0], rel=1e-12)
    assert script.apply(a) == measure.trees([b])[0]
    for op in script.operations:
        assert op.source is None or op.old.word == a.chunks[op.source].head.lemma
        assert op.target is None or op.new.word == b.chunks[op.target].head.lemma


def test_the_sort_reports_the_original_chunks():
    a = sentence(("猫", "が", 2), ("犬", "を", 2), ("見る", "", -1))
    b = sentence(("犬", "を", 2), ("猫", "が", 2), ("見る", "", -1))
    script = tk.edit_script(a, b, ja.SentenceDistance.case("B"))
    assert (sorted(script.mapping), script.operations) == ([(0, 1), (1, 0), (2, 2)], [])


def test_operations_say_where_they_apply():
    assert len(tk.edit_script("{c}", "{c{a{a}}}").operations) == 2
    beside, nested = (tk.edit_script("{r}", b).operations for b in ("{r{x}{y}}", "{r{y{x}}}"))
    assert [(op.new, op.parent, op.position) for op in beside] == [("x", 0, 0), ("y", 0, 1)]
    assert [(op.new, op.parent, op.position) for op in nested] == [("y", 0, 0), ("x", 1, 0)]
    (free,) = tk.edit_script("{a}", "{b}", tk.EditDistance(rename=0)).operations
    assert (str(free), free.cost) == ("rename 'a' (node 0 of A) to 'b'", 0)
    with pytest.raises(ValueError, match="another tree"):
        tk.edit_script("{a}", "{b}").apply("{c}")


def test_text_is_aligned_with_wide_characters():
    lines = str(tk.edit_script("{文{猫が}{x\x1b}}", "{文{犬}{y}}")).splitlines()
    assert {width(line.partition("~")[0]) for line in lines[1:]} == {9}
    assert "\x1b" not in lines[2]


def test_labels_stay_text_in_svg():
    label = '</text><script>&"\x00'
    for drawn in (tk.Tree(label), tk.edit_script(tk.Tree(label), "{b{c}}")):
        root = ElementTree.fromstring(drawn._repr_svg_())
        assert '</text><script>&"\\x00' in [element.text for element in root]
    assert chain(100_000)._repr_svg_() is None
