import ast
import re
from unittest.mock import patch
from xml.etree import ElementTree

from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import treekern as tk
from tests.generate import chain, items
from treekern.cli import main
from treekern.draw import fold

FUNCTION = '''def summarise(orders, rate=0.2):
    """Totals by customer."""
    totals = {}
    skipped = 0
    for order in orders:
        if order.cancelled or not order.items:
            skipped += 1
            continue
        net = sum(item.price * item.count for item in order.items)
        if net > 100:
            net = net - discount(order.customer, net)
        gross = round(net * (1 + rate), 2)
        totals[order.customer] = totals.get(order.customer, 0) + gross
    ranked = sorted(totals.items(), key=lambda pair: pair[1])
    log.info("skipped %d orders", skipped)
    return ranked[:10]
'''


def flat(roots, depth=0):
    for node in roots:
        yield depth, node
        yield from flat(node.children, depth + 1)


def hidden_nodes(whole, folded):
    """Walks both outlines, and checks that each summary stands for whole, unchanged siblings."""
    nodes, hidden, at = list(flat(whole.roots)), [], 0
    for (depth, node), kind in zip(flat(folded.roots), folded.kinds, strict=True):
        assert (depth, kind) == (nodes[at][0], whole.kinds[at])
        assert len(node) == len(list(flat([node])))
        if summary := re.fullmatch(r"… .* \((\d+) nodes\)", str(node.label)):
            end = at + int(summary[1])
            assert not any(whole.kinds[at:end]) and min(d for d, _ in nodes[at:end]) == depth
            assert end == len(nodes) or nodes[end][0] <= depth
            hidden += range(at, end)
            at = end
        else:
            assert node.label == nodes[at][1].label
            at += 1
    assert at == len(nodes)
    return hidden


@settings(max_examples=200)
@given(st.lists(items(most=6), min_size=4, max_size=4), st.booleans(), st.booleans())
def test_folding_hides_only_what_is_unchanged(parts, wrapped, moved):
    before, old, new, after = parts
    a = tk.Tree("r", [before, tk.Tree("s", [after, old]), before, after])
    middle = [tk.Tree("s", [after, new, before])] if moved else [tk.Tree("s", [after, new]), before]
    b = tk.Tree("r", [before, *middle, tk.Tree("w", [after]) if wrapped else after])
    script = tk.edit_script(a, b)
    with patch.object(fold, "_SCREENFUL", 0):
        *folded, _ = fold.fold_unchanged(*script.marked(), ((), ()))
        left, right = map(hidden_nodes, script.marked(), folded)
        assert [dict(script.mapping)[node] for node in left] == right
        assert len(str(script).splitlines()) <= len(script.to_text(fold=False).splitlines())


def test_three_edits_to_a_function_fit_a_screen():
    changed = FUNCTION.replace("> 100", ">= 100").replace("), 2", "), 3").replace(":10", ":20")
    script = tk.edit_script(*(tk.from_ast(ast.parse(x), origins=True) for x in (FUNCTION, changed)))
    rows = str(script).splitlines()
    assert len(rows) <= 40 and "'summarise'" in str(script)
    assert [row.split(":")[0] for row in rows if " ~ " in row] == ["10", "12", "16"]
    everything = len(script.to_text(fold=False).splitlines())
    for drawn, count in ((script._repr_svg_(), len(rows)), (script.to_svg(fold=False), everything)):
        assert len(ElementTree.fromstring(drawn).findall("{*}rect")) == 1 + 2 * count


def test_small_trees_are_not_folded():
    short, long = (tk.edit_script(chain(size), chain(size)) for size in (40, 41))
    assert str(short) == short.to_text(fold=False)
    assert len(str(long).splitlines()) == 1 and "(41 nodes)" in str(long)


def test_an_edit_deep_down():
    a = b = tk.Tree("a")
    for level in range(5_000):
        a, b = tk.Tree("a", [a]), tk.Tree("a" if level else "b", [b])
    script = tk.edit_script(a, b)
    assert str(script).count("~") == 1 and script._repr_svg_() is None


def test_the_command_folds_unless_told_not_to(tmp_path):
    def diff(*options):
        trees = str([0] * 60 + [1]), str([0] * 60 + [2])
        return CliRunner().invoke(main, ["diff", *trees, *options]).stdout.splitlines()

    assert (len(diff()), len(diff("--full"))) == (6, 63)
    for name, options in (("folded.svg", []), ("full.svg", ["--full"])):
        diff("-o", str(tmp_path / name), *options)
        assert ("…" in (tmp_path / name).read_text("utf-8")) == (not options)
