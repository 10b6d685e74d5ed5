import ast
import gc
import pickle
import weakref
from types import SimpleNamespace
from xml.etree import ElementTree

import lxml.etree
import nltk
import pytest
from hypothesis import given

import treekern as tk
from tests.generate import items
from treekern.edit.mapping import map_nodes
from treekern.edit.measure import UNIT_COSTS, ScriptMeasure


def python(code):
    return tk.from_ast(ast.parse(code), origins=True)


def cases():
    """A converter, its input, and the origins in preorder."""
    cut = ast.parse("a[:1]").body[0].value
    bound = cut.slice.upper
    yield tk.from_ast, [cut], [cut, cut.value, cut.value, cut.slice, cut.slice, bound, bound]
    for library in (ElementTree, lxml.etree):
        a = library.fromstring('<a k="v"><b>x</b>y</a>')
        yield tk.from_xml, a, [a, a, a, a[0], a[0], a]
    s = nltk.Tree.fromstring("( (S (N it) rains))")
    yield tk.from_nltk, s, [s[0], s[0][0], s[0][0], s[0]]
    value = {"b": ["[]", {}], "a": 1}
    yield tk.from_json, value, [value] * 4 + [value["b"], value["b"], value["b"][1]]
    yield tk.from_json, "alone", ["alone"]
    yield tk.from_parents, [2, -1, -1], [1, 2, 0]
    it, rains = SimpleNamespace(i=0, dep_="nsubj"), SimpleNamespace(i=1, dep_="ROOT")
    it.head = rains.head = rains
    yield tk.from_spacy, [it, rains], [rains, it]
    tree = tk.parse("{a{b{c}}{b}}")
    yield tk.Tree.from_object, tree, list(tree.preorder())


@pytest.mark.parametrize(("convert", "source", "origins"), list(cases()))
def test_each_converter(convert, source, origins):
    plain, item = convert(source), convert(source, origins=True)
    assert [id(node.origin) for node in item.preorder()] == list(map(id, origins))
    assert all(node.origin is None for node in plain.preorder())
    assert (item, hash(item), repr(item)) == (plain, hash(plain), repr(plain))
    assert tk.distance(item, plain) == 0
    assert pickle.dumps(item) == pickle.dumps(plain)


@pytest.mark.parametrize("convert", [tk.Tree.from_object, lambda n, **k: tk.from_spacy([n], **k)])
def test_a_source_that_holds_its_tree_is_freed(convert):
    class Source:
        label, children, i, dep_ = "a", (), 0, "ROOT"

    source = Source()
    source.head, source.tree = source, None
    source.tree = convert(source, origins=True)
    alive = weakref.ref(source)
    del source
    gc.collect()
    assert alive() is None


@given(items(most=8), items(most=8))
def test_operations_lead_to_the_origins(a, b):
    x, y = (tk.Forest(tk.Tree.from_object(t, origins=True) for t in side.trees) for side in (a, b))
    script, plain = tk.edit_script(x, y), tk.edit_script(a, b)
    assert script == plain and str(script) == str(plain)
    for op in script.operations:
        assert op.source_origin is (None if op.source is None else list(a.preorder())[op.source])
        assert op.target_origin is (None if op.target is None else list(b.preorder())[op.target])


def test_operations_name_lines():
    script = tk.edit_script(python("a\nb + c\ndel d"), python("\na\nb - c\ndel d\npass"))
    assert list(map(str, script.operations)) == [
        "rename 'Add' (line 2 of A) to 'Sub' (line 3 of B)",
        "insert 'Pass' (line 5 of B)",
    ]
    assert "Sub (line 3)" in script.to_svg()
    assert str(script).splitlines()[-1].split() == ["+", "5:", "└─Pass"]


def test_a_node_without_a_line_takes_its_first_childs():
    a, b = python("if a:\n b\nelse:\n c"), python("if a:\n b\n c")
    assert str(*tk.edit_script(a, b).operations) == "delete 'orelse' (line 4 of A)"


def test_origins_on_one_side_and_below_a_plain_root():
    element = tk.from_xml(lxml.etree.fromstring("<a>\n<b/></a>"), origins=True)
    script = tk.edit_script("{r{a{c}}}", tk.Tree("s", [element]))
    assert list(map(str, script.operations)) == [
        "rename 'r' (node 0 of A) to 's'",
        "rename 'c' (node 2 of A) to 'b' (line 2 of B)",
    ]


def test_a_pickled_script_leaves_its_origins_behind():
    elements = [lxml.etree.fromstring(text) for text in ("<a><b/></a>", "<a><c/></a>")]
    script = tk.edit_script(*(tk.from_xml(element, origins=True) for element in elements))
    stored = pickle.loads(pickle.dumps(script))
    assert stored == script and script.operations[0].source_origin is elements[0][0]
    assert (stored.operations[0].source_origin, stored.operations[0].source_line) == (None, None)
    assert str(stored) == str(tk.edit_script("{a{b}}", "{a{c}}"))


def test_origins_go_by_the_numbers_of_a_rearranged_tree():
    class LastTwoSwapped(ScriptMeasure):
        def _align(self, a, b):
            part = tk.Tree(b.label, [tk.Tree(b.children[k].label) for k in (2, 1)])
            return (a, None), (part, [3, 2, 0]), map_nodes(UNIT_COSTS, a, part)

    script = tk.edit_script(
        python("break\nbreak"), python("pass\ncontinue\nbreak"), LastTwoSwapped()
    )
    assert str(*script.operations) == "rename 'Break' (line 2 of A) to 'Continue' (line 2 of B)"
    assert [row.split()[-2] for row in str(script).splitlines()] == ["1:", "3:", "2:"]
