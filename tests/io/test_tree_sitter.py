import inspect
import textwrap

import pytest
import tree_sitter
import tree_sitter_python
from hypothesis import given
from hypothesis import strategies as st

import treekern as tk

PARSER = tree_sitter.Parser(tree_sitter.Language(tree_sitter_python.language()))


def converted(code, **options):
    return tk.from_tree_sitter(PARSER.parse(code.encode()), **options)


def oracle(node, source, values, anonymous, comments):
    def text(start, end, blank=b""):
        piece = source[start:end]
        wanted = values and node.is_named and piece.strip(blank)
        return [tk.Tree(repr(piece.decode("utf-8", "surrogateescape")))] if wanted else []

    def kept(child):
        if child.is_extra and child.type in ("comment", "line_continuation"):
            return comments and child.type == "comment"
        wanted = {"all": True, "none": False, "operators": child.type not in list("()[]{},;\"'`")}
        return child.is_named or child.is_missing or wanted[anonymous]

    if not node.children:
        return tk.Tree("MISSING " * node.is_missing + node.type, text(*node.byte_range))
    children, done, layout = [], node.start_byte, b" \t\r\n\f\\"
    for child in node.children:
        children += text(done, child.start_byte, layout)
        children += [oracle(child, source, values, anonymous, comments)] if kept(child) else []
        done = child.end_byte
    return tk.Tree(node.type, children + text(done, node.end_byte, layout))


PIECES = [*"x1木+:,()[]'$ \n", "def f", "# c\n", "\\\n", '"a\\nb"', 'f"{x:>3}"', " not in ", "if "]
CODE = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


@given(
    CODE | st.just(inspect.getsource(textwrap.dedent)),
    st.booleans(),
    st.sampled_from(["operators", "all", "none"]),
    st.booleans(),
)
def test_agrees_with_the_oracle(code, values, anonymous, comments):
    root = PARSER.parse(code.encode()).root_node
    for node in [root, *root.children]:
        found = tk.from_tree_sitter(node, values, anonymous=anonymous, comments=comments)
        assert found == oracle(node, code.encode(), values, anonymous, comments)


def test_different_programs_are_different_trees():
    programs = [
        "a + b",
        "a - b",
        "a[1:]",
        "a[:1]",
        r"'a\nb'",
        r"'c\nb'",
        "' '",
        "''",
        "(a,)",
        "(a)",
    ]
    programs += ["def f(): a", "def f(: a", "async def f(): a", "a $"]
    assert len({converted(code) for code in programs}) == len(programs)


def test_layout_and_comments_do_not_count():
    assert converted("x = f(a, b)") == converted("# one\nx = \\\n f(\n a,  # two\n b,\n)\n")
    assert converted("x # one", comments=True) != converted("x # two", comments=True)


def test_depth_has_no_limit():
    deep = converted("(" * 50_000 + "1" + ")" * 50_000, origins=True)
    assert len(deep) == 50_004


def test_operations_lead_to_nodes_and_lines():
    a, b = converted("x\ny + 1", origins=True), converted("x\n\ny + 木", origins=True)
    edit = tk.edit_script(a, b).operations[-1]
    assert (edit.source_origin.text, edit.target_origin.text.decode()) == (b"1", "木")
    assert (edit.source_line, edit.target_line) == (2, 3)


def test_bad_input():
    parsed = PARSER.parse(b"x")
    with pytest.raises(TypeError, match="not str"):
        tk.from_tree_sitter("x")
    with pytest.raises(TypeError, match="from_tree_sitter"):
        tk.distance(parsed, "{a}")
    with pytest.raises(ValueError, match="anonymous must be"):
        tk.from_tree_sitter(parsed, anonymous=True)
    parsed.edit(0, 1, 2, (0, 0), (0, 1), (0, 2))
    with pytest.raises(ValueError, match="edited"):
        tk.from_tree_sitter(parsed)
