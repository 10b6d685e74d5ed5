import copy
import gc
import pickle
import random
import sys
import weakref

import numpy as np
import pytest
from hypothesis import given

import treekern as tk
from tests.generate import chain, corpora, items
from treekern import Forest, Tree

AWKWARD = ["", " a b ", "{", "}\\", "\\{", "\\n", "(", "木"]


def test_both_notations_give_one_tree():
    tree = Tree("S", [Tree("NP", [Tree("it")]), Tree("VP", [Tree("rains")])])
    assert len(tree) == 5
    for text in [
        "{S{NP{it}} {VP{rains}}}\n",
        "(S (NP it) (VP rains))",
        "( (S(NP (it))\n(VP rains)))",
    ]:
        assert tk.parse(text) == tree
        assert hash(tk.parse(text)) == hash(tree)


@given(items(AWKWARD).filter(len))
def test_printing_round_trips(item):
    assert tk.parse(str(item)) == item


@given(items([1, ("a", 2), None], weights=[None, 0.5]))
def test_repr_and_pickle_round_trip(item):
    for again in (eval(repr(item)), pickle.loads(pickle.dumps(item))):
        assert again == item
        assert type(again) is type(item)


def test_a_backslash_before_anything_else_stays():
    assert tk.parse(r"{C:\dir\\}").label == "C:\\dir\\"


@pytest.mark.parametrize(
    "text",
    ["", "a", "{a{b}", "{a}}", "{a}x", "{a{b}x}", "(a", "(a))", "(a) b", "(a ())", "(a ((b)))"],
)
def test_bad_brackets(text):
    with pytest.raises(
        ValueError, match=r"expected a tree|unbalanced|text after|text between|empty"
    ):
        tk.parse(text)


def test_equality():
    assert Tree(1) == Tree(1.0) != Tree("1")
    assert Tree(-1) != Tree(-2)  # their hashes are equal
    assert Tree("a", weight=1) != Tree("a")
    assert {Forest(["{a}"])} == {Tree("a")}
    assert tk.parse("{a}{b}") == tk.parse("( (a) (b) )") == Forest(["{a}", "{b}"])


def test_trees_are_immutable():
    children = [Tree("b")]
    tree = Tree("a", children)
    children.clear()
    assert tree.children == (Tree("b"),)
    with pytest.raises(AttributeError):
        tree.label = "c"


def test_a_chain_100_000_deep():
    text = "{a" * 100_000 + "}" * 100_000
    tree = tk.parse(text)
    assert str(tree) == text
    assert repr(tree).count("Tree(") == len(tree) == 100_000
    assert tree == chain(100_000) == tk.parse("(a " * 100_000 + ")" * 100_000)
    assert tree != tk.parse(text.replace("a}", "b}"))
    assert hash(tree) == hash(pickle.loads(pickle.dumps(tree)))
    assert copy.deepcopy(tree) == Tree.from_object(tree) == tk.Corpus([tree])[0]
    assert tk.distance(tree, "{a{b}}") == 99_999


def test_from_object():
    shared = ["leaf"]
    tree = Tree.from_object(["r", shared, shared], lambda n: n[0], lambda n: n[1:] or None)
    assert str(tree) == "{r{leaf}{leaf}}"
    shared.append(shared)
    with pytest.raises(ValueError, match="own descendant"):
        Tree.from_object(shared, lambda n: n[0], lambda n: n[1:])


def test_a_tree_too_large_to_flatten():
    tree = Tree("a")
    for _ in range(70):
        tree = Tree("a", [tree, tree])
    with pytest.raises(ValueError, match="over the limit"):
        tk.Corpus([tree])


@given(corpora(weights=[None, 2.0]))
def test_a_corpus_gives_back_its_items(trees):
    corpus = tk.Corpus(trees, classes=range(len(trees)))
    assert list(corpus) == trees
    assert corpus.sizes.tolist() == [len(tree) for tree in trees]
    assert list(corpus[::-2]) == trees[::-2]
    assert corpus[::-2].classes == list(range(len(trees)))[::-2]
    assert pickle.loads(pickle.dumps(corpus)) == corpus


def test_corpus_indexing():
    corpus = tk.Corpus(np.array(["{a}", "(b c)", "{d}"]))
    assert corpus[-1] == corpus[np.int64(2)] == Tree("d")
    assert corpus[[2, 0]] == tk.Corpus(["{d}", "{a}"])
    assert corpus[corpus.sizes > 1].vocabulary == ("b", "c")
    assert len(corpus[[]]) == 0
    with pytest.raises(IndexError):
        corpus[3]


@pytest.mark.parametrize("value", ["{a}", Tree("a"), {"{a}": 1}, [["{a}"]], [None]])
def test_what_is_no_collection_of_trees(value):
    with pytest.raises(TypeError, match="expected"):
        tk.Corpus(value)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        (0, 3),
        (2, [0, 1, 7]),
        (2, [0, -1, 1]),
        (3, [1, 2, 2]),
        (3, [1, 0, 3]),
        (3, [1, 1, 4]),
        (3, [1, 1]),
        (4, [0, 2]),
        (4, [0, 9, 3]),
        (4, []),
        (5, [1.0]),
        (5, [1.0, -1.0, 1.0]),
    ],
)
def test_a_damaged_pickle_is_refused(field, value):
    restore, state = tk.Corpus(["{a{b}{c}}"]).__reduce__()
    with pytest.raises(ValueError, match=r"damaged|format 3"):
        restore(*state[:field], value, *state[field + 1 :])


@pytest.mark.parametrize("notation", ["{{r{{{}}}}}", "(r {})"])
def test_many_labels_of_every_width_stay_apart(notation):
    rng = random.Random(0)
    words = ["".join(rng.choices("abé木😀", k=rng.randrange(1, 7))) for _ in range(3000)]
    corpus = tk.Corpus([notation.format(word) for word in words])
    assert list(corpus) == [Tree("r", [Tree(word)]) for word in words]
    assert sorted(corpus.vocabulary) == sorted({"r", *words})


def test_an_escaped_label_is_the_same_label():
    assert tk.Corpus([r"{a\b}", r"{a\\b}"]).vocabulary == ("a\\b",)


def test_each_node_is_an_object_of_its_own():
    assert len({id(node) for node in list(tk.Corpus(["{a{b}{b}}"])[0].preorder())}) == 3


@pytest.mark.parametrize("index", [1, -2, 2**70])
def test_an_index_out_of_range(index):
    with pytest.raises(IndexError, match=f"no item {index} in a corpus of 1"):
        tk.Corpus(["{a}"])[index]


def test_a_label_that_refers_to_its_tree_is_collected():
    class Label:
        pass

    label = Label()
    label.tree = tk.from_parents([-1, 0, 0], ["a", label, "b"])
    alive = weakref.ref(label)
    del label
    gc.collect()
    assert alive() is None


def test_building_trees_leaks_no_label():
    label = object()
    before = sys.getrefcount(label)
    list(tk.Corpus([tk.from_parents([-1, 0, 0], [label] * 3)]))
    with pytest.raises(TypeError, match="unhashable"):
        tk.from_parents([-1, 0, 0], [label, label, []])
    assert sys.getrefcount(label) == before
