import ast
import enum
import inspect
import textwrap
from types import MappingProxyType, SimpleNamespace
from xml.etree import ElementTree

import lxml.etree
import lxml.objectify
import nltk
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import treekern as tk
from tests.io import slow_converters as slow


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


class Size(enum.IntEnum):
    LARGE = 3


WORDS = st.text(' a"\\\n木[]{}', max_size=3)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | WORDS
SCALARS |= st.sampled_from([Size.LARGE, np.float64(0.5), np.str_("a")])


def containers(values):
    objects = st.dictionaries(SCALARS | st.tuples(SCALARS), values, max_size=4)
    arrays = st.lists(values, max_size=4)
    return objects | objects.map(MappingProxyType) | arrays | arrays.map(tuple)


@given(st.recursive(SCALARS, containers, max_leaves=12))
def test_json_agrees_with_the_oracle(value):
    assert tk.from_json(value) == slow.from_json(value)


def test_a_value_without_a_json_form():
    with pytest.raises(TypeError, match="set is not JSON serializable"):
        tk.from_json({"a": [{1}]})


def phrases(children):
    return st.builds(nltk.Tree, st.sampled_from(["S", "ID", 1]), st.lists(children, max_size=4))


@given(phrases(st.recursive(WORDS | st.tuples(WORDS, WORDS), phrases, max_leaves=12)))
def test_nltk_agrees_with_the_oracle(tree):
    assert tk.from_nltk(tree) == slow.from_nltk(tree)


@pytest.mark.parametrize("values", [True, False])
def test_ast_agrees_with_the_oracle(values):
    rare = "global a, b\nfrom .. import c as d\nmatch u'x':\n case None | {1: e, **f}: f'{g!r:3}'"
    for code in [*PROGRAMS, rare, inspect.getsource(textwrap), inspect.getsource(ast)]:
        module = ast.parse(code)
        assert tk.from_ast(module, values) == slow.from_ast(module, values)


def elements(contents):
    attributes = st.sampled_from(["", ' z="1"', ' z="" b=" 2"'])
    body = st.lists(contents, max_size=4).map("".join)
    return st.builds("<{0}{1}>{2}</{0}>".format, st.sampled_from("ab"), attributes, body)


@pytest.mark.parametrize("library", [ElementTree, lxml.etree, lxml.objectify])
@given(
    elements(
        st.recursive(st.sampled_from(["x", " ", "<!--c-->", "<?p?>"]), elements, max_leaves=9)
    ),
    st.booleans(),
    st.booleans(),
)
def test_xml_agrees_with_the_oracle(library, document, text, attributes):
    root = library.fromstring(document)
    assert tk.from_xml(root, text, attributes) == slow.from_xml(root, text, attributes)


@given(st.permutations(range(8)), st.integers(0, 8), st.data())
def test_parents_agree_with_the_oracle(shuffled, count, data):
    order = [node for node in shuffled if node < count]
    parent_of = {node: data.draw(st.sampled_from([-1, *order[:k]])) for k, node in enumerate(order)}
    parents = [parent_of[node] for node in range(count)]
    assert tk.from_parents(parents, range(count)) == slow.from_parents(parents, range(count))


# A converter, how to make one of its nodes, and how to give that a child.
LINKED = {
    "json": (tk.from_json, list, list.append),
    "nltk": (tk.from_nltk, lambda: nltk.Tree("a", []), list.append),
    "ast": (tk.from_ast, lambda: ast.Set([]), lambda node, child: node.elts.append(child)),
    "xml": (tk.from_xml, lambda: ElementTree.Element("a"), ElementTree.Element.append),
}


def linked_chain(kind, depth):
    convert, make, attach = LINKED[kind]
    nodes = [make() for _ in range(depth)]
    for level in range(1, depth):
        attach(nodes[level - 1], nodes[level])
    return convert, nodes, attach


@pytest.mark.parametrize("kind", LINKED)
def test_depth_has_no_limit(kind):
    convert, nodes, _ = linked_chain(kind, 20_000)
    assert tk.Corpus([convert(nodes[0])]).arrays[1].tolist() == list(range(1, 20_001))


@pytest.mark.parametrize("kind", LINKED)
@pytest.mark.parametrize("level", [0, 31, 32, 33, 49])
def test_a_cycle_is_refused(kind, level):
    convert, nodes, attach = linked_chain(kind, 50)
    attach(nodes[-1], nodes[level])
    with pytest.raises(ValueError, match="own descendant"):
        convert(nodes[0])


@pytest.mark.parametrize("kind", LINKED)
def test_a_node_that_occurs_twice_is_no_cycle(kind):
    convert, nodes, attach = linked_chain(kind, 50)
    attach(nodes[40], nodes[41])
    assert len(convert(nodes[0])) == 59


def test_ast_without_docstrings():
    code = "{0}\nclass A:\n {0}\n async def f():\n  {0}\n  'kept'\n def g():\n  {0}\n  1\n"
    code += "if a:\n 'kept'\nlambda: 'kept'\ndef h(): b'kept'"
    documented = ast.parse(code.format("'Words.'"))
    wanted = tk.from_ast(ast.parse(code.format("")))
    assert tk.from_ast(documented, docstrings=False) == wanted
    assert tk.from_ast(documented.body, docstrings=False).trees == wanted.children
    assert len(tk.from_ast(documented)) == len(wanted) + 4 * 3
