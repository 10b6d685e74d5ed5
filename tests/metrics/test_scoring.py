"""What holds for every metric: unusable items, batches, and the shape of the arguments."""

import math
import pickle
import random
import tracemalloc

import numpy as np
import pandas as pd
import pytest

from treekern.metrics import metric as batches
from treekern.metrics.scoring import METRICS, BadTrueItem

# The options, a true item, and a prediction that is partly right
CASES = {
    "teds": ({}, "<table><tr><td>ab</td><td><b>c</b></td></tr></table>", "|ab|\n|-|\n"),
    "json_accuracy": ({}, '{"a": ["tea", 1], "b": {"c": "d"}}', '{"a": "tee"}'),
    "tsed": ({"language": "python"}, "x = f(a, [1])", "x = f(a)"),
}


@pytest.fixture(params=METRICS)
def case(request):
    options, true, near = CASES[request.param]
    return METRICS[request.param](**options), true, near


def test_unusable_predictions_score_zero(case):
    metric, true, _ = case
    predicted = [None, math.nan, true, "", " \n", b"", true.encode()]
    values, problems, *_ = metric.score(predicted, [true] * 7)
    assert values.tolist() == [0, 0, 1, 0, 0, 0, 1]
    assert problems == ["missing", "missing", None, "empty", "empty", "empty", None]
    assert metric.explain(None, true) is None


def test_gaps_in_a_data_frame_are_missing(case):
    metric, true, _ = case
    assert metric.score([pd.NA, np.float32("nan")], [true] * 2).problems == ["missing"] * 2


@pytest.mark.parametrize("item", ["Sorry | no.", "<p>a</p>", "<table", 3, ["a"]])
def test_what_is_no_table(item):
    true = "<table><tr><td>a</td></tr></table>"
    assert METRICS["teds"]().score([item], [true]).values.tolist() == [0]


def test_damaged_predictions_never_raise(case):
    metric, true, near = case
    rng, predicted = random.Random(0), []
    for _ in range(400):
        pieces = list(rng.choice([true, near]))
        for _ in range(rng.randint(1, 6)):
            pieces[rng.randrange(len(pieces))] = rng.choice(
                ["", "```", *'<>{}()":|&\0\ud800\x1f\n表']
            )
        predicted.append("".join(pieces))
    values, problems, *_ = metric.score(predicted, [true] * 400)
    assert ((values >= 0) & (values <= 1)).all()
    for item, problem in zip(predicted[:60], problems, strict=False):
        assert (metric.explain(item, true) is None) == (problem is not None)


@pytest.mark.parametrize("bad", [None, " "])
def test_a_bad_true_item_is_named_even_without_a_prediction(case, bad):
    metric, true, _ = case
    with pytest.raises(ValueError, match="index 1") as caught:
        metric.score([true, None], [true, bad])
    error = pickle.loads(pickle.dumps(caught.value))
    assert (type(error), error.index) == (BadTrueItem, 1)
    assert error.cause == ("it is empty" if bad else "it is missing")


def test_batches_change_nothing(case, monkeypatch):
    metric, true, near = case
    predicted = [near, None, true, near, "", near] * 3
    whole = metric.score(predicted, [true] * 18)
    monkeypatch.setattr(batches, "_BATCH", 20)
    parts = metric.score(iter(predicted), pd.Series([true] * 18, index=range(18, 0, -1)))
    assert (parts.values.tolist(), parts.problems) == (whole.values.tolist(), whole.problems)
    assert 0 < whole.values[0] < 1


def test_memory_holds_one_batch(monkeypatch):
    monkeypatch.setattr(batches, "_BATCH", 2000)
    items = [({"a": [f"{k} {n}" for n in range(40)]} for k in range(2000)) for _ in range(2)]
    tracemalloc.start()
    try:
        METRICS["json_accuracy"]().score(*items)
        assert tracemalloc.get_traced_memory()[1] < 2e6  # all the trees take ten times that
    finally:
        tracemalloc.stop()


def test_arguments_of_the_wrong_shape(case):
    metric, true, _ = case
    assert metric.score([], []).values.shape == (0,)
    for single in true, {"a": true}, None, pd.DataFrame({"a": [true]}):
        with pytest.raises(TypeError, match="predicted must be a list"):
            metric.score(single, [true])
    with pytest.raises(ValueError, match="2 predictions for 1 true"):
        metric.score([true] * 2, [true])
    with pytest.raises(ValueError, match="predictions end after 1"):
        metric.score(iter([true]), [true] * 2)
    with pytest.raises(ValueError, match="workers"):
        metric.score([], [], workers=0)
