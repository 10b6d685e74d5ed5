import ast
from types import SimpleNamespace
from xml.etree import ElementTree

import lxml.etree
import lxml.objectify
import nltk
import numpy as np
import pytest

import treekern as tk


@pytest.mark.parametrize(
    "text",
    ["(S (NP it) (VP rains))", "( (S a))", "( (S a) (T))", "( (S a) (ID x))", "( (ID x))", "(())"],
)
def test_nltk(text):
    assert tk.from_nltk(nltk.Tree.fromstring(text)) == tk.parse(text)


def test_spacy():
    tokens = [SimpleNamespace(i=k, dep_=dep, text=dep * 2) for k, dep in enumerate("abcd")]
    for token, head in zip(tokens, [1, 1, 1, 3], strict=True):
        token.head = tokens[head]
    assert str(tk.from_spacy(tokens)) == "{b{a}{c}}{d}"
    assert str(tk.from_spacy(tokens[2:], "text")) == "{cc}{dd}"


def test_ast():
    node = ast.parse("f(x, None)", mode="eval").body
    assert str(tk.from_ast(node)) == "{Call{Name{'f'}}{Name{'x'}}{Constant{None}}}"
    assert str(tk.from_ast(node, values=False)) == "{Call{Name}{Name}{Constant}}"


PROGRAMS = [
    *("a[1:]", "a[:1]", "a[::1]", "{**a, b: c}", "{a: b, **c}", "f(a)", "f(*a)", "f(**a)"),
    *(
        f"def f({x}): 0"
        for x in ("a", "*a", "**a", "*, a", "a, /", "a=1", "*, a=1, b", "*, a, b=1")
    ),
    *("@a\ndef f(): 0", "def f() -> a: 0", "if a:\n x\n y", "if a:\n x\nelse:\n y"),
    *(f"try: x\nexcept E: y\n{clause}: z" for clause in ("else", "finally")),
]


def test_different_programs_are_different_trees():
    assert len({tk.from_ast(ast.parse(code).body) for code in PROGRAMS}) == len(PROGRAMS)


@pytest.mark.parametrize("convert", [tk.from_ast, tk.from_nltk])
def test_source_text_is_not_taken_for_a_leaf(convert):
    with pytest.raises(TypeError, match="not str"):
        convert("(S a)")


def test_objectified_xml():
    assert str(tk.from_xml(lxml.objectify.fromstring("<a><b>1</b><b/></a>"))) == '{a{b{"1"}}{b}}'


@pytest.mark.parametrize("library", [ElementTree, lxml.etree])
def test_xml(library):
    element = library.fromstring('<a z="1" b="2"> x<!-- no -->y <c/>t</a>')
    assert str(tk.from_xml(element)) == '{a{@b{"2"}}{@z{"1"}}{"xy"}{c}{"t"}}'
    assert str(tk.from_xml(library.ElementTree(element), False, False)) == "{a{c}}"


def test_json():
    assert len({tk.from_json(value) for value in (1, 1.0, True, "1", [1], "[]", [], {}, None)}) == 9
    assert tk.from_json({"a": 1, "b": [2]}) == tk.from_json({"b": [2], "a": 1})
    assert [node.label for node in tk.from_json({"a": [2]}).preorder()] == ["{}", '"a":', "[]", "2"]


def test_parents():
    assert str(tk.from_parents(np.array([2, 2, -1]), "abc")) == "{c{a}{b}}"
    for parents in ([0], [1, 0], [-1, 5], [-2]):
        with pytest.raises(ValueError, match="parent of node"):
            tk.from_parents(parents)


@pytest.mark.parametrize(
    ("value", "converter"),
    [
        ({"a": 1}, "json"),
        (ast.parse("1"), "ast"),
        (nltk.Tree("a", []), "nltk"),
        (ElementTree.Element("a"), "xml"),
    ],
)
def test_errors_name_the_converter(value, converter):
    for call in (lambda: tk.distance(value, "{a}"), lambda: tk.pdist([value])):
        with pytest.raises(TypeError, match=f"from_{converter}"):
            call()
