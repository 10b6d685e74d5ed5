"""TEDS against its definition, and against the programs that its variants follow."""

import random

import pytest
from lxml import etree, html
from rapidfuzz.distance import Levenshtein

import treekern as tk
from tests.metrics import originals
from tests.metrics.samples import published_tables, random_table
from tests.oracles import zhang_shasha
from treekern.metrics import teds
from treekern.metrics.scoring import METRICS


def table_pairs(count=30, **options):
    tables = [random_table(random.Random(seed), **options) for seed in range(2 * count)]
    near = [
        table.replace("1.5", "15", 1).replace(' colspan="2"', "", 1) for table in tables[:count]
    ]
    return tables[count:] + near, 2 * tables[:count]


def literal_teds(predicted, true, cells, structure_only=False, ignore_nodes=()):
    def tokens(element):
        found = list(element.text or "")
        for inner in element:
            found += [f"<{inner.tag}>", *tokens(inner)]
            found += [] if inner.tag == "unk" else [f"</{inner.tag}>"]
            found += "" if inner.tag in cells else inner.tail or ""
        return found

    def tree(element):
        if element.tag not in cells:
            return tk.Tree((element.tag, ()), map(tree, element))
        spans = element.get("colspan"), element.get("rowspan")
        return tk.Tree((spans, () if structure_only else tuple(tokens(element))))

    def rename(a, b):
        return 1 if a[0] != b[0] else Levenshtein.normalized_distance(a[1], b[1])

    tables = [html.fromstring(text).find("body/table") for text in (predicted, true)]
    for table in tables:
        etree.strip_tags(table, *ignore_nodes)
    distance = zhang_shasha(*map(tree, tables), tk.EditDistance(rename=rename))
    return 1 - distance / max(len(table.findall(".//*")) for table in tables)


@pytest.mark.parametrize("options", [{}, {"structure_only": True}, {"ignore_nodes": ["b"]}])
@pytest.mark.parametrize(("variant", "cells"), [(None, ["td", "th"]), ("pubtabnet", ["td"])])
def test_definition(variant, cells, options, workers):
    pairs = table_pairs()
    wanted = [literal_teds(*pair, cells, **options) for pair in zip(*pairs, strict=True)]
    found = METRICS["teds"](variant=variant, **options).score(*pairs, workers).values
    assert found == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("variant", [None, "pubtabnet", "paddleocr"])
def test_published_scores(data, variant):
    predicted, true, wanted = published_tables(data)
    found = teds([predicted[k] for k in true], [true[k]["html"] for k in true], variant=variant)
    assert found == pytest.approx([wanted["batch"][k] for k in true], abs=1e-12)


@pytest.mark.parametrize("structure_only", [False, True])
def test_paddleocr(structure_only):
    pairs = table_pairs()
    wanted = originals.paddleocr().TEDS(structure_only).batch_evaluate_html(*pairs)
    assert teds(*pairs, structure_only, "paddleocr") == pytest.approx(wanted, abs=1e-12)


@pytest.mark.parametrize("structure_only", [False, True])
@pytest.mark.parametrize("wrapped", [False, True])
def test_docling_eval(wrapped, structure_only):
    score, pairs = originals.docling_eval(), table_pairs(wrapped=wrapped)
    wanted = [score(*pair, structure_only) for pair in zip(*pairs, strict=True)]
    assert teds(*pairs, structure_only, "docling-eval").tolist() == wanted


def row(cells):
    return f"<table><tr>{cells}</tr></table>"


def test_a_header_is_a_cell():
    predicted, true = (
        [row("<th>Zzzzz</th>"), row("<td>Revenue</td>")],
        [row("<th>Revenue</th>")] * 2,
    )
    assert teds(predicted, true).tolist() == [0.5, 1]
    assert teds(predicted, true, variant="pubtabnet").tolist() == [1, 0.5]


def test_only_a_variant_falls_below_zero():
    pair = ["<table>" + "<div>" * 5 + "</table>"], ["<table>" + "<td></td>" * 5 + "</table>"]
    assert teds(*pair)[0] == 0 > teds(*pair, variant="pubtabnet")[0]


