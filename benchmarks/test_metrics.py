"""The ready scores beside the programs that compute them today, from the input, on one thread."""

import inspect
import random
import textwrap
from functools import partial

import pytest
from workloads import DATA

from tests.metrics import originals
from tests.metrics.samples import published_tables, receipt_pair
from treekern import metrics


@pytest.mark.skipif(DATA is None, reason="needs the tables in TREEKERN_DATA")
@pytest.mark.parametrize("name", ["docling-metrics-table", "treekern"])
def test_teds(timed, name):
    """The target is 8 times."""
    by_name, true, wanted = published_tables(DATA)
    tables = [by_name[key] for key in true], [entry["html"] for entry in true.values()]
    if name == "treekern":
        call = partial(metrics.teds, *tables, workers=1)
        assert call() == pytest.approx([wanted["batch"][key] for key in true], abs=1e-12)
    else:  # it scores by a variant of the metric, so its values are not compared
        docling = pytest.importorskip("docling_metrics_table")
        metric = docling.TableMetric([docling.docling_metrics_table.TableMetricKind.TEDS])
        sample = partial(docling.TableMetricHTMLInputSample, id="table", structure_only=False)
        samples = [sample(html_a=b, html_b=a) for a, b in zip(*tables, strict=True)]

        def call():
            return [metric.evaluate_sample(sample) for sample in samples]

    timed("TEDS, 20 tables", name, call, peer=name != "treekern", rounds=40, plot=True)


@pytest.mark.parametrize("name", ["donut-python", "treekern", "treekern, unordered"])
def test_json_accuracy(timed, name):
    """The target is 200 times."""
    rng = random.Random(0)
    receipts = list(zip(*(receipt_pair(rng) for _ in range(50)), strict=True))
    call = partial(metrics.json_accuracy, *receipts, "unordered" not in name, workers=1)
    if peer := name == "donut-python":
        call = partial(checked, originals.donut(), receipts, call())
    timed("JSON accuracy, 50 receipts", name, call, peer=peer, rounds=2 if peer else 100)


@pytest.mark.parametrize("name", ["tsed", "treekern"])
def test_tsed(timed, name):
    functions = [getattr(textwrap.TextWrapper, method) for method in ("wrap", "fill", "_split")]
    functions += [textwrap.dedent, textwrap.indent, textwrap.shorten]
    sources = [textwrap.dedent(inspect.getsource(function)) for function in functions]
    programs = sources, sources[1:] + sources[:1]
    call = partial(metrics.tsed, *programs, "python", workers=1)
    if peer := name == "tsed":
        call = partial(checked, originals.tsed("python"), programs, call())
    timed("TSED, 6 functions", name, call, peer=peer, rounds=2 if peer else 100)


def checked(score, items, wanted):
    assert list(map(score, *items)) == wanted.tolist()
