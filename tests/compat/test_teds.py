"""PubTabNet's and PaddleOCR's interface to TEDS."""

import random

import pytest
from lxml import html

from tests.metrics import originals
from tests.metrics.samples import published_tables, random_table
from tests.metrics.test_tables import literal_teds
from treekern.compat.teds import TEDS

TABLES = [random_table(random.Random(seed)) for seed in range(40)]
BARE = '<table><tr><td colspan="">表</td></tr></table>'


@pytest.mark.parametrize("options", [{}, {"structure_only": True}, {"ignore_nodes": ["b"]}])
def test_definition(options):
    pred, true = dict(enumerate(TABLES[::2])), {k: {"html": t} for k, t in enumerate(TABLES[1::2])}
    wanted = {k: literal_teds(pred[k], true[k]["html"], ["td"], **options) for k in pred}
    assert TEDS(n_jobs=2, **options).batch_evaluate(pred, true) == pytest.approx(wanted, abs=1e-12)


def test_published_scores(data):
    pred, true, wanted = published_tables(data)
    assert TEDS(n_jobs=2).batch_evaluate(pred, true) == pytest.approx(wanted["batch"], abs=1e-12)
    single = wanted["single"]
    found = TEDS().evaluate(single["pred"], single["true"])
    assert found == pytest.approx(single["teds"], abs=1e-12)


def test_odd_input():
    wrapped = "<html><body><table><tr><td>表</td></tr></table></body></html>"
    assert TEDS().evaluate(BARE.encode(), wrapped) == 1
    for odd in "", None, " ", "<p>a</p>", "|表|\n|-|\n":
        assert TEDS().batch_evaluate_html([odd, BARE, BARE], [BARE, odd, BARE]) == [0, 0, 1]
    assert TEDS().evaluate("<table></table>", "<table></table>") == 1
    assert TEDS().batch_evaluate({}, {"a": {"html": BARE}}) == {"a": 0}


@pytest.mark.parametrize(
    ("method", "arguments", "message"),
    [
        ("evaluate", ([BARE], BARE), "pred must be one table's HTML"),
        ("batch_evaluate", ([BARE], [BARE]), "lists go to batch_evaluate_html"),
        ("batch_evaluate", ({"a": BARE}, {"a": BARE}), r"true_json\['a'\] must be a dict"),
        ("batch_evaluate", ({"a": {"html": BARE}},) * 2, r"pred_json\['a'\] must be one table"),
        ("batch_evaluate_html", (BARE, BARE), "pred_htmls must be a list"),
        ("batch_evaluate_html", ([BARE], [[BARE]]), r"true_htmls\[0\] must be one table"),
        ("tokenize", (BARE,), "lxml"),
        ("load_html_tree", (BARE,), "lxml"),
    ],
)
def test_arguments_of_the_wrong_shape(method, arguments, message):
    with pytest.raises(TypeError, match=message):
        getattr(TEDS(), method)(*arguments)


def test_trees_and_tokens():
    table = html.fromstring("<table><tr><td rowspan=2>a<!-- c --><b>c</b>d</td><th></th></table>")
    scorer = TEDS()
    tree = scorer.load_html_tree(table)
    cell, header = tree.children[0].children
    assert (cell.colspan, cell.rowspan, cell.content) == (1, 2, ["a", "<b>", "c", "</b>", "d"])
    assert (header.tag, header.colspan, header.content) == ("th", None, None)
    assert scorer.load_html_tree(table[0], tree) is None
    assert tree.children[1].bracket() == tree.children[0].bracket()
    scorer.tokenize(table.find(".//b"))
    assert scorer.__tokens__ == ["<b>", "c", "</b>", "d"]


@pytest.mark.parametrize("structure_only", [False, True])
def test_trees_and_tokens_are_paddleocrs(structure_only):
    scorers = TEDS(structure_only), originals.paddleocr().TEDS(structure_only)
    for table in (html.fromstring(text).find("body/table") for text in TABLES):
        found = []
        for scorer in scorers:
            tree, scorer.__tokens__ = scorer.load_html_tree(table), []
            scorer.tokenize(table)
            found.append((tree.bracket(), scorer.__tokens__))
        assert found[0] == found[1]