def test_docling_eval_drops_emphasis_and_rounds():
    pair = [row("<td><b>abx</b></td>")], [row("<th>abc</th>")]
    assert teds(*pair, variant="docling-eval").tolist() == [0.833]


MARKDOWN = "| a | b \\| c |\n|---|--:|\n| **1** | 2<br>3 & 4 |\n"
SAME = (
    "<table><thead><tr><th>a</th><th>b | c</th></tr></thead><tbody><tr>"
    "<td><strong>1</strong></td><td>2<br>3 &amp; 4</td></tr></tbody></table>"
)


@pytest.mark.parametrize("variant", [None, "docling-eval"])
@pytest.mark.parametrize(
    "text", [MARKDOWN, f"Here:\n\n{MARKDOWN}\nDone.", f"```markdown\n{MARKDOWN}```", SAME.encode()]
)
def test_markdown(text, variant):
    assert teds([text, SAME], [SAME, text], variant=variant).tolist() == [1, 1]


@pytest.mark.parametrize(
    "text",
    [
        '<div><TABLE><tr><td colspan="">a<!-- note --></td></tr></TABLE></div>',
        "Here:\n```html\n<table><tr><td rowspan=x>a</td></tr></table>\n```",
        '<?xml version="1.0" encoding="utf-16"?><table><tr><td>a',
    ],
)
def test_untidy_html(text):
    assert teds([text], [row("<td>a</td>")])[0] == 1


def test_labels_of_a_script():
    script = METRICS["teds"]().explain(row("<th colspan=2>a<b>c</b></th>"), row("<td>a</td>"))
    (operation,) = script.operations
    label = operation.old
    assert (label.tag, label.colspan, label.rowspan, label.text) == ("td", 2, 1, "a<b>c</b>")
    assert str(label) == "<td colspan=2>a<b>c</b>"


def test_a_script_costs_what_the_score_lost():
    metric = METRICS["teds"]()
    for pair in zip(*table_pairs(8), strict=True):
        size = max(len(html.fromstring(text).findall("body/table//*")) for text in pair)
        assert 1 - metric.explain(*pair).cost / size == pytest.approx(teds(pair[:1], pair[1:])[0])


def test_unknown_variant():
    with pytest.raises(ValueError, match=r"one of .*'docling-eval'.* not 'docling'"):
        teds([], [], variant="docling")


def test_a_flood_of_tags_in_cells_gains_nothing():
    true = row("<td>a</td>" * 9)  # n is 10, and a wrong cell with 8 missing costs 9
    floods = [row(f"<td>{'<br>' * count}</td>") for count in (110, 111, 3000)]
    assert teds(floods, [true] * 3) == pytest.approx([1 - 9 / 112, 0.1, 0.1])
    assert teds(floods[2:], [true], variant="pubtabnet")[0] == pytest.approx(1 - 9 / 3002)


@pytest.mark.parametrize(
    "text",
    [
        f"No <table> tag needed:\n\n{MARKDOWN}",
        f"Here is the `<table>`:\n```html\n{SAME}\n```",
        f"I used a <table> with `<tr>` rows:\n{SAME}\nDone.",
        f"Here: `{SAME}`",
        f"```python\nx = a | b\n```\nIt gives:\n```\n{MARKDOWN}```",
        f"{MARKDOWN}Hope this helps!\r\nBye.",
        f"<think>{row('<td>draft</td>')}</think>\n{MARKDOWN}",
    ],
)
def test_chat_changes_nothing(text):
    assert teds([text], [SAME])[0] == 1


def test_a_mention_is_no_table():
    assert METRICS["teds"]().score(["I see no <table> here."], [SAME]).problems == ["unparsable"]


def test_a_variant_in_the_place_of_structure_only():
    with pytest.raises(TypeError, match="structure_only must be True or False, not 'pubtabnet'"):
        teds([], [], "pubtabnet")


def test_a_cell_of_over_ten_megabytes_is_read():
    true = row("<td>a</td><td>b</td>")
    predicted = row(f"<td>{'x' * 11_000_000}</td><td>b</td>")
    assert teds([predicted], [true]) == pytest.approx([2 / 3])
