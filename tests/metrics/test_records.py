"""Donut's accuracy against its definition, and against Donut."""

import json
import random

import numpy as np
import pytest
from rapidfuzz.distance import Levenshtein

import treekern as tk
from tests.edit.unordered.oracles import by_recurrence
from tests.metrics import originals
from tests.metrics.samples import random_object, random_value, receipt_pair
from tests.oracles import zhang_shasha
from treekern.metrics import json_accuracy
from treekern.metrics.scoring import METRICS


def forest(value):
    """Each label is (text, whether it is a value)."""

    def node(name, children=()):
        return tk.Tree((name.replace("<leaf>", ""), "<leaf>" in name), children)

    if not value:
        return []
    if isinstance(value, dict):
        named = sorted(value.items(), key=lambda entry: (len(entry[0]), entry[0]))
        named = [(key, [inner] if isinstance(inner, dict) else inner) for key, inner in named]
    elif not isinstance(value, list):
        return [node("<leaf>" + str(value).strip())]
    elif all(isinstance(item, dict) for item in value):
        named = [("<subtree>", item) for item in value]
    else:
        texts = [str(item).strip() for item in value if type(item) in (str, int, float)]
        return [node("<leaf>" + text) for text in texts if text]
    return [node(name, forest(inner)) for name, inner in named if forest(inner)]


def indel(label):
    return len(label[0]) if label[1] else 1


def rename(a, b):
    if a[1] != b[1]:
        return indel(a) + indel(b)
    return Levenshtein.distance(a[0], b[0]) if a[1] else a != b


def literal_distance(predicted, true, ordered=True):
    a, b = (tk.Tree(("<root>", False), forest(value)) for value in (predicted, true))
    if ordered:
        return zhang_shasha(a, b, tk.EditDistance(indel, indel, rename))
    return by_recurrence(a, b, tk.UnorderedDistance(indel, indel, rename))


def value_pairs(count):
    rng, pairs = random.Random(0), []
    while len(pairs) < count:
        true = random_object(rng, 3)
        if literal_distance({}, true):
            pairs += [([random_value(rng)], true), (true | random_object(rng, 1), true)]
    return pairs


@pytest.mark.parametrize("ordered", [True, False])
def test_definition(ordered, workers):
    pairs = value_pairs(120)
    wanted = [
        max(0, 1 - literal_distance(a, b, ordered) / literal_distance({}, b)) for a, b in pairs
    ]
    assert json_accuracy(*zip(*pairs, strict=True), ordered, workers=workers).tolist() == wanted
    assert len(set(wanted)) > 20


def test_donut():
    score, rng = originals.donut(), random.Random(1)
    pairs = value_pairs(300) + [receipt_pair(rng) for _ in range(10)]
    assert json_accuracy(*zip(*pairs, strict=True)).tolist() == [score(*pair) for pair in pairs]


def test_unordered_ignores_the_order_of_lists():
    rng = random.Random(2)
    predicted, true = zip(*(receipt_pair(rng) for _ in range(20)), strict=True)
    backwards = [receipt | {"menu": receipt["menu"][::-1]} for receipt in true]
    assert (
        json_accuracy(predicted, backwards, False) == json_accuracy(predicted, true, False)
    ).all()
    assert json_accuracy(predicted, backwards).mean() < json_accuracy(predicted, true).mean()


@pytest.mark.parametrize(
    "wrapping",
    [
        "{}",
        "\ufeff{}",
        "```json\n{}\n```",
        "Sure: ```\r\n{}\r\n```\r\nDone.",
        "```json{}```",
        "~~~\n{}",
        "As [1] says of {{names}} [sic]: {}. That's all.",
        '<think>Perhaps {{"a": "a draft that is longer than the answer"}}</think>{}',
        'Perhaps {{"a":\n</think>\n{}',
        "```python\nprint({{'a': 'some code that is longer than it'}})\n```\n```\n{}\n```",
    ],
)
def test_text(wrapping):
    value = {"b": "``` x", "a": ["茶", 2]}
    text = wrapping.format(json.dumps(value, ensure_ascii=False))
    assert json_accuracy([text, text.encode(), value], [value, value, text]).tolist() == [1] * 3


def test_values_that_give_no_tree():
    circular = {}
    circular["self"] = circular
    predicted = [circular, "[" * 100_000, '{"a": "x"', {}, "null", {"a": 0}]
    scores = METRICS["json_accuracy"]().score(predicted, [{"a": "x"}] * 6)
    assert scores.problems == ["unparsable"] * 3 + ["empty"] * 3


def test_an_object_is_a_list_of_one():
    true = {"a": {"b": "xy"}}
    assert json_accuracy([{"a": [{"b": "xy"}]}, {"a": {"b": "x"}}], [true] * 2).tolist() == [1, 0.8]


def test_keys_that_are_not_text():
    assert json_accuracy([{10: "a", 2: "b", "x": "c"}], ['{"2": "b", "10": "a", "x": "c"}'])[0] == 1


@pytest.mark.parametrize("ordered", [True, False])
def test_a_script_costs_the_distance(ordered):
    metric = METRICS["json_accuracy"](ordered)
    for predicted, true in value_pairs(30)[1::2]:
        if script := metric.explain(predicted, true):
            assert script.cost == literal_distance(predicted, true, ordered)
    (operation,) = metric.explain({"a": "tee"}, {"a": "tea"}).operations
    assert (str(operation.old), str(operation.new)) == ('"tee"', '"tea"')


@pytest.mark.parametrize(
    "text",
    [
        '{"a": {"b": "x"}, "c": "cut',
        'See [1]: [{"a": {"b": "x"}}, {"a"',
        '```json\n{"a": {"b": "x"},\n```',
        """{'a': {"b": "x"}}""",
        '{"c": 1}, "a": {"b": "a longer x"}}',
        '"a": {"b": "x"}}',
        '{"b": "x"}, {"b": "y"}]',
        '<think>Perhaps {"b": "x"}',
        "{ [" * 50_000,
        '["\\' * 50_000,
        "```\n" * 50_000,
    ],
    ids=lambda text: text[:20],
)
def test_no_piece_of_broken_json_is_scored(text):
    assert METRICS["json_accuracy"]().score([text], [{"b": "x"}]).problems == ["unparsable"]


def test_numpy_values():
    true = {"a": ["x", "y"], "b": [1, 2], "c": [{"d": 0.1}], "e": [0.1, 3], "f": 5}
    arrays = {key: np.array(value) for key, value in true.items()} | {"g": np.array([])}
    arrays["e"] = [np.float32(0.1), np.int64(3)]
    assert json_accuracy([arrays, true], [true, arrays]).tolist() == [1, 1]


def test_values_that_are_not_scored():
    extras = [0, False, [[1]], ["x", {"k": "v"}], np.eye(2), None, "", [], [0, None], True]
    scores = METRICS["json_accuracy"]().score([None] * 10, [{"a": "x", "b": b} for b in extras])
    assert scores.partial == [True] * 5 + [False] * 5
    with pytest.raises(ValueError, match="lists within lists"):
        json_accuracy([None], [[[1, 2]]])


def test_ordered_is_a_bool():
    with pytest.raises(TypeError, match="ordered must be True or False"):
        json_accuracy([], [], "unordered")
